"""Joins the cutouts that make one word."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docsum_gui.model.words import HYPHENS, Ending, Words
from docsum_gui.sheet.content import Rows
from docsum_gui.sheet.word_images import RESOLUTION, WordImage

# In x-heights
LETTER_GAP = 0.07  # the white between two letters of a word
AFTER_HYPHEN = 0.5  # a narrower gap was no space


def dehyphenate(words: Words, rows: Rows, cutouts: Sequence[WordImage], x_height: float) -> tuple[WordImage, ...]:
    """One cutout for each row goes in. The halves of a broken word, cut without their hyphen, come out as one."""
    whole = list(cutouts[:1])
    for before, row, cutout in zip(rows, rows[1:], cutouts[1:], strict=False):
        gap = _inner_gap(words, before, row)
        if gap is None and cutout.pixels.size == 1:  # its ink went with a neighbour, or it has none
            whole[-1] = replace(whole[-1], text=f"{whole[-1].text} {cutout.text}".strip())
        elif gap is None:
            whole.append(cutout)
        else:
            broken = words.continues[row] and not cutout.text.istitle()
            text = (whole[-1].text.rstrip(HYPHENS) if broken else whole[-1].text) + cutout.text
            whole[-1] = _joined(whole[-1], cutout, round(gap * x_height * RESOLUTION), text)
    return tuple(whole)


def _inner_gap(words: Words, before: int, row: int) -> float | None:
    """The gap between two rows that belong together, or None if a space parts them."""
    if words.continues[row]:
        return LETTER_GAP
    if words.ending[before].argmax() != Ending.HYPHEN:
        return None
    if words.line[before] != words.line[row]:
        return LETTER_GAP
    gap = float(words.box[row, 0] - words.box[before, 2]) / float(words.size[row])
    return max(gap, LETTER_GAP) if words.text is None and gap < AFTER_HYPHEN else None


def _joined(left: WordImage, right: WordImage, gap: int, text: str) -> WordImage:
    ascent = max(left.baseline, right.baseline)
    descent = max(len(part.pixels) - part.baseline for part in (left, right))
    padded = [
        np.pad(
            part.pixels,
            ((ascent - part.baseline, descent - len(part.pixels) + part.baseline), (0, after)),
            constant_values=255,
        )
        for part, after in ((left, gap), (right, 0))
    ]
    return WordImage(np.hstack(padded), ascent, text)
