"""Fits a classifier to its datasets."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from docsum_gui.structure.roles.classifiers import Classifier
from workshop.descent import Batch, choice_gradient, descend
from workshop.fit_structure.datasets import Dataset

BATCH = 256


class Recipe(NamedTuple):
    hidden: tuple[int, ...]
    classes: int
    steps: int
    dropout: float  # the share of inputs hidden at each step, so that no one habit of a publisher is relied on


RECIPES = {
    "zones": Recipe((96,), 5, 12000, 0.2),
    "kinds": Recipe((96,), 3, 12000, 0.12),
    "run-in": Recipe((32,), 2, 5000, 0.05),
    "breaks": Recipe((64,), 3, 10000, 0.02),
}


def fit(datasets: Sequence[Dataset], recipe: Recipe, seed: int = 0) -> Classifier:
    inputs, answers, weights = (np.concatenate(part) for part in list(zip(*datasets, strict=True))[1:])
    rng = np.random.default_rng(seed)
    drawn = rng.choice(len(inputs), (recipe.steps, BATCH), p=weights / weights.sum(dtype=float))
    centre = inputs[drawn[:100].ravel()].mean(axis=0, dtype=np.float32)
    masks = ((rng.random((40 * BATCH, len(centre))) > recipe.dropout) / (1 - recipe.dropout)).astype(np.float32)

    def batches() -> Iterator[Batch]:
        for rows in drawn:
            mask = masks[rng.integers(len(masks) - BATCH) :][:BATCH]
            yield centre + (inputs[rows] - centre) * mask, partial(choice_gradient, right=answers[rows])

    sizes = (len(centre), *recipe.hidden, recipe.classes)
    return Classifier(datasets[0].names, descend(sizes, batches(), recipe.steps, centre, seed))


def to_json(classifier: Classifier) -> str:
    return (
        json.dumps({"format": 1, "inputs": classifier.inputs, "layers": classifier.network.to_json()}, indent=1) + "\n"
    )
