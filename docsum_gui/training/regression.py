"""Two ways to fit additive curves: by counting, as the papers do, and by smoothed logistic regression."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.model.network import sigmoid
from docsum_gui.model.words import Bools, Floats
from docsum_gui.summary.curves import Curve, Curves, Features, Values

PRIOR_PICKS = 3  # a value's count is drawn towards the average as if by this many picks more
KNOT_QUANTILES = (0.005, 0.05, 0.25, 0.5, 0.75, 0.92, 0.995)
MAX_DISCRETE = 8  # values; a feature with no more gets a knot at each
MAX_STEPS = 25  # of Newton's method, which takes about six
CLOSE_ENOUGH = 1e-2  # of log likelihood still to gain
CHUNK = 8192  # rows at a time, to stay in the cache
DECIMALS = 4


def stacked(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def count_curves(documents: Sequence[Features], picked: Sequence[Bools]) -> Curves:
    """Naive Bayes: a value's weight is log P(picked | value) / P(picked), among the documents that have the feature."""
    curves = {}
    for name in dict.fromkeys(name for features in documents for name in features):
        having = [index for index, features in enumerate(documents) if name in features]
        values = np.concatenate([documents[index][name] for index in having])
        chosen = np.concatenate([picked[index] for index in having])
        picks, expected = np.bincount(values, chosen, 2), np.bincount(values, None, 2) * chosen.mean()
        curves[name] = _curve(np.arange(len(picks)), np.log((picks + PRIOR_PICKS) / (expected + PRIOR_PICKS)))
    return Curves(0, curves)


def fit_curves(features: Features, targets: Floats, stiffness: float, counts: Floats | None = None) -> Curves:
    """Logistic regression on targets from 0 to 1, each of which may stand for several `counts`.

    `stiffness` is the cost of a squared step between neighbouring knots. It keeps a curve level where data are few.
    """
    knots = {name: found for name, values in features.items() if len(found := _knots(values)) > 1}
    design = _design(features, knots, len(targets))
    counts = np.ones(len(targets)) if counts is None else counts
    steps = _newton(design, targets.astype(np.float32), counts.astype(np.float32), stiffness)
    by_feature = np.split(steps[1:], np.cumsum([len(found) - 1 for found in knots.values()]))
    curves = {
        name: _curve(found, np.cumsum([0, *rises]))
        for (name, found), rises in zip(knots.items(), by_feature, strict=False)
    }
    return Curves(round(float(steps[0]), DECIMALS), curves)


def _knots(values: Values) -> Floats:
    values = np.sort(values.astype(np.float32))
    distinct = values[np.diff(values, prepend=-np.inf) > 0]
    if len(distinct) > MAX_DISCRETE:
        usual = values[len(values) // 2]
        if np.mean(values == usual) > 0.5:  # mostly one value, so spend the knots on the rest
            values = values[values != usual]
        distinct = np.append(values[(np.array(KNOT_QUANTILES) * len(values)).astype(int)], usual)
    return np.unique(distinct.astype(float).round(DECIMALS))


def _design(features: Features, knots: dict[str, Floats], count: int) -> Floats:
    """A row of ones, and a row for each stretch between knots: how far along it each item is, from 0 to 1."""
    design = np.ones((1 + sum(len(found) - 1 for found in knots.values()), count), np.float32)
    rows = iter(design[1:])
    for name, found in knots.items():
        values = features[name].astype(np.float32)
        for low, high in zip(found[:-1].tolist(), found[1:].tolist(), strict=True):
            np.clip((values - low) / (high - low), 0, 1, out=next(rows))
    return design


def _newton(design: Floats, targets: Floats, counts: Floats, stiffness: float) -> Floats:
    penalty = np.full(len(design), stiffness)
    penalty[0] = 1e-3  # the bias is free

    def cost(weights: Floats) -> float:
        logits = weights.astype(np.float32) @ design
        return (
            float(np.sum(counts * (np.logaddexp(0, logits) - targets * logits), dtype=float)) + penalty @ weights**2 / 2
        )

    mean = np.clip(np.average(targets, weights=counts), 1e-6, 1 - 1e-6)
    weights = np.zeros(len(design))
    weights[0] = np.log(mean / (1 - mean))
    for _ in range(MAX_STEPS):
        chances = sigmoid(weights.astype(np.float32) @ design)
        gradient = design @ (counts * (chances - targets)) + penalty * weights
        spread, hessian = np.sqrt(counts * chances * (1 - chances)), np.diag(penalty)
        for start in range(0, len(targets), CHUNK):
            scaled = design[:, start : start + CHUNK] * spread[start : start + CHUNK]
            hessian += scaled @ scaled.T
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < CLOSE_ENOUGH:
            break
        before = cost(weights)
        weights = next((tried for half in range(8) if cost(tried := weights - step / 2**half) <= before), weights)
    return weights


def _curve(knots: Values, weights: Floats) -> Curve:
    return Curve(tuple(knots.tolist()), tuple(weights.round(DECIMALS).tolist()))
