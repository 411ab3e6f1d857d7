"""Three ways to fit additive curves: by counting, as the papers do, and by smoothed logistic and softmax regression."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from docsum_gui.model.network import sigmoid
from docsum_gui.model.words import Floats, Ints
from docsum_gui.summary.curves import DECIMALS, Curve, Curves, Features, Values

PRIOR_PICKS = 3  # a value's count is drawn towards the average as if by this many picks more
KNOT_QUANTILES = (0.005, 0.05, 0.25, 0.5, 0.75, 0.92, 0.995)
MAX_DISCRETE = 8  # values; a feature with no more gets a knot at each
MAX_STEPS = 25  # of Newton's method, which takes about eight
CLOSE_ENOUGH = 1e-5  # of the cost, still to gain
CURVATURE_ROWS = 12_000  # drawn to estimate the Hessian, which only steers: the gradient is exact
SLOPE = 1.0  # variance of a rise that all of a curve's steps share, against that of each step's own
NO_CURVES = Curves(0, {})

Knots = dict[str, Floats]
# From the scores of all rows: the cost, its derivative by each score, and its second derivative.
Loss = Callable[[Floats], tuple[float, Floats, Floats]]


def stacked(parts: Sequence[Features]) -> Features:
    """The features that all the parts have."""
    names = [name for name in parts[0] if all(name in part for part in parts)]
    return {name: np.concatenate([part[name] for part in parts]) for name in names}


def count_curves(documents: Sequence[Features], picked: Sequence[Values]) -> Curves:
    """Naive Bayes: a value's weight is log P(picked | value) / P(picked), among the documents that have the feature."""
    curves = {}
    for name in dict.fromkeys(name for features in documents for name in features):
        having = [index for index, features in enumerate(documents) if name in features]
        values = np.concatenate([documents[index][name] for index in having])
        chosen = np.concatenate([picked[index] for index in having])
        picks, expected = np.bincount(values, chosen, 2), np.bincount(values, None, 2) * chosen.mean()
        curves[name] = Curve.of(np.arange(len(picks)), np.log((picks + PRIOR_PICKS) / (expected + PRIOR_PICKS)))
    return Curves(0, curves)


def fit_curves(
    features: Features, targets: Floats, stiffness: float, counts: Floats | None = None, start: Curves = NO_CURVES
) -> Curves:
    """Logistic regression on targets from 0 to 1, each of which may stand for several `counts`.

    `stiffness` is the cost of a squared step between neighbouring knots, beyond the step that `start` has there.
    It keeps a curve as it was, or level, where data are few.
    """
    weights = np.ones(len(targets)) if counts is None else counts

    def loss(logits: Floats) -> tuple[float, Floats, Floats]:
        chances = sigmoid(logits)
        cost = weights @ (np.logaddexp(0, logits) - targets * logits)
        return float(cost), weights * (chances - targets), weights * chances * (1 - chances)

    if not start.curves:
        mean = (weights @ targets + 0.5) / (weights.sum() + 1)
        start = Curves(float(np.log(mean / (1 - mean))), {})
    return start + _newton(features, _all_knots(features, start.curves), start(features), loss, stiffness)


def fit_ranking(
    features: Features, credit: Floats, document: Ints, stiffness: float, start: Curves, offset: Floats
) -> Curves:
    """Softmax regression: each document's `credit` should fall on its sentences as the exponentials of their scores do.

    So the curves learn only what tells one document's sentences apart. `offset` is added to the scores, and not kept.
    """
    first, total = np.flatnonzero(np.diff(document, prepend=-1)), np.bincount(document, credit)

    def loss(scores: Floats) -> tuple[float, Floats, Floats]:
        scores = scores - np.maximum.reduceat(scores, first)[document]
        scores = scores - np.log(np.bincount(document, np.exp(scores)))[document]
        expected = np.exp(scores) * total[document].astype(float)
        return -float(credit @ scores), expected - credit, expected

    knots = _all_knots(features, start.curves)
    return start + _newton(features, knots, start(features) + offset, loss, stiffness, document)


