"""A polynomial through the feet of each line's components, whatever its descenders."""

import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.vision.groups import bounds, quantiles

TERMS = np.arange(5)
SLACK = 0.12  # of a line's usual component; round letters overshoot by less, and descenders by more


def fit_baselines(boxes: Floats, counts: Ints, span: float, stiffness: tuple[float, ...]) -> Floats:
    """For lines of so many of the boxes each: rows of left, right, ascent, and the baseline's five coefficients.

    The baseline is a polynomial in the spans from the line's middle, and `stiffness` is what each power costs its fit.
    """
    if counts.min(initial=1) < 1 or boxes.shape != (counts.sum(), 4) or len(stiffness) != len(TERMS):
        raise ValueError("the lines' counts are out of the bounds of their boxes")
    if not native.compiled:
        return _fitted(boxes, counts, span, stiffness)
    fits, spare = np.empty((len(counts), 3 + len(TERMS))), np.empty(3 * len(boxes))
    lines = native.doubles(boxes), native.integers(counts), len(counts)
    native.call("fit_baselines", *lines, float(span), np.array(stiffness, float), SLACK, spare, fits)
    return fits


def _fitted(boxes: Floats, counts: Ints, span: float, stiffness: tuple[float, ...]) -> Floats:
    count, starts = len(counts), np.cumsum(counts) - counts
    line = np.repeat(np.arange(count), counts)
    left, _, right, _ = bounds(boxes, line, count).T
    x = ((boxes[:, 0] + boxes[:, 2]) - (left + right)[line]) / (2 * span)
    top, bottom = boxes[:, 1], boxes[:, 3]
    powers = np.vander(x, 2 * len(TERMS) - 1, increasing=True)

    def fit(y: Floats, weight: Floats | Bools) -> tuple[Floats, Floats]:
        weighed = powers * weight[:, None]
        normal = np.add.reduceat(weighed, starts)[:, np.add.outer(TERMS, TERMS)] + np.diag(stiffness)
        targets = np.add.reduceat(weighed[:, TERMS] * y[:, None], starts)
        curve = np.linalg.solve(normal, targets[..., None])[..., 0]
        return curve, np.einsum("ij,ij->i", curve[line], powers[:, TERMS])

    # The middles give the trend; the marks that reach least far below it stand on the baseline.
    _, trend = fit((top + bottom) / 2, np.full(len(x), 0.2))
    baseline: Floats = trend + quantiles(bottom - trend, line, count, 0.35)[line]
    slack = SLACK * quantiles(bottom - top, line, count, 0.5)[line] + 0.5
    for tolerance in (1.6, 1, 1):
        curve, baseline = fit(bottom, (np.abs(bottom - baseline) <= tolerance * slack) + 1e-3)
    return np.column_stack([left, right, quantiles(baseline - top, line, count, 0.85), curve])
