"""Marks the words that a line is drawn through, so that none of them is quoted as if it stood."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pymupdf

from docsum_gui.core.layout import Leaf
from docsum_gui.core.words import STRUCK, Floats
from docsum_gui.pages.text.extraction import LayerWords, on_leaf

# In ems
THROUGH = (0.12, 0.55)  # above the baseline; an underline lies lower, and an overline higher
THICKEST = 0.3  # a thicker stroke is a bar, or a tint
OVERHANG = 1.5  # a strike ends this near its words, and a chart's grid line runs on
LEAST_PIECE = 0.5  # a shorter stroke is a tick or a dash of a plot
LIGHT = 0.9  # of white, in every channel; such a stroke cannot be seen


def with_strikes(words: LayerWords, page: pymupdf.Page, leaf: Leaf) -> LayerWords:
    """Follow each struck letter with a combining stroke. The line may be the page's own, or an annotation."""
    turn = page.rotation_matrix
    corners = np.array(list(_strokes(page)), float).reshape(-1, 2, 2) @ [[turn.a, turn.b], [turn.c, turn.d]]
    strokes, text = on_leaf(leaf, corners + (turn.e, turn.f)), words.text.copy()  # noqa: RUF005
    width, height = (strokes[:, 2:] - strokes[:, :2]).T
    usual = np.median(words.em)
    for x0, y0, x1, y1 in strokes[(width > LEAST_PIECE * usual) & (height < THICKEST * usual)].tolist():
        rise = (words.baseline - (y0 + y1) / 2) / words.em
        rows = np.flatnonzero((rise > THROUGH[0]) & (rise < THROUGH[1]) & (words.x0 < x1) & (words.x1 > x0))
        if len(rows) and max(words.x0[rows].min() - x0, x1 - words.x1[rows].max()) < OVERHANG * words.em[rows[0]]:
            for row in rows[~words.covered[rows]].tolist():
                text[row] = _struck(text[row], (np.array([x0, x1]) - words.x0[row]) / (words.x1 - words.x0 + 1e-6)[row])
    return replace(words, text=text)


def _strokes(page: pymupdf.Page) -> Iterator[tuple[float, ...]]:
    """The box of each straight line and rectangle that shows, on the page before it is turned."""
    for path in page.get_cdrawings():
        colour, opacity = path.get("color") or path.get("fill"), path.get("stroke_opacity", path.get("fill_opacity"))
        if not (colour and opacity and min(colour) < LIGHT):
            continue
        if path["type"] == "f" and any(item[0] != "re" for item in path["items"]):
            yield path["rect"]  # its sides are no strokes
        else:
            yield from (
                (*item[1], *item[2]) if item[0] == "l" else item[1] for item in path["items"] if item[0] in "lre"
            )


def _struck(word: str, reach: Floats) -> str:
    """Strike the letters between two shares of the word's width, taking them all to be equally wide."""
    letters = word.replace(STRUCK, "")
    first, stop = np.round(reach * len(letters)).tolist()
    place, marked = -1, ""
    for letter, following in zip(word, word[1:] + " ", strict=True):
        place += letter != STRUCK
        marked += letter + STRUCK * (first <= place < stop and letter.isalnum() and following != STRUCK)
    return marked