def _all_knots(features: Features, known: Mapping[str, Curve]) -> Knots:
    knots = {name: np.array(known[name].knots) if name in known else _knots(one) for name, one in features.items()}
    return {name: found for name, found in knots.items() if len(found) > 1}


def _knots(values: Values) -> Floats:
    values = np.sort(values.astype(np.float32))
    distinct = values[np.diff(values, prepend=-np.inf) > 0]
    if len(distinct) > MAX_DISCRETE:
        usual = values[len(values) // 2]
        if np.mean(values == usual) > 0.5:  # mostly one value, so spend the knots on the rest
            values = values[values != usual]
        distinct = np.append(values[(np.array(KNOT_QUANTILES) * len(values)).astype(int)], usual)
    return np.unique(distinct.astype(float).round(DECIMALS))


def _design(features: Features, knots: Knots, count: int) -> Floats:
    """A row of ones, and a row for each stretch between knots: how far along it each item is, from 0 to 1."""
    design = np.ones((1 + sum(len(found) - 1 for found in knots.values()), count), np.float32)
    rows = iter(design[1:])
    for name, found in knots.items():
        values = features[name].astype(np.float32)
        for low, high in zip(found[:-1].tolist(), found[1:].tolist(), strict=True):
            np.clip((values - low) / (high - low), 0, 1, out=next(rows))
    return design


def _penalty(knots: Knots, stiffness: float) -> Floats:
    """The precision of a Gaussian prior on the steps, under which a curve tends to keep its direction."""
    feature = np.repeat(np.arange(len(knots) + 1), [1, *(len(found) - 1 for found in knots.values())])
    shared = SLOPE / (1 + SLOPE * np.bincount(feature)[feature])
    penalty = stiffness * (np.eye(len(feature)) - shared * (feature[:, None] == feature))
    penalty[0, 0] = 1e-3  # the bias is free
    return penalty


def _newton(
    features: Features, knots: Knots, base: Floats, loss: Loss, stiffness: float, document: Ints | None = None
) -> Curves:
    """The curves to add to the `base` scores. With `document`, only differences within each one count."""
    design, penalty = _design(features, knots, len(base)), _penalty(knots, stiffness)

    def cost(steps: Floats) -> tuple[float, Floats, Floats]:
        value, slope, curvature = loss(base + steps.astype(np.float32) @ design)
        return value + float(steps @ penalty @ steps) / 2, slope, curvature

    steps = np.zeros(len(design))
    value, slope, curvature = cost(steps)
    for _ in range(MAX_STEPS):
        gradient = design @ slope.astype(np.float32) + penalty @ steps
        gradient[0] *= document is None  # a softmax has no bias
        move = np.linalg.solve(_hessian(design, curvature, document) + penalty, gradient)
        if gradient @ move <= CLOSE_ENOUGH * value:
            break
        for half in range(12):
            if (tried := cost(steps - move / 2**half))[0] <= value:
                steps, (value, slope, curvature) = steps - move / 2**half, tried
                break
    rises = np.split(steps[1:], np.cumsum([len(found) - 1 for found in knots.values()]))
    curves = {name: Curve.of(knots[name], np.cumsum([0, *own])) for name, own in zip(knots, rises, strict=False)}
    return Curves(float(steps[0]), curves)


def _hessian(design: Floats, curvature: Floats, document: Ints | None) -> Floats:
    """From the rows that curve most, and an even draw of the rest, each of which then stands for several."""
    share = np.minimum(curvature * CURVATURE_ROWS / (curvature.sum() + 1e-12), 1)
    rows = np.flatnonzero(np.diff(np.cumsum(share).round(), prepend=0) if len(share) > CURVATURE_ROWS else share)
    weight = (curvature[rows] / (share[rows] if len(share) > CURVATURE_ROWS else 1)).astype(np.float32)
    drawn = design[:, rows]
    if document is not None and len(rows):
        _, first, own = np.unique(document[rows], return_index=True, return_inverse=True)
        drawn -= (np.add.reduceat(drawn * weight, first, axis=1) / (np.add.reduceat(weight, first) + 1e-12))[:, own]
    drawn *= np.sqrt(weight)
    return drawn @ drawn.T
