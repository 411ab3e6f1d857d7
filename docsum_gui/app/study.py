"""What a worker makes of an analysis, given the reader's marks and model."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from docsum_gui.app.word_index import WordIndex
from docsum_gui.model.anchors import Anchor, anchor_of, find_sentences, find_words
from docsum_gui.model.document import Bounds, Document
from docsum_gui.model.errors import InvalidModel
from docsum_gui.model.layout import Layout
from docsum_gui.model.marks import MarkKind, Marks
from docsum_gui.summary.models import load_model
from docsum_gui.summary.ranking import Ranking, rank


@dataclass(frozen=True)
class Study:
    document: Document
    bounds: Bounds
    word_index: WordIndex
    model: str | Path
    ranking: Ranking
    sentences: dict[Anchor, list[int]]  # where each pin and rejection falls; nowhere, if the analysis has lost it

    def fits(self, marks: Marks, model: str | Path) -> bool:
        placed = all(mark.anchor in self.sentences for mark in marks)
        return placed and model == self.model and bounds_of(self.document.layout, marks) == self.bounds

    def anchor(self, sentence: int) -> Anchor:
        """For a new mark, which then needs no worker to be placed."""
        anchor = anchor_of(self.document.layout, self.document.sentences[sentence].words)
        self.sentences[anchor] = [sentence]
        return anchor

    def marked(self, marks: Marks, kind: MarkKind) -> frozenset[int]:
        return frozenset(index for mark in marks if mark.kind is kind for index in self.sentences.get(mark.anchor, ()))

    def choose(self, marks: Marks, length: int) -> tuple[int, ...]:
        """All that are pinned, and the best of the rest up to the length, in reading order."""
        pinned = self.marked(marks, MarkKind.PIN)
        rest = self.candidates(pinned | self.marked(marks, MarkKind.REJECT))
        return tuple(sorted([*pinned, *islice(rest, max(length - len(pinned), 0))]))

    def candidates(self, left_out: Set[int]) -> Iterator[int]:
        """The best first."""
        return (index for index in map(int, self.ranking.order) if index not in left_out)


def make_study(layout: Layout, marks: Marks, model: str | Path) -> Study:
    from docsum_gui.structure.build import build_document  # the window's process has no use for it

    bounds = bounds_of(layout, marks)
    document = build_document(layout, bounds)
    return Study(document, bounds, WordIndex(document), model, _ranked(document, model), _placed(document, marks))


def revise(study: Study, marks: Marks, model: str | Path) -> Study:
    """Only what the change calls for is done again."""
    if bounds_of(study.document.layout, marks) != study.bounds:
        return make_study(study.document.layout, marks, model)
    ranking = study.ranking if model == study.model else _ranked(study.document, model)
    return replace(study, model=model, ranking=ranking, sentences=_placed(study.document, marks))


def bounds_of(layout: Layout, marks: Marks) -> Bounds:
    def row(kind: MarkKind, end: int) -> int | None:
        rows = [row for mark in marks if mark.kind is kind for row in find_words(layout, mark.anchor).tolist()]
        return rows[end] if rows else None

    return Bounds(row(MarkKind.START, 0), row(MarkKind.END, -1))


def _placed(document: Document, marks: Marks) -> dict[Anchor, list[int]]:
    return {mark.anchor: find_sentences(document, mark.anchor) for mark in marks}


def _ranked(document: Document, model: str | Path) -> Ranking:
    try:
        return rank(document, load_model(model))
    except InvalidModel as error:
        ranking = rank(document, load_model())
        return replace(ranking, warnings=(f"{error}. The default model was used instead.", *ranking.warnings))
