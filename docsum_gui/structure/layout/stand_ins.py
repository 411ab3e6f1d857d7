"""Lets the text flow across covered words, by standing plain words in for each bar while the structure is found."""

from dataclasses import replace

import numpy as np

from docsum_gui.core.arrays import Runs, ranges, shifted
from docsum_gui.core.cues import PROSE_WORDS, Cue, among
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening, Words
from docsum_gui.structure.layout.lines import USUAL_PITCH

WORD_WIDTH = 6.0  # x-heights of an average word with its space
SPACE = 0.7  # x-heights
TOUCHING = 0.3  # x-heights; so much is erased with the ragged edge of a bar
ASCENT, DESCENT = 1.5, 0.4  # x-heights of a line above and below its baseline


def with_stand_ins(words: Words) -> tuple[Words, Ints]:
    """The words with each bar cut into lines and words of small letters, and the row that each came from."""
    plain = np.flatnonzero(~words.covered)
    if not len(plain):
        return words, np.arange(len(words))
    size, pitch = _font_near(words, plain)
    extent = words.box[:, 2:] - words.box[:, :2]
    across = np.where(words.covered, np.round(extent[:, 0] / (WORD_WIDTH * size)), 1).clip(1).astype(int)
    alone = np.bincount(words.line)[words.line] == 1
    down = np.where(words.covered & alone, np.round(extent[:, 1] / pitch), 1).clip(1).astype(int)
    sources = np.repeat(np.arange(len(words)), across * down)
    line, place = np.divmod(ranges(np.zeros_like(across), across * down), across[sources])
    cut, size = words.take(sources), size[sources]
    bar, step = cut.covered, extent[sources] / np.column_stack([across, down])[sources]

    middle = cut.box[:, 1] + (line + 0.5) * step[:, 1]
    baseline = np.where(down[sources] > 1, middle + (ASCENT - DESCENT) / 2 * size, cut.baseline)
    left = cut.box[:, 0] + place * step[:, 0]
    right = left + step[:, 0] - SPACE * size * (place < across[sources] - 1)
    box = np.column_stack([left, baseline - ASCENT * size, right, baseline + DESCENT * size])
    columns = {
        "box": box,
        "core": box[:, ::2],
        "baseline": baseline,
        "size": size,
        "bold": np.median(words.bold[plain]),
        "italic": np.median(words.italic[plain]),
        "opening": np.eye(len(Opening))[Opening.LOWER],
        "ending": np.eye(len(Ending))[Ending.NONE],
        # A bar hides ordinary words, so it must not look like a line of stray marks.
        "term": words.term.max() + 1,
    }
    for name, value in columns.items():
        column = getattr(cut, name)
        column[bar] = np.broadcast_to(value, column.shape)[bar]
    lines = Runs(Runs.of(cut.line).opens | Runs.of(line).opens)
    return replace(cut, line=lines.index), sources


def _font_near(words: Words, plain: Ints) -> tuple[Floats, Floats]:
    """For each row, the median x-height and line pitch of the plain words on its leaf, or else in the document."""
    size, pitch = np.ones((2, len(words)))
    for leaf in np.unique(words.leaf[words.covered]).tolist():
        own = plain[words.leaf[plain] == leaf]
        own = own if len(own) else plain
        x_height = np.median(words.size[own])
        drops = np.diff(words.baseline[own]) / x_height
        drops = drops[(drops > 1.5) & (drops < 3 * USUAL_PITCH)]
        size[words.leaf == leaf] = x_height
        pitch[words.leaf == leaf] = x_height * (np.median(drops) if len(drops) else USUAL_PITCH)
    return size, pitch


def breaks_at_bars(words: Words, rows: Ints, opens_paragraph: Bools) -> tuple[Bools, Bools]:
    """Of rows in reading order: those next to a bar, and those of them after which a sentence ends.

    It ends before a bar if its stop is seen, and after one if a paragraph or a usual opener follows.
    A word that the bar touches tells neither: what is left of its letter may look like a stop or a capital.
    """
    bar = words.covered[rows]
    stop = words.ending[rows, Ending.PERIOD : Ending.COMMA].sum(axis=1) > 0.5
    titled = among(words.cue[rows], {Cue.ABBREVIATION, Cue.INITIAL})
    opener = (words.opening[rows, Opening.CAPITAL] > 0.5) & among(words.cue[rows], PROSE_WORDS)
    space = (shifted(words.box[rows, 0], 1) - words.box[rows, 2]) / words.size[rows]
    touches = (space < TOUCHING) & (shifted(words.line[rows], 1) == words.line[rows])
    stop, opener = stop & ~touches, opener & ~shifted(touches, -1)
    small = (words.opening[rows, Opening.LOWER] > 0.5) & ~bar
    ends = np.where(
        bar, shifted((opener | opens_paragraph) & ~small, 1), (stop & ~titled) | shifted(opens_paragraph, 1)
    )
    beside = bar | shifted(bar, 1)
    return beside, beside & ends
