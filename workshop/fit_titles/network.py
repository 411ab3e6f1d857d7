"""The network that tags lines, or leaves. Each sees its own letters, its two neighbours, and then all the others."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from docsum_gui.core.words import Floats
from docsum_gui.structure.titles.front_lines import Description
from workshop import networks

MEMBERS, WIDTH, HEADS, LAYERS = 2, 48, 3, 3
GRAMS, GRAM_WIDTH = 8191, 16  # runs of four letters are hashed to so many vectors, of that length
HIDDEN = 0.08  # share of the features that are hidden in training, so that no one of them is relied on
UNREAD = 0.18  # share of the lines whose letters are hidden in training, so that their looks count too
BATCH = 16  # documents
TAGS = 3

Described = tuple[Description, Floats]  # with the truth of its lines


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near, self.norms = networks.dense((3 * WIDTH, 2 * WIDTH, WIDTH)), nn.LayerNorm(WIDTH)
        self.asks, self.answer = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, lines: torch.Tensor, neighbours: torch.Tensor, present: torch.Tensor | None) -> torch.Tensor:
        own = self.norms(lines)
        beside = own.flatten(0, 1).index_select(0, neighbours).reshape(*own.shape[:2], 2 * WIDTH)
        lines = lines + self.near(torch.cat([own, beside], 2))
        asked = self.asks(self.norms(lines)).reshape(*own.shape[:2], 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        heard = nn.functional.scaled_dot_product_attention(asked[0], asked[1], asked[2], present)
        return lines + self.answer(heard.transpose(1, 2).flatten(2))


class Tagger(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.grams = nn.Embedding(GRAMS, GRAM_WIDTH)
        nn.init.normal_(self.grams.weight, std=0.05)
        self.first = networks.dense((features + 2 * GRAM_WIDTH, 2 * WIDTH, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.last = nn.Sequential(nn.LayerNorm(WIDTH), networks.dense((WIDTH, WIDTH, TAGS)))

    def read(self, letters: torch.Tensor) -> torch.Tensor:
        """For each line, the sum of its runs of letters and that of the first few, where a label stands."""
        hashed = (
            letters[:, :-3] * 1000003 + letters[:, 1:-2] * 10007 + letters[:, 2:-1] * 101 + letters[:, 3:]
        ) % GRAMS
        weights = (letters[:, 3:] > 0).float()
        if self.training:
            weights = weights * (torch.rand_like(weights) > 0.1)
        weights = weights / (weights.sum(1, keepdim=True) + 1).sqrt()
        vectors = self.grams.weight.index_select(0, hashed.flatten()).reshape(-1, hashed.shape[1], GRAM_WIDTH)
        read = torch.cat([(weights[:, None] @ vectors)[:, 0], vectors[:, :5].sum(1) / 2], 1)
        return read * (torch.rand(len(read), 1) > UNREAD) if self.training else read

    def logits(self, lines: torch.Tensor, neighbours: torch.Tensor, present: torch.Tensor | None) -> torch.Tensor:
        lines = self.first(lines)
        for layer in self.layers:
            lines = layer(lines, neighbours.flatten(), present)
        return self.last(lines)

    def forward(self, features: torch.Tensor, letters: torch.Tensor, neighbours: torch.Tensor) -> torch.Tensor:
        return self.logits(torch.cat([features, self.read(letters)], 1)[None], neighbours, None)[0].sigmoid()


class Committee(nn.ModuleList):
    """Taggers that are fitted apart. On paper unlike their examples they disagree, and so are unsure together."""

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return torch.stack([tagger(*inputs) for tagger in self]).mean(0)


def fit(examples: Sequence[Described], steps: int, path: Path) -> None:
    torch.manual_seed(0)
    committee, batches = Committee(Tagger(examples[0][0].features.shape[1]) for _ in range(MEMBERS)), _batches(examples)
    for tagger in committee:
        networks.train(tagger, map(partial(_loss, tagger), batches), steps, rate=4e-3, decay=0.15)
    networks.save(committee, path, list(map(torch.tensor, examples[0][0])))


def _batches(examples: Sequence[Described]) -> Iterator[list[Described]]:
    """Documents of about one length go together, which saves padding."""
    rng, lengths = np.random.default_rng(0), np.array([len(truth) for _, truth in examples])
    while True:
        order = np.argsort(lengths * rng.uniform(0.85, 1.15, len(lengths)))
        for start in rng.permutation(len(order) // BATCH) * BATCH:
            yield [examples[place] for place in order[start : start + BATCH]]


def _loss(tagger: Tagger, batch: list[Described]) -> torch.Tensor:
    features, letters, neighbours = ([torch.tensor(own[column]) for own, _ in batch] for column in range(3))
    truth = pad_sequence([torch.tensor(own).float() for _, own in batch], True, np.nan)
    lengths = torch.tensor(list(map(len, features)))
    looks = nn.functional.dropout(torch.cat(features), HIDDEN)
    lines = torch.cat([looks, tagger.read(torch.cat(letters).long())], 1).split(lengths.tolist())
    offsets = torch.arange(len(batch))[:, None, None] * truth.shape[1]
    present = (torch.arange(truth.shape[1]) < lengths[:, None])[:, None, None]
    logits = tagger.logits(pad_sequence(list(lines), True), pad_sequence(neighbours, True) + offsets, present)
    weights = (~truth.isnan()).float()
    losses = nn.functional.binary_cross_entropy_with_logits(logits, truth.nan_to_num(), weights, reduction="sum")
    return losses / len(batch)
