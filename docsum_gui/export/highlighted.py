"""A copy of a document with standard highlight annotations, and its headings as bookmarks."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pymupdf

from docsum_gui.export.copying import append_pages
from docsum_gui.export.output import sign_pdf, writing
from docsum_gui.export.texts import texts_of
from docsum_gui.model.document import Span
from docsum_gui.model.errors import ExportError
from docsum_gui.model.words import Floats
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import FileVersion
from docsum_gui.sheet.content import heading_depths, heading_passage, printable, sentence_passage
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options

YELLOW = (1.0, 0.85, 0.0)
OPACITY = 0.4  # the colour multiplies, and the words show through even where a printer ignores that
BLEED = 1.0  # points of colour around the ink


@dataclass(frozen=True)
class Marked:
    extract: Extract
    version: FileVersion  # the pages are copied later, in a digest perhaps much later
    sentences: list[str]  # the text of the chosen ones, or "" where nothing has read it
    headings: list[str]


def prepare(extract: Extract, options: Options) -> Marked:
    document = extract.document
    sentences = [sentence_passage(document, index) for index in extract.chosen]
    wanted = sentences + [heading_passage(document, index) for index in range(len(document.headings))]
    read = texts_of(extract, wanted, options)
    texts = [read[passage][0] for passage in wanted]
    return Marked(extract, extract.source.version(), texts[: len(sentences)], texts[len(sentences) :])


def bind(parts: Sequence[Marked], path: Path, inputs: Sequence[Path], notices: list[str]) -> None:
    for part in parts:
        part.extract.source.check_unchanged(part.version)
    with writing(path, inputs, notices) as draft:
        try:
            if len(parts) > 1 or not _amend(parts[0], draft):
                _rebuild(parts, draft)
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            cause = str(error).rpartition(": ")[2].lower()  # MuPDF puts a code and the name of a C function first
            raise ExportError(f"{path.name} cannot be written: {cause}") from error
        sign_pdf(draft)


def _amend(part: Marked, draft: Path) -> bool:
    """Append to a copy of a PDF, if that is what the source is: its links, password and signatures stay."""
    source = part.extract.source
    with open_source(source) as file:
        page = file.pdf_page(0)
        if len(source.paths) > 1 or page is None or not page.parent.name or page.parent.is_repaired:
            return False
    shutil.copyfile(source.paths[0], draft)
    with pymupdf.open(draft, filetype="pdf") as pdf:
        if pdf.needs_pass:
            pdf.authenticate(source.password)
        own, ours = pdf.get_toc(simple=False), _annotate(pdf, part, 0)
        if ours:
            pdf.set_toc([*own, [1, "Headings found by docsum", ours[0][2]], *_nested(ours)] if own else ours)
        if not pdf.is_dirty:  # our mark needs a revision of its own, or it would alter one that may be signed
            pdf.update_object(pdf.get_new_xref(), "<<>>")
        if not pdf.can_save_incrementally():
            return False
        pdf.save(pdf.name, incremental=True, encryption=pymupdf.PDF_ENCRYPT_KEEP)
    return True


def _rebuild(parts: Sequence[Marked], draft: Path) -> None:
    with pymupdf.open() as pdf:
        outline = []
        for part in parts:
            first = len(pdf)
            append_pages(part.extract.source, pdf)
            headings = _annotate(pdf, part, first)
            name = printable(part.extract.source.name)
            outline += [[1, name, first + 1], *_nested(headings)] if len(parts) > 1 else headings
        pdf.set_toc(outline)
        with draft.open("wb") as stream:
            pdf.save(stream, deflate=True)


def _annotate(pdf: pymupdf.Document, part: Marked, first: int) -> list[list[Any]]:
    """Highlight the document that starts at page `first`, and return its bookmarks."""
    document = part.extract.document
    for index, text in zip(part.extract.chosen, part.sentences, strict=True):
        for page, quads in _quads(pdf, part, first, document.sentences[index].words):
            highlight = page.add_highlight_annot(quads)
            highlight.set_colors(stroke=YELLOW)
            highlight.set_info(title="docsum", subject="Key sentence", content=printable(text))
            highlight.set_flags(pymupdf.PDF_ANNOT_IS_PRINT)
            highlight.update(opacity=OPACITY, blend_mode=pymupdf.PDF_BM_Multiply)
    bookmarks = []
    numbers: list[int] = []
    for heading, depth, text in zip(document.headings, heading_depths(document), part.headings, strict=True):
        numbers = [*numbers[:depth], numbers[depth] + 1 if depth < len(numbers) else 1]
        page, quads = _quads(pdf, part, first, heading.words)[0]
        title = printable(text) or f"Heading {'.'.join(map(str, numbers))}, page {page.number - first + 1}"
        bookmarks.append([depth + 1, title, page.number + 1, {"kind": pymupdf.LINK_GOTO, "to": quads[0].ul}])
    return bookmarks


def _quads(pdf: pymupdf.Document, part: Marked, first: int, span: Span) -> list[tuple[pymupdf.Page, list[Any]]]:
    """A span's lines page by page, in PyMuPDF's coordinates, which are those before /Rotate."""
    layout, found = part.extract.document.layout, []
    for number, lines in groupby(layout.line_quads(span), lambda line: line[0]):
        page, size = pdf[first + number], layout.pages[number]
        matrix = pymupdf.Matrix(page.rect.width / size.width, page.rect.height / size.height) * page.derotation_matrix
        found.append((page, [pymupdf.Quad(*_bled(corners)[[0, 1, 3, 2]].tolist()) * matrix for _, corners in lines]))
    return found


def _bled(corners: Floats) -> Floats:
    down = corners[3] - corners[0]
    return corners + np.array([[-1], [-1], [1], [1]]) * BLEED * down / max(np.hypot(*down), 1e-6)


def _nested(bookmarks: Sequence[list[Any]]) -> list[list[Any]]:
    return [[level + 1, *rest] for level, *rest in bookmarks]
