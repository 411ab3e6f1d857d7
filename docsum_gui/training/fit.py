"""Examples become a model."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.model.errors import TrainingError
from docsum_gui.model.layout import Route
from docsum_gui.model.words import Floats
from docsum_gui.summary.curves import Curves, Features
from docsum_gui.summary.models import ROUTES, Model, Parameters
from docsum_gui.training.dataset import Dataset
from docsum_gui.training.examples import Example
from docsum_gui.training.regression import count_curves, fit_curves, stacked

MIN_MATCHES = 12  # sentences; about three abstracts' worth
MAX_ROWS = 130_000  # of a regression, roughly: beyond it, the plentiful rows are thinned
NEAR_CREDIT = 0.05
NEAR_MISS = (0.28, 0.6)  # overlaps between which a sentence goes from none of that credit to all
STIFFNESS = 1.0  # times the square root of the picks; found by cross-validation
TERM_STIFFNESS = 10.0
DOCUMENT_RATE = "rate of picks in the document"


def train(dataset: Dataset, kind: str) -> Model:
    require_matches(dataset)
    return Model(kind, len(dataset.examples), {route: fit(dataset.examples, kind, route) for route in ROUTES})


def require_matches(dataset: Dataset) -> None:
    if not dataset.examples:
        raise TrainingError(
            "There are no usable pairs. Each document needs NAME.summary.txt or NAME.labels.json beside it"
        )
    matches = sum(int(example.picked.sum()) for example in dataset.examples)
    if matches < MIN_MATCHES:
        raise TrainingError(
            f"Too few matches to learn from: the documents' sentences that match a summary or a mark number {matches}, "
            f"and at least {MIN_MATCHES} are needed. Add pairs, or use summaries that keep closer to their documents"
        )


def fit(examples: Sequence[Example], kind: str, route: Route) -> Parameters:
    if kind == "sections":
        return _fit_sections(examples, route)
    features = [example.views[route].evidence[kind].sentences for example in examples]
    return Parameters(count_curves(features, [example.picked for example in examples]))


def _fit_sections(examples: Sequence[Example], route: Route) -> Parameters:
    views = [example.views[route] for example in examples]
    evidence = [view.evidence["sections"] for view in views]
    wanted = np.concatenate([view.summary_terms for view in views]).astype(float)
    terms = _thinned_fit(stacked([one.terms for one in evidence]), wanted, TERM_STIFFNESS)

    credits = list(map(_credit, examples))
    # Given each document's own rate of picks, the other curves learn only what tells its sentences apart.
    rates = [{DOCUMENT_RATE: np.full(len(credit), np.log((credit.sum() + 0.5) / len(credit)))} for credit in credits]
    features = stacked([one.features(terms) | rate for one, rate in zip(evidence, rates, strict=True)])
    stiffness = STIFFNESS * np.sqrt(1 + sum(example.picked.sum() for example in examples))
    fitted = _thinned_fit(features, np.concatenate(credits), stiffness)
    curves = {name: curve for name, curve in fitted.curves.items() if name != DOCUMENT_RATE}
    return Parameters(Curves(fitted.bias, curves), terms)


def _credit(example: Example) -> Floats:
    """Most for being picked, and some for coming close: near misses are many, and teach much the same."""
    return (1 - NEAR_CREDIT) * example.picked + NEAR_CREDIT * np.interp(example.overlap, NEAR_MISS, (0, 1))


def _thinned_fit(features: Features, targets: Floats, stiffness: float) -> Curves:
    """Of the rows with a target and of those with none, every nth stands for n."""
    counts = np.zeros(len(targets))
    for rows in np.flatnonzero(targets > 0), np.flatnonzero(targets == 0):
        step = 1 + len(rows) // MAX_ROWS
        counts[rows[::step]] = step
    kept = counts > 0
    return fit_curves({name: values[kept] for name, values in features.items()}, targets[kept], stiffness, counts[kept])
