"""A copy of a document with the key sentences and the reader's notes as annotations, and its headings as bookmarks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from docsum_gui.core.document import Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.export.copies import copying
from docsum_gui.export.copies.copying import Bookmark
from docsum_gui.export.material import Material, doubtful_words
from docsum_gui.export.output import Output
from docsum_gui.export.pdf.page import Colour, Highlight, StickyNote
from docsum_gui.sheet.content import heading_depths
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.pages import page_name, page_of
from docsum_gui.sheet.passages import PassageKind, printable

OURS: Colour = (1.0, 0.85, 0.0)  # yellow
READERS: Colour = (0.45, 0.8, 1.0)  # blue
DOUBT = " (?)"  # after a bookmark in which a word may be misread


def prepare(material: Material) -> copying.Copy:
    annotations = [*_key_sentences(material), *_readers_notes(material.extract)]
    return replace(copying.prepare(material), annotations=annotations, bookmarks=list(_bookmarks(material)))


def bind(copies: Sequence[copying.Copy], output: Output) -> None:
    copying.bind(copies, output, exact=False, marked=True)


def _key_sentences(material: Material) -> Iterator[Highlight]:
    document, quotations = material.extract.document, material.key_sentences
    subject = "Key sentence (machine-read)" if material.machine_read else "Key sentence"
    for index, passage in zip(material.extract.chosen, quotations, strict=True):
        doubts = f"\n\nPerhaps misread: {' '.join(words)}" if (words := doubtful_words([passage])) else ""
        span = document.sentences[index].words
        yield from _highlights(document.layout, span, OURS, subject, printable(passage.texts[0]) + doubts)


def _readers_notes(extract: Extract) -> Iterator[Highlight | StickyNote]:
    document, first = extract.document, extract.shown_pages.start
    loose = [(first, "Tags", ", ".join(tags))] if (tags := tags_of(extract.marks)) else []
    for note in extract.notes:
        if note.span is not None:
            yield from _highlights(document.layout, note.span, READERS, "Highlight", note.text)
        else:
            loose.append((first if note.part is None else document.parts[note.part].page, "Note", extract.worded(note)))
    placed: Counter[int] = Counter()
    for page, subject, text in loose:
        yield StickyNote(page, placed[page], READERS, subject, text)
        placed[page] += 1


def _highlights(layout: Layout, span: Span, colour: Colour, subject: str, text: str) -> Iterator[Highlight]:
    """One for each page that the span touches."""
    for page, lines in groupby(layout.line_quads(span), lambda line: line[0]):
        yield Highlight(page, np.array([quad for _, quad in lines]), colour, subject, text)


def _bookmarks(material: Material) -> Iterator[Bookmark]:
    """The headings, under their parts if there are several. One that is not spelled is named by its place."""
    extract = material.extract
    document, shown = extract.document, set(extract.headings)
    headings = {index: document.headings[index] for index in extract.headings}
    quotations = material.quotations(PassageKind.CONTENTS, [heading.words for heading in headings.values()])
    titles = dict(zip(headings, quotations, strict=True))
    several = extract.part is None and len(document.parts) > 1
    for number, part in enumerate(document.parts):
        own = [index for index in part.headings if index in shown]
        if several:
            page, quad = (part.page, [None]) if part.title is None else document.layout.line_quads(part.title)[0]
            yield Bookmark(0, printable(extract.part_name(number)), page, quad[0])
            own = [index for index in own if part.title is None or headings[index].words[0] not in part.title]
        counts: list[int] = []
        for index, depth in zip(own, heading_depths([headings[index] for index in own]), strict=True):
            counts = [*counts[:depth], counts[depth] + 1 if depth < len(counts) else 1]
            span, passage = headings[index].words, titles[index]
            by_place = f"Heading {'.'.join(map(str, counts))}, page {page_name(document, page_of(document, span))}"
            title = printable(passage.texts[0]) + DOUBT * bool(doubtful_words([passage]))
            page, quad = document.layout.line_quads(span)[0]
            yield Bookmark(depth + several, title or by_place, page, quad[0])
