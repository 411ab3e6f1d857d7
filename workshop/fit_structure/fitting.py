"""Fits a classifier to its datasets."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from workshop import networks
from workshop.fit_structure.datasets import Dataset

BATCH = 256
DOUBT = 0.01  # the share of each label that is spread over the other answers, so that no answer is certain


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


class Classifier(nn.Module):
    """Gives the probability of each class, from a row for each feature, which is the cheapest way to stack them."""

    def __init__(self, centre: torch.Tensor, recipe: Recipe) -> None:
        super().__init__()
        self.centre = centre
        self.layers = nn.Sequential(
            nn.Dropout(recipe.dropout), networks.dense((len(centre), *recipe.hidden, recipe.classes))
        )

    def logits(self, rows: torch.Tensor) -> torch.Tensor:
        return self.layers(rows - self.centre)

    def forward(self, columns: torch.Tensor) -> torch.Tensor:
        return self.logits(columns.T).softmax(dim=1)

    def save(self, path: Path, names: Sequence[str]) -> None:
        networks.save(self, path, [torch.zeros(len(names), 2)], free_axes=[1], metadata={"inputs": "\n".join(names)})


def fit(datasets: Sequence[Dataset], recipe: Recipe, path: Path, seed: int = 0) -> None:
    """Fit a classifier, and write it to `path`."""
    inputs, answers, weights = (np.concatenate(part) for part in list(zip(*datasets, strict=True))[1:])
    drawn = np.random.default_rng(seed).choice(len(inputs), (recipe.steps, BATCH), p=weights / weights.sum(dtype=float))
    torch.manual_seed(seed)
    classifier = Classifier(torch.tensor(inputs[drawn[:100].ravel()]).float().mean(dim=0), recipe)
    loss = nn.CrossEntropyLoss(label_smoothing=DOUBT)
    losses = (
        loss(classifier.logits(torch.tensor(inputs[rows]).float()), torch.tensor(answers[rows])) for rows in drawn
    )
    networks.train(classifier, losses, recipe.steps)
    classifier.save(path, datasets[0].names)
