"""Binds the documents of the parts into that of the file, and tells main matter from the rest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from docsum_gui.core.document import Block, Document, Edits, Figure, Heading, Part, Role, Sentence
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Ints
from docsum_gui.structure.layout.page_numbers import roman_value
from docsum_gui.structure.parts.starts import Form
from docsum_gui.structure.roles.bookmarks import ALIKE
from docsum_gui.structure.titles import keywords

FEWEST_WORDS = 30  # in the body of a part that is main matter
BYLINE_LINES = 3  # from a title down to its authors
MOST_OF_THE_FILE = 0.7  # share of the sentences, from which the first part's title is the file's


class ReadPart(NamedTuple):
    document: Document  # by the rows of the whole layout
    rows: Ints  # in reading order
    form: Form

    def named(self, name: str | None) -> "ReadPart":
        return self._replace(document=replace(self.document, name=name))


def bound_together(layout: Layout, read: Sequence[ReadPart], edits: Edits, labels: tuple[str | None, ...]) -> Document:
    """The parts as one document. Each part's title is a heading of level 1 in it, over the part's own headings."""
    read = [_named(_bookmarked(layout, part) if len(read) > 1 else part, edits) for part in _within_bounds(read, edits)]
    if len(read) == 1:
        return replace(read[0].document, parts=(_place(layout, read[0]),), labels=labels, edits=edits)
    blocks: list[Block] = []
    headings: list[Heading] = []
    sentences: list[Sentence] = []
    figures: list[Figure] = []
    parts = []
    for part, main in zip(read, _main_matter(layout, read, labels), strict=True):
        own, before = part.document, (len(sentences), len(headings), len(figures), len(blocks))
        titled = own.title is not None and part.form is not Form.COVER
        headings += [Heading(own.title, 1)] if own.title is not None and titled else []
        paragraph, heading = sentences[-1].paragraph + 1 if sentences else 0, len(headings)
        sentences += [
            Sentence(s.words, s.paragraph + paragraph, s.heading + heading if titled or s.heading >= 0 else -1)
            for s in own.sentences
        ]
        headings += [Heading(each.words, each.level + titled) for each in own.headings]
        figures += own.figures
        blocks += own.blocks
        ranges = map(range, before, (len(sentences), len(headings), len(figures), len(blocks)))
        place = _place(layout, part)
        credits = own.title, own.name, own.authors, own.date, own.abstract
        parts.append(Part(place.pages, place.first, main, *credits, *ranges, source=own.source))
    return replace(
        _of_the_file(layout, read),
        blocks=tuple(blocks),
        headings=tuple(headings),
        sentences=tuple(sentences),
        figures=tuple(figures),
        parts=tuple(parts),
        labels=labels,
        edits=edits,
    )


def _within_bounds(read: Sequence[ReadPart], edits: Edits) -> list[ReadPart]:
    """The parts from the reader's start to their end. The blocks of the others go to the nearest of them."""

    def holding(row: int | None, default: int) -> int:
        return next((index for index, part in enumerate(read) if row is not None and row in part.rows), default)

    first = holding(edits.bounds.first, 0)
    last = max(holding(edits.bounds.last, len(read) - 1), first)
    before, after = (
        tuple(block._replace(role=role) for part in outside for block in part.document.blocks)
        for role, outside in ((Role.FRONT_MATTER, read[:first]), (Role.BACK_MATTER, read[last + 1 :]))
    )
    kept = list(read[first : last + 1])
    kept[0] = kept[0]._replace(document=replace(kept[0].document, blocks=before + kept[0].document.blocks))
    kept[-1] = kept[-1]._replace(document=replace(kept[-1].document, blocks=kept[-1].document.blocks + after))
    return kept


def _bookmarked(layout: Layout, part: ReadPart) -> ReadPart:
    """The part under the name of a bookmark to its first page, if that says what its title says, or it has no name."""
    page, name = _place(layout, part).page, part.document.name or ""
    for title in (bookmark.title for bookmark in layout.bookmarks if bookmark.page == page):
        if _alike(title, name) or (not name and not keywords.MERE_PLACE.fullmatch(title)):
            return part.named(title)
    return part


def _alike(name: str, other: str) -> bool:
    return Indel.normalized_similarity(name.casefold(), other.casefold()) > ALIKE


def _named(part: ReadPart, edits: Edits) -> ReadPart:
    """The part with the reader's name for it, if they gave one. Of parts that were joined, the first's stands."""
    names = dict(edits.names)
    rows = part.rows[np.isin(part.rows, list(names))].tolist()
    return part.named(names[rows[0]]) if rows and names[rows[0]] else part


def _place(layout: Layout, part: ReadPart) -> Part:
    first, last = (layout.leaves[leaf].page for leaf in layout.words.leaf[part.rows[[0, -1]]].tolist())
    return Part(range(first, last + 1), int(part.rows[0]))


def _main_matter(layout: Layout, read: Sequence[ReadPart], labels: tuple[str | None, ...]) -> list[bool]:
    """Whether each part is more than a cover, a preface, a licence or an index."""
    names = [part.document.name or "" for part in read]
    pages = [_place(layout, part).pages for part in read]
    roman = [bool(labels and roman_value(labels[own[len(own) // 2]] or "")) for own in pages]
    first_chapter = next((index for index, name in enumerate(names) if keywords.chapter_number(name) == 1), 0)
    if sum(part.form is Form.DOCUMENT for part in read) > len(read) / 2 or first_chapter > len(read) / 2:
        first_chapter = 0  # a book in a bundle
    return [
        part.form is not Form.COVER
        and sum(len(sentence.words) for sentence in part.document.sentences) >= FEWEST_WORDS
        and not keywords.APPARATUS.match(names[index])
        and not (roman[index] and not all(roman))
        and (index >= first_chapter or bool(keywords.INTRODUCTION.match(names[index])))
        for index, part in enumerate(read)
    ]


def _of_the_file(layout: Layout, read: Sequence[ReadPart]) -> Document:
    """A document with the file's own title, authors, date and abstract.

    They are those of a first paper that the rest is attached to. A bundle of articles or of cases has none.
    """
    first = read[0].document
    counts = [len(part.document.sentences) for part in read]
    if read[0].form is Form.COVER or counts[0] > MOST_OF_THE_FILE * sum(counts):
        return first
    cases = Counter(keywords.case_name(part.document.name or "") for part in read)
    case, count = cases.most_common(1)[0]
    if case and count > len(read) / 2:  # the opinions in one case
        first = next(part.document for part in read if keywords.case_name(part.document.name or "") == case)
        name = (first.name or "").rpartition(": ")[0] or first.name
        return replace(first, name=name, abstract=())
    papers = [part.document for part in read[1:] if part.form is Form.DOCUMENT]
    others = [one for one in papers if one.name and not _alike(one.name, first.name or "")]
    peers = any(map(_stands_alone, others)) and (_stands_alone(first) or sum(map(_stands_alone, others)) > 1)
    return first if read[0].form is Form.DOCUMENT and not peers else Document(layout, (), None, (), (), ())


def _stands_alone(paper: Document) -> bool:
    """Whether it is a case, or an article: it has an abstract, or its authors straight under its title."""
    line, title, authors = paper.words.line, paper.title, paper.authors
    signed = title is not None and authors is not None and 0 < line[authors[0]] - line[title[-1]] <= BYLINE_LINES
    return bool(signed or paper.abstract or keywords.case_name(paper.name or ""))
