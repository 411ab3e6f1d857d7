"""A page printed, scanned and cut into a strip, with the true word under each of its columns."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.geometry.leaves import cut_leaves
from docsum_gui.vision.lines.strip import Strip
from workshop.fit_shapes.truth import TrueWord

NO_WORD = -1
CELLS = 4  # to a point, in the map of which word lies where


@dataclass(frozen=True)
class LabelledStrip:
    strip: Strip
    truth: list[TrueWord]
    owner: Ints  # of each column: its true word, or NO_WORD
    x: Floats  # of each column: its place on the printed page, in points
    document: str  # prints of a word should match within one document
    complete: bool  # whether all text is in the truth; that within a journal's pictures is not


def label_strip(
    raster: Raster, to_scan: Floats, truth: list[TrueWord], document: str, complete: bool
) -> LabelledStrip | None:
    """`to_scan` is the (2, 3) map from the printed page to the scanned one."""
    cut = cut_leaves(raster)[0]
    if cut.strip is None or cut.leaf.quarter_turns:
        return None
    strip = cut.strip
    middle = strip.lines.baseline(strip.line, strip.x) - strip.x_height[strip.line] / 2
    on_scan = cut.leaf.to_page(np.column_stack([strip.x, middle]) * cut.scale)
    x, y = ((on_scan - to_scan[:, 2]) @ np.linalg.inv(to_scan[:, :2]).T).T
    owners = np.full((round(raster.size.height * CELLS), round(raster.size.width * CELLS)), NO_WORD, np.int16)
    for overhang in (0.1, 0):  # ems; a letter's ink may reach beyond its place
        for number, word in enumerate(truth):
            top, bottom = word.baseline - 0.45 * word.size, word.baseline - 0.05 * word.size
            left, right = word.left - overhang * word.size, word.right + overhang * word.size
            owners[round(top * CELLS) : round(bottom * CELLS), round(left * CELLS) : round(right * CELLS)] = number
    rows, columns = (
        np.clip(at * CELLS, 0, side - 1).astype(int) for at, side in zip((y, x), owners.shape, strict=True)
    )
    return LabelledStrip(strip, truth, owners[rows, columns], x.astype(np.float32), document, complete)
