"""Applies the reader's corrections of page numbers and of the ends of sentences."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from docsum_gui.core.document import Document, Sentence
from docsum_gui.core.marking.anchors import find_words
from docsum_gui.core.marking.marks import MarkKind, Marks, of_kind
from docsum_gui.structure.layout.page_numbers import PageNumber, roman_value

COUNTED = re.compile(r"(.*?)(\d{1,6})")


def corrected(document: Document, marks: Marks) -> Document:
    ends, joins = (
        {row for mark in of_kind(marks, kind) for row in find_words(document.layout, mark.anchor)[-1:].tolist()}
        for kind in (MarkKind.SENTENCE_END, MarkKind.SENTENCE_JOIN)
    )
    if ends or joins:
        document = _with_ends(document, ends, joins)
    numbers = {mark.anchor[0].page: mark.text for mark in of_kind(marks, MarkKind.PAGE_NUMBER)}
    return replace(document, labels=_renumbered(document, numbers)) if numbers else document


def _with_ends(document: Document, ends: Collection[int], joins: Collection[int]) -> Document:
    sentences: list[Sentence] = []
    parts = []
    for part in document.parts:
        start = len(sentences)
        sentences += _recut(document.sentences[part.sentences.start : part.sentences.stop], ends, joins)
        abstract = _recut(part.abstract, ends, joins)
        parts.append(replace(part, sentences=range(start, len(sentences)), abstract=abstract))
    paragraphs = np.unique([sentence.paragraph for sentence in sentences], return_inverse=True)[1].tolist()
    body = tuple(replace(sentence, paragraph=number) for sentence, number in zip(sentences, paragraphs, strict=True))
    return replace(document, sentences=body, abstract=_recut(document.abstract, ends, joins), parts=tuple(parts))


def _recut(sentences: Sequence[Sentence], ends: Collection[int], joins: Collection[int]) -> tuple[Sentence, ...]:
    """Each is cut after the rows in `ends`, and goes on into the next if its last row is in `joins`."""
    cut: list[Sentence] = []
    for sentence in sentences:
        stops = [place + 1 for place, row in enumerate(sentence.words[:-1].tolist()) if row in ends]
        for words in np.split(sentence.words, stops):
            if cut and int(cut[-1].words[-1]) in joins:
                cut[-1] = replace(cut[-1], words=np.concatenate([cut[-1].words, words]))
            else:
                cut.append(replace(sentence, words=words))
    return tuple(cut)


def _renumbered(document: Document, typed: dict[int, str]) -> tuple[str | None, ...]:
    """A number counts on through its run: the pages round it that were in step with it, or that had no number either.

    Where a run has several, each holds from its own page on. What is no number is that page's label alone.
    """
    labels, pages = list(document.labels), range(len(document.labels))
    leaves = np.bincount([leaf.page for leaf in document.layout.leaves], minlength=len(pages)).clip(1)
    first_leaf = (np.cumsum(leaves) - leaves).tolist()
    found = [_number(label or "", first_leaf[page]) for page, label in enumerate(labels)]
    for _, group in groupby(pages, lambda page: number.run if (number := found[page]) else None):
        run = list(group)
        given = {page: number for page in run if (number := _number(typed.get(page, ""), first_leaf[page]))}
        for page in run if given else ():
            number = given[max((own for own in given if own <= page), default=min(given))].at(first_leaf[page])
            labels[page] = str(number) if number.value > 0 else None
    return tuple(typed.get(page, label) for page, label in enumerate(labels))


def _number(label: str, leaf: int) -> PageNumber | None:
    if match := COUNTED.fullmatch(label):
        return PageNumber(leaf, int(match[2]), f"{match[1]}1")
    return PageNumber(leaf, value, "I" if label.isupper() else "i") if (value := roman_value(label)) else None
