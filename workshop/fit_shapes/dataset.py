"""From a labelled strip, what each network sees and what it should answer."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self
from zlib import crc32

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.runtime import Network
from docsum_gui.core.words import Ending, Floats, Ints, Opening
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.vision.words.classes import cut_word_images
from docsum_gui.vision.words.ends import (
    CORE_ROWS,
    HEAD_COLUMNS,
    TAIL_COLUMNS,
    TRIMS,
    end_features,
    feet,
    read_ends,
    stroke_weight,
)
from docsum_gui.vision.words.spaces import ColumnRuns, find_gaps, find_words, gap_features, within_line
from workshop.fit_shapes.labelled_strips import NO_WORD, LabelledStrip
from workshop.fit_shapes.truth import TrueWord

NOT_A_WORD = TrueWord("·", 0, 0, (0, 0), 0, 1, False, False, "")  # stands for ink that is no word


@dataclass(frozen=True)
class Examples:
    ink: Pixels
    measures: Floats
    answers: Ints  # a column for each question

    @classmethod
    def of(cls, inputs: tuple[Pixels, Floats], *answers: Any) -> Self:
        return cls(*inputs, np.column_stack(answers).astype(np.int64))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def space_examples(scan: LabelledStrip) -> Examples:
    """Answers: whether the gap is a space."""
    gaps = find_gaps(scan.strip)
    gaps = gaps.take(within_line(scan.strip, gaps))
    before, after = scan.owner[gaps.start - 1], scan.owner[gaps.stop]
    known = (before != NO_WORD) | (after != NO_WORD)
    ink, measures = gap_features(scan.strip, gaps)
    return Examples.of((ink[known], measures[known]), (before != after)[known])


def end_examples(scan: LabelledStrip, space: Network) -> tuple[Examples, Examples]:
    """For heads and for tails. Answers: the kind of end, the trim, and whether it is bold, italic and lettered."""
    strip, words = scan.strip, find_words(scan.strip, space)
    rows, truth = _true_words(scan, words)
    weight, words = stroke_weight(strip, words)[rows], words.take(rows)
    spellings = [word_form(word.text) for word in truth]
    style = np.array([(w.bold, w.italic, bool(s.core)) for w, s in zip(truth, spellings, strict=True)]).reshape(-1, 3)
    per_point = 1 / (scan.x[words.start + 1] - scan.x[words.start])

    def examples(foot: Ints, columns: range, kinds: list[Opening] | list[Ending], side: int) -> Examples:
        edge = np.array([word.letters[side] for word in truth])
        is_trimmed = edge != [(word.left, word.right)[side] for word in truth]
        column = words.start + (edge - scan.x[words.start]) * per_point
        trim = np.rint((column - foot - columns[0]) / 2).clip(1, TRIMS - 1) * is_trimmed
        return Examples.of(end_features(strip, words, foot, columns, weight), kinds, trim, style)

    first, last = feet(strip, words)
    return (
        examples(first, HEAD_COLUMNS, [spelling.opening for spelling in spellings], 0),
        examples(last, TAIL_COLUMNS, [spelling.ending for spelling in spellings], 1),
    )


def word_examples(scan: LabelledStrip, space: Network, head: Network, tail: Network) -> Examples:
    """Answers: numbers for the document, the spelling and the font, then the width and the cue."""
    strip, words = scan.strip, find_words(scan.strip, space)
    cores = read_ends(strip, words, head, tail).letters.narrowed(strip, CORE_ROWS)
    rows, truth = _true_words(scan, words)
    images, canvases = cut_word_images(strip, cores, ColumnRuns(0 * cores.start, 0 * cores.stop))
    lettered = np.array([bool(word_form(word.text).core) for word in truth], bool)
    answers = [
        (_number(scan.document), _number(word_form(word.text).core), _number(word.font), width, _cue(word.text))
        for word, width in zip(truth, images.width[rows], strict=True)
    ]
    return Examples.of(
        (canvases[rows[lettered]], images.length[rows[lettered]]), np.reshape(answers, (-1, 5))[lettered]
    )


def _true_words(scan: LabelledStrip, words: ColumnRuns) -> tuple[Ints, list[TrueWord]]:
    """The words that were cut right, and the truth of each."""
    rows, truth = [], []
    for row, (start, stop) in enumerate(zip(words.start, words.stop, strict=True)):
        owner = scan.owner[(start + stop) // 2]
        word = NOT_A_WORD if owner == NO_WORD else scan.truth[owner]
        error = max(abs(scan.x[start] - word.left), abs(scan.x[stop] - word.right)) / word.size
        if error < 0.4 or (scan.complete and (scan.owner[start:stop] == NO_WORD).all()):
            rows.append(row)
            truth.append(word)
    return np.array(rows, int), truth


def _cue(text: str) -> Cue:
    """The canvas shows no period, so a word counts as an abbreviation wherever it would be one with a period."""
    core = word_form(text).core
    return word_form(core + ".").cue


def _number(name: str) -> int:
    return crc32(name.encode())
