"""Dewarping a photograph: its slant, from the vanishing points of lines and margins, and its curl, from baselines."""

import numpy as np

from docsum_gui.core.layout import project
from docsum_gui.core.words import Floats
from docsum_gui.vision.groups import median
from docsum_gui.vision.lines.finding import TextLines

DEGREES = (6, 2)  # across and down; a page bends sharply into its fold, and evenly from head to foot
KNOTS = (33, 9)  # across and down; between them a line is straight to a tenth of a letter
SAMPLES = 12  # along each line
MIN_BENT_LINE = 6  # ascents; a shorter line is fitted with too few letters to bend
STIFFNESS = 0.01  # what a term costs beside a sample's error; it keeps the surface calm where there is no text

MIN_LINE, MIN_LINES = 10, 6  # letters, and lines that long; less tells no direction
MIN_SLANT = 0.02  # radians by which a line must be off, or a margin twice over; a flat scan stays within it
MAX_SLANT = 0.6  # radians; a steeper pair of line ends lies on no margin
LINE_SCATTER = 0.006  # radians by which the slope of a line is uncertain
END_SCATTER = 0.2  # letters by which the ends on one margin differ
NEAR = 10  # letters down the page; ends that follow each other on a margin are closer
MIN_FLUSH = 0.3  # share of the lines that must end on a margin for it to count
MIN_PLUMB = 0.1  # share of the pairs of a high and a low end; two justified columns have about a third
MAX_GROWTH = 0.03  # of the type from head to foot; under the least slant that matters it grows twice as much
PAIRED = np.array([1, 2, 3, 4, 6, 9, 14, 21, 32, 48, 72, 108])  # each line is paired with those so far below it
MAX_DEPTH = 0.6  # share by which the text's nearest corner may be nearer than its middle; more is a misfit


def rectification(lines: TextLines, letter: float) -> Floats | None:
    """The homography that levels the lines and sets the margins upright, or None if they are so already.

    It keeps the middle of the text where it is, and its scale there.
    """
    lines = lines.take((lines.right - lines.left > MIN_LINE * letter) & (lines.components > MIN_LINE / 2))
    if len(lines) < MIN_LINES:
        return None
    lines = lines.take(np.argsort(lines.curve[:, 0]))
    slope, x = lines.curve[:, 1], np.stack([lines.left, lines.right])
    ends = np.stack([x, lines.curve[:, 0] + slope * (x - lines.middle)], axis=-1)  # (left or right, line, x or y)
    middle = ends.mean(axis=(0, 1))
    ends -= middle

    if np.sort(np.abs(slope))[int(0.9 * len(slope))] < MIN_SLANT / 2 and _are_upright(ends, lines.ascent, letter):
        return None

    height = ends[0, :, 1] - slope * ends[0, :, 0]
    tilt, fan = _pencil(slope, height, np.full(len(lines), LINE_SCATTER), median(slope), 0, 0.1 / letter / MIN_LINE)
    level = np.array([[1, 0, 0], [-tilt, 1, 0], [fan, 0, 1]])
    levelled = project(level, ends)
    lean, taper = _margins(levelled, np.log(lines.ascent), letter) or (-tilt, 0)
    slant = max(np.abs(tilt + fan * height).max(), np.abs(lean + taper * levelled[..., 0]).max() / 2)
    homography = np.array([[1, -lean, 0], [0, 1, 0], [0, taper, 1]]) @ level
    if slant < MIN_SLANT or np.abs(ends @ homography[2, :2]).max() > MAX_DEPTH:
        return None
    return shift(middle) @ homography @ shift(-middle)


def shift(by: Floats) -> Floats:
    """The homography of a translation."""
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]])


def _are_upright(ends: Floats, size: Floats, letter: float) -> bool:
    """A quick look that spares most flat scans the fit: ends far apart stand one above the other.

    They must on both sides, unless the type is as large at the foot of the page as at its head.
    """
    third = ends.shape[1] // 3
    upper, lower = ends[:, : min(third, 60), None, 0], ends[:, None, -min(third, 60) :, 0]
    plumb = (np.abs(upper - lower) < 2 * END_SCATTER * letter).mean(axis=(1, 2)) > MIN_PLUMB
    return bool(plumb.all() or (plumb.any() and abs(median(size[:third]) / median(size[-third:]) - 1) < MAX_GROWTH))


