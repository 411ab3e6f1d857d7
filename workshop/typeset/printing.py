"""An article and a design become a born-digital PDF and its truth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pymupdf

from docsum_gui.core.layout import Box
from workshop.typeset.article import Article
from workshop.typeset.design import Design
from workshop.typeset.faces import Typeface
from workshop.typeset.front import notes, set_cover, set_front
from workshop.typeset.galley import Galley
from workshop.typeset.paging import Pager, add_running_heads, add_stamp
from workshop.typeset.strips import Drawing, FigureArea, Photograph, PrintedLine, Strip, TurnedLine
from workshop.typeset.truth import FigurePlace, Truth, Word


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    truth: Truth
    article: Article
    design: Design

    def save(self, path: Path) -> Path:
        path.write_bytes(self.pdf)
        return path


def typeset(article: Article, design: Design | None = None) -> Printed:
    design = design or Design()
    return print_pages(make_pages(article, design), article, design)


def make_pages(article: Article, design: Design) -> list[Strip]:
    galley = Galley(design)
    front = set_front(article, galley)
    galley.add_parts([*article.body, *article.back])
    galley.add(notes(article, design, "end", galley.width))
    pages = list(Pager(design, front, galley.strips).pages())
    for index, page in enumerate(pages):
        add_running_heads(page, index, article, design)
        if design.stamp:
            add_stamp(page, design)
    return [set_cover(article, design), *pages] if design.cover else pages


def print_pages(pages: Sequence[Strip], article: Article, design: Design) -> Printed:
    sheets = [Strip().put(page, design.margins.left, design.margins.top) for page in pages]
    figures = tuple(
        FigurePlace(index, Box(x, y, x + mark.width, y + mark.height))
        for index, sheet in enumerate(sheets)
        for x, y, mark in sheet.marks
        if isinstance(mark, FigureArea)
    )
    truth = Truth((design.paper,) * len(sheets), tuple(_words(sheets)), figures, design.blank_abstract)
    return Printed(_pdf(sheets, design), truth, article, design)


def _words(sheets: Sequence[Strip]) -> Iterator[Word]:
    blocks, sentences, paragraphs = _renumbering(), _renumbering(), _renumbering()
    lines = (
        (page, x, y, mark)
        for page, sheet in enumerate(sheets)
        for x, y, mark in sheet.marks
        if isinstance(mark, PrintedLine)
    )
    for number, (page, left, y, line) in enumerate(lines):
        for x, token in line.words:
            ink, style, tag = token.ink, token.style, token.tag
            yield Word(
                page=page,
                box=Box(left + x + ink.x0, y + ink.y0, left + x + ink.x1, y + ink.y1),
                text=token.text,
                baseline=y,
                x_height=style.family.face(style.bold, style.italic).x_height * style.size,
                bold=style.bold or token.is_mostly("bold"),
                italic=style.italic != token.is_mostly("italic"),
                line=number,
                block=blocks[tag.block],
                role=tag.role,
                level=tag.level,
                sentence=sentences[tag.sentence],
                paragraph=paragraphs[tag.paragraph],
                continues=token.continues,
                raised=token.pieces[-1][0] if token.pieces[-1][1] == "up" else "",
            )


def _renumbering() -> dict[int, int]:
    """Counts from 0 in order of appearance; -1 stays."""
    return defaultdict(count().__next__, {-1: -1})


def _pdf(sheets: Sequence[Strip], design: Design) -> bytes:
    """The content streams are written directly: PyMuPDF's calls for placing text cost too much for each word."""
    with pymupdf.open() as document:
        fonts: dict[Typeface, int] = {}
        for sheet in sheets:
            page = document.new_page(width=design.paper.width, height=design.paper.height)
            stream = [f"q 1 0 0 -1 0 {design.paper.height} cm"]
            for x, y, mark in sheet.marks:
                if isinstance(mark, Drawing):
                    stream.append(f"q 1 0 0 1 {x:.2f} {y:.2f} cm {mark.operators} Q")
                elif isinstance(mark, PrintedLine | TurnedLine):
                    axes = "1 0 0 -1" if isinstance(mark, PrintedLine) else "0 -1 -1 0"
                    stream += [f"q {axes} {x:.2f} {y:.2f} cm BT", *_text_operators(mark, document, fonts), "ET Q"]
            contents = document.get_new_xref()
            document.update_object(contents, "<<>>")
            document.update_stream(contents, "\n".join([*stream, "Q"]).encode(), compress=False)
            page.set_contents(contents)
            names = "".join(f"/F{xref} {xref} 0 R" for xref in fonts.values())
            document.xref_set_key(page.xref, "Resources", f"<</Font<<{names}>>>>")
            for x, y, mark in sheet.marks:
                if isinstance(mark, Photograph):
                    pixmap = pymupdf.Pixmap(pymupdf.csGRAY, *mark.pixels.shape[::-1], mark.pixels.tobytes(), False)
                    page.insert_image((x, y, x + mark.width, y + mark.height), pixmap=pixmap, keep_proportion=False)
        return document.tobytes(no_new_id=True)


def _text_operators(
    line: PrintedLine | TurnedLine, document: pymupdf.Document, fonts: dict[Typeface, int]
) -> Iterator[str]:
    for x, token in line.words:
        for run in token.runs:
            if run.face not in fonts:
                fonts[run.face] = _embed(run.face, document)
            place = f"1 0 0 1 {x + run.x:.2f} {run.rise:.2f} Tm"
            yield f"{token.style.grey:.2f} g /F{fonts[run.face]} {run.size:.2f} Tf {place} [{run.shaped.glyphs}]TJ"


def _embed(face: Typeface, document: pymupdf.Document) -> int:
    """As a font whose codes are its glyph numbers. Returns its xref."""
    mupdf = pymupdf.mupdf
    return mupdf.pdf_add_cid_font(mupdf.pdf_document_from_fz_document(document.this), face.font.this).pdf_to_num()
