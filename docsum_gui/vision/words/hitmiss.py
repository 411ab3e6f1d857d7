"""The two-test rank blur hit-miss transform (Chen and Bloomberg, 1997), on packed columns."""

import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Bools, Ints
from docsum_gui.vision.groups import spread
from docsum_gui.vision.lines.strip import ROWS, rows
from docsum_gui.vision.words.images import WordImages

COMPARED = rows(3, ROWS - 2)  # the outermost rows may hold the neighbouring lines' strokes
NEAR_OUTLIERS = 0.012  # of the box's area, outside the small dilation: keeps the images of a short word together
FAR_OUTLIERS = 9  # pixels outside the large dilation: keeps apart long words that differ in one letter


def matches(images: WordImages, first: Ints, second: Ints) -> Bools:
    """Whether, in each pair, the ink of either image lies inside the dilated ink of the other."""
    near, far, width = outliers(images, first, second)
    return (near <= NEAR_OUTLIERS * width * ROWS) & (far <= FAR_OUTLIERS)


def outliers(images: WordImages, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The pixels outside the small and the large dilation, and the width to which each pair was stretched."""
    pairs = np.stack([first, second])
    start, own = native.integers(images.start[pairs]), native.integers(images.width[pairs])
    native.indices(np.stack([start, own - 1, start + own - 1]), len(images.bits))
    width = own.max(axis=0)
    if native.compiled:
        near, far = np.zeros((2, len(width)), np.int64)
        bits, spare = np.ascontiguousarray(images.bits, np.uint32), np.empty(2 * width.max(initial=0) + 8, np.uint32)
        native.call("count_outliers", bits, start, own, len(width), int(COMPARED), spare, near, far)
        return near, far, width

    pair, column = spread(width)
    step = ((own << 32) // width)[:, pair]
    places = np.arange(len(pair)) + 4 * pair + 2  # with two white columns on either side of each image
    one, other = both = np.zeros((2, len(pair) + 4 * len(width)), np.uint32)
    both[:, places] = images.bits[start[:, pair] + (step * column + step // 2 >> 32)]

    def outside(ink: Ints, cover: Ints) -> Ints:
        return np.bincount(pair, np.bitwise_count(ink & ~cover & COMPARED)[places], len(width)).astype(int)

    counts = []
    round_one: Ints = one
    round_other: Ints = other
    for _ in range(2):
        round_one, round_other = _dilated(round_one), _dilated(round_other)
        counts.append(np.maximum(outside(one, round_other), outside(other, round_one)))
    return counts[0], counts[1], width


def _dilated(columns: Ints) -> Ints:
    tall = columns | columns << 1 | columns >> 1
    wide = tall.copy()
    wide[1:] |= tall[:-1]
    wide[:-1] |= tall[1:]
    return wide
