"""What each of the reader's corrections does to the marks."""

import numpy as np

from docsum_gui.app.study import Study
from docsum_gui.model.anchors import anchor_of
from docsum_gui.model.marks import BOUNDS, Mark, MarkKind, Marks


def with_sentence_mark(sentence: int, kind: MarkKind | None, study: Study, marks: Marks) -> Marks:
    """A sentence has one mark at most. An older mark that covers others too stays on those."""
    old = {mark for mark in marks if mark.kind not in BOUNDS and sentence in study.sentences.get(mark.anchor, ())}
    kinds = {index: mark.kind for mark in old for index in study.sentences[mark.anchor]} | {sentence: kind}
    return marks - old | {Mark(kind, study.anchor(index)) for index, kind in kinds.items() if kind}


def with_bound(row: int, kind: MarkKind, study: Study, marks: Marks) -> Marks:
    """A word of a sentence stands for all of it. A start after the end cancels the end, and the reverse."""
    starts = kind is MarkKind.START
    if (sentence := study.word_index.sentence_of(row)) is not None:
        row = int(study.document.sentences[sentence].words[0 if starts else -1])
    first, last = (row, study.bounds.last) if starts else (study.bounds.first, row)
    position = study.word_index.position
    crossed = first is not None and last is not None and position[first] > position[last]
    kept = {mark for mark in marks if mark.kind not in BOUNDS or (mark.kind is not kind and not crossed)}
    return frozenset({*kept, Mark(kind, anchor_of(study.document.layout, np.array([row])))})