def _margins(ends: Floats, log_size: Floats, letter: float) -> tuple[float, float] | None:
    """The margins' dx/dy in the middle of the text, and its change with x. None if no edge of the text is flush."""
    count = ends.shape[1]
    upper, by = np.nonzero(np.arange(count)[:, None] + PAIRED < count)
    lower = upper + PAIRED[by]
    across, down = np.moveaxis(ends[:, lower] - ends[:, upper], -1, 0)
    side, pair = np.nonzero((down > letter) & (np.abs(across) < MAX_SLANT * down))
    down = down[side, pair]
    slope, first = across[side, pair] / down, ends[side, upper[pair]]
    place, scatter = first[:, 0] - slope * first[:, 1], END_SCATTER * letter / down
    near = down < NEAR * letter
    if near.sum() < MIN_LINES:
        return None
    # Where only one margin is flush, the taper is told by the type, which grows towards the camera.
    growth = median((log_size[lower] - log_size[upper])[pair] / down) / 2
    width = float(np.ptp(ends[..., 0]))
    lean, taper = _pencil(slope[near], place[near], scatter[near], median(slope[near]), 0, 0.1 / width)
    fits = np.abs(slope - lean - taper * place) < 2 * scatter + MIN_SLANT
    flush = [len(np.unique(upper[pair[fits & near & (side == edge)]])) > MIN_FLUSH * count for edge in (0, 1)]
    fits &= np.array(flush)[side]
    if fits.sum() < MIN_LINES:
        return None
    if np.subtract(*np.percentile(place[fits], (90, 10))) > width / 3:
        return _pencil(slope[fits], place[fits], scatter[fits], lean, taper, 0.1 / width)
    lean = _pencil(slope[fits], 0 * place[fits], scatter[fits], median(slope[fits]), 0, 1)[0]
    taper = growth if abs(lean) > MIN_SLANT else 0
    return lean - taper * median(place[fits]), taper


def _pencil(
    slope: Floats, place: Floats, scatter: Floats, first: float, change: float, doubt: float
) -> tuple[float, float]:
    """Fit `slope = first + change * place`, which holds for lines through one point, whatever the outliers.

    It is reweighted least squares from the given start, which `change` is expected to leave by about `doubt`.
    """
    terms, fit = np.column_stack([np.ones(len(place)), place]), np.array([first, change])
    prior = np.diag([1e-9, doubt**-2])
    for tolerance in (16, 6, 2.5, 1):
        weighed = terms.T / (scatter**2 + ((slope - terms @ fit) / tolerance) ** 2) ** 2 * scatter**2
        fit = np.linalg.solve(weighed @ terms + prior, weighed @ slope + prior @ (first, change))
    return float(fit[0]), float(fit[1])


def find_curl(lines: TextLines, width: float, height: float) -> list[list[float]]:
    """`Leaf.curl` for a leaf of that size: by how much its lines sag at each knot of a grid."""
    lines = lines.take(lines.right - lines.left > MIN_BENT_LINE * lines.ascent)
    x = np.linspace(lines.left, lines.right, SAMPLES, axis=1)
    y = lines.baseline(np.arange(len(lines))[:, None], x)
    low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()])

    def terms(x: Floats, y: Floats) -> Floats:
        points = np.stack(np.broadcast_arrays(x, y), axis=-1)
        across, down = np.moveaxis(2 * np.clip((points - low) / np.maximum(high - low, 1), 0, 1) - 1, -1, 0)
        every = np.polynomial.legendre.legvander2d(across, down, DEGREES)
        return every[..., DEGREES[1] + 1 :]  # without those that only move a whole line

    level = y.mean(axis=1, keepdims=True)  # where each line lies once it is flat
    for _ in range(2):
        basis = terms(x, level)
        varying = (basis - basis.mean(axis=1, keepdims=True)).reshape(y.size, -1)
        normal = varying.T @ varying + STIFFNESS * np.eye(varying.shape[1])
        factors = np.linalg.solve(normal, varying.T @ (y - level).ravel())
        level = (y - basis @ factors).mean(axis=1, keepdims=True)
    sag = terms(np.linspace(0, width, KNOTS[0]), np.linspace(0, height, KNOTS[1])[:, None]) @ factors
    return (sag / height).round(6).tolist()
