"""Three ways to fit additive curves: by counting, as the papers do, and by smoothed logistic and softmax regression."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.words import Floats, Ints
from docsum_gui.summary.curves import DECIMALS, NO_CURVES, Curve, Curves, Features, Values

PRIOR_PICKS = 3  # a value's count is drawn towards the average as if by this many picks more
KNOT_QUANTILES = (0.005, 0.05, 0.25, 0.5, 0.75, 0.92, 0.995)
MAX_DISCRETE = 8  # values; a feature with no more gets a knot at each
MAX_STEPS = 25  # of Newton's method, which takes about eight
CLOSE_ENOUGH = 1e-5  # of the cost, still to gain
CURVATURE_ROWS = 12_000  # drawn to estimate the Hessian, which only steers: the gradient is exact
SLOPE = 1.0  # variance of a rise that all of a curve's steps share, against that of each step's own
TASTE = 2.0  # log odds; the spread of the rise of a curve that a reader cares about
INDIFFERENT = 200  # the odds against any one feature; lower ones let five documents of whims do harm

Knots = dict[str, Floats]
# From the scores of all rows: the cost, its derivative by each score, and its second derivative.
Loss = Callable[[Floats], tuple[float, Floats, Floats]]


class Choices(NamedTuple):
    """Sets of sentences that were chosen among, with one entry to a sentence of a set."""

    features: Features
    credit: Floats  # how much it was chosen
    offset: Floats  # is added to its score, and not kept
    choice: Ints  # its set; they ascend from 0

    def loss(self, scores: Floats) -> tuple[float, Floats, Floats]:
        """Each set's credit should fall on its sentences as the exponentials of their scores do."""
        choice = self.choice
        scores = scores - np.maximum.reduceat(scores, np.flatnonzero(np.diff(choice, prepend=-1)))[choice]
        scores = scores - np.log(np.bincount(choice, np.exp(scores)))[choice]
        expected = np.exp(scores) * np.bincount(choice, self.credit)[choice].astype(float)
        return -float(self.credit @ scores), expected - self.credit, expected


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
    knots = _all_knots(features, start.curves)
    design = _design(features, knots, len(targets))
    return start + _curves(knots, _newton(design, _penalty(knots, stiffness), start(features), loss))


def fit_ranking(choices: Choices, stiffness: float, start: Curves) -> Curves:
    """Softmax regression, so the curves learn only what tells the sentences of one choice apart."""
    knots = _all_knots(choices.features, start.curves)
    base = start(choices.features) + choices.offset
    design = _design(choices.features, knots, len(base))
    return start + _curves(knots, _newton(design, _penalty(knots, stiffness), base, choices.loss, choices.choice))


def adapt_ranking(choices: Choices, start: Curves) -> Curves:
    """The same from few choices, which can show only a taste for a few features (a spike-and-slab prior).

    Each curve is as free to move as it is probable, on its own evidence, that it should move at all.
    """
    knots = _all_knots(choices.features, start.curves)
    base = start(choices.features) + choices.offset
    design, penalty = _design(choices.features, knots, len(base)), _penalty(knots, 1 / TASTE**2)
    _, slope, curvature = choices.loss(base)
    gradient, hessian = design @ slope.astype(np.float32), _hessian(design, curvature, choices.choice)
    for own in np.split(np.arange(1, len(design)), np.cumsum([len(found) - 1 for found in knots.values()]))[:-1]:
        block = np.ix_(own, own)
        penalty[block] *= len(own) * (1 + SLOPE * len(own))  # so that every curve's whole rise has the same spread
        posterior = penalty[block] + hessian[block]
        evidence = gradient[own] @ np.linalg.solve(posterior, gradient[own])
        evidence -= np.linalg.slogdet(posterior)[1] - np.linalg.slogdet(penalty[block])[1]
        penalty[block] *= 1 + np.exp(-evidence / 2) * INDIFFERENT
    return start + _curves(knots, _newton(design, penalty, base, choices.loss, choices.choice))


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


def _newton(design: Floats, penalty: Floats, base: Floats, loss: Loss, choice: Ints | None = None) -> Floats:
    """The steps of the curves to add to the `base` scores. With `choice`, only differences within each set count."""

    def cost(steps: Floats) -> tuple[float, Floats, Floats]:
        value, slope, curvature = loss(base + steps.astype(np.float32) @ design)
        return value + float(steps @ penalty @ steps) / 2, slope, curvature

    steps = np.zeros(len(design))
    value, slope, curvature = cost(steps)
    for _ in range(MAX_STEPS):
        gradient = design @ slope.astype(np.float32) + penalty @ steps
        gradient[0] *= choice is None  # a softmax has no bias
        move = np.linalg.solve(_hessian(design, curvature, choice) + penalty, gradient)
        if gradient @ move <= CLOSE_ENOUGH * value:
            break
        for half in range(12):
            if (tried := cost(steps - move / 2**half))[0] <= value:
                steps, (value, slope, curvature) = steps - move / 2**half, tried
                break
    return steps


def _curves(knots: Knots, steps: Floats) -> Curves:
    rises = np.split(steps[1:], np.cumsum([len(found) - 1 for found in knots.values()]))
    curves = {name: Curve.of(knots[name], np.cumsum([0, *own])) for name, own in zip(knots, rises, strict=False)}
    return Curves(float(steps[0]), curves)


def _hessian(design: Floats, curvature: Floats, choice: Ints | None) -> Floats:
    """From the rows that curve most, and an even draw of the rest, each of which then stands for several."""
    share = np.minimum(curvature * CURVATURE_ROWS / (curvature.sum() + 1e-12), 1)
    rows = np.flatnonzero(np.diff(np.cumsum(share).round(), prepend=0) if len(share) > CURVATURE_ROWS else share)
    weight = (curvature[rows] / (share[rows] if len(share) > CURVATURE_ROWS else 1)).astype(np.float32)
    drawn = design[:, rows]
    if choice is not None and len(rows):
        _, first, own = np.unique(choice[rows], return_index=True, return_inverse=True)
        drawn -= (np.add.reduceat(drawn * weight, first, axis=1) / (np.add.reduceat(weight, first) + 1e-12))[:, own]
    drawn *= np.sqrt(weight)
    return drawn @ drawn.T
