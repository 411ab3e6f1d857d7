"""Fits a classifier to its datasets."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from docsum_gui.core.document import Role
from docsum_gui.structure.roles.zones import Zone
from workshop import networks
from workshop.fit_structure.datasets import Dataset
from workshop.fit_structure.labels import UNTOLD

BATCH = 256
WINDOWS, WINDOW = 40, 24  # stretches of lines in a step, and the lines of each
DILATIONS = (1, 3)  # so that a line sees four on either side
ALONE = 0.3  # the share of stretches that go without each such layer, since real pages are less orderly than ours
DOUBT = 0.01  # the share of each label that is spread over the other answers, so that no answer is certain


class Recipe(NamedTuple):
    hidden: tuple[int, ...]
    classes: int
    steps: int
    dropout: float  # the share of inputs hidden at each step, so that no one habit of a publisher is relied on


RECIPES = {
    "run-in": Recipe((48,), 2, 8000, 0.1),
    "breaks": Recipe((64,), 3, 10000, 0.02),
}
LINES = Recipe((80,), len(Role) + len(Zone), 11000, 0.14)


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


class LineNetwork(Classifier):
    """Gives the probabilities of each line's Role and then of its Zone, from the lines in reading order."""

    def __init__(self, centre: torch.Tensor, recipe: Recipe) -> None:
        super().__init__(centre, recipe)
        (width,) = recipe.hidden
        self.layers = networks.dense((len(centre), width, width))
        self.hide, self.skip = nn.Dropout(recipe.dropout), nn.Dropout(ALONE)
        self.mixers = nn.ModuleList(nn.Conv1d(width, width, 3, padding=step, dilation=step) for step in DILATIONS)
        self.head = nn.Linear(width, recipe.classes)

    def logits(self, rows: torch.Tensor) -> torch.Tensor:
        """`rows` are (stretches, lines, features). In training, whole stretches lose some features and neighbours."""
        hidden = self.layers((rows - self.centre) * self.hide(torch.ones_like(rows[:, :1]))).transpose(1, 2)
        for mixer in self.mixers:
            hidden = hidden + mixer(hidden.relu()).relu() * self.skip(torch.ones_like(hidden[:, :1, :1]))
        return self.head(hidden.relu().transpose(1, 2))

    def forward(self, columns: torch.Tensor) -> torch.Tensor:
        heads = self.logits(columns.T[None])[0].split([len(Role), len(Zone)], dim=1)
        return torch.cat([head.softmax(dim=1) for head in heads], dim=1)


def fit_lines(datasets: Sequence[Dataset], path: Path, seed: int = 0) -> None:
    """Fit the line network, and write it to `path`."""
    inputs, answers, weights = (
        torch.from_numpy(np.concatenate(part)) for part in list(zip(*datasets, strict=True))[1:]
    )
    torch.manual_seed(seed)
    network = LineNetwork(inputs[::97].float().mean(dim=0), LINES)
    starts = torch.randint(len(inputs) - WINDOW, (LINES.steps, WINDOWS, 1))
    windows = (own + torch.arange(WINDOW) for own in starts)
    losses = (_line_loss(network.logits(inputs[rows].float()), answers[rows], weights[rows]) for rows in windows)
    networks.train(network, losses, LINES.steps)
    network.save(path, datasets[0].names)


def _line_loss(logits: torch.Tensor, answers: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """The cross-entropy of both answers. For a role that is untold, any but the body's or a heading's is right."""
    roles, zones = (head.log_softmax(dim=2) for head in logits.split([len(Role), len(Zone)], dim=2))
    aside = roles[..., [role for role in Role if role not in (Role.BODY, Role.HEADING)]].logsumexp(dim=2, keepdim=True)
    of_role = torch.cat([aside, roles], dim=2).gather(2, answers[..., :1] - UNTOLD)
    right = torch.cat([of_role, zones.gather(2, answers[..., 1:])], dim=2)
    spread = torch.stack([roles.mean(dim=2), zones.mean(dim=2)], dim=2)
    return -(((1 - DOUBT) * right + DOUBT * spread) * weights).mean()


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
