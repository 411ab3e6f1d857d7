"""The network that tags lines, or leaves. Each sees its own wording, its three neighbours, and then all the others."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from docsum_gui.core.words import Floats
from docsum_gui.structure.titles.front_lines import Description
from workshop import networks
from workshop.fit_titles.line_kinds import OUTPUTS

WIDTH, HEADS, LAYERS, NEIGHBOURS = 48, 3, 3, 3
HIDDEN = 0.06  # share of the features that are hidden in training, so that no one of them is relied on
UNREAD, MISTAKEN = 0.12, 0.05  # shares of the lines whose wording is then hidden, or taken from another line
BATCH = 16  # documents
LONGEST_TITLE = 12  # lines
NEVER = -1e4  # a logit

Described = tuple[Description, Floats]  # with the truth of its rows: 1 or 0 for each tag, or NaN if that is not known


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near, self.norms = networks.dense(((1 + NEIGHBOURS) * WIDTH, 2 * WIDTH, WIDTH)), nn.LayerNorm(WIDTH)
        self.asks, self.answer = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, rows: Tensor, neighbours: Tensor, present: Tensor | None) -> Tensor:
        own = self.norms(rows)
        beside = own.flatten(0, 1).index_select(0, neighbours).reshape(*own.shape[:2], NEIGHBOURS * WIDTH)
        rows = rows + self.near(torch.cat([own, beside], 2))
        asked = self.asks(self.norms(rows)).reshape(*own.shape[:2], 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        heard = functional.scaled_dot_product_attention(asked[0], asked[1], asked[2], present)
        return rows + self.answer(heard.transpose(1, 2).flatten(2))


class Tagger(nn.Module):
    """Gives each row the chance of each tag."""

    members = 2  # of a committee

    def __init__(self, example: Description, tags: int, further_outputs: int = 0) -> None:
        super().__init__()
        (features, lines, _), self.tags = example, tags
        self.read = networks.dense((lines.shape[2], WIDTH, WIDTH))
        self.first = networks.dense((features.shape[1] + WIDTH, 2 * WIDTH, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.last = nn.Sequential(nn.LayerNorm(WIDTH), networks.dense((WIDTH, WIDTH, self.tags + further_outputs)))

    def logits(self, features: Tensor, lines: Tensor, neighbours: Tensor, present: Tensor | None = None) -> Tensor:
        rows = self.first(torch.cat([features, self.read(lines).max(2).values], 2))
        for layer in self.layers:
            rows = layer(rows, neighbours.flatten(), present)
        return self.last(rows)

    def loss(self, logits: Tensor, truth: Tensor) -> Tensor:
        known = (~truth.isnan()).float()
        tags = logits[..., : self.tags]
        return functional.binary_cross_entropy_with_logits(tags, truth.nan_to_num(), known, reduction="sum")

    def chances(self, logits: Tensor) -> list[Tensor]:
        return [logits[0, :, : self.tags].sigmoid()]


class TitleTagger(Tagger):
    """Also shares out one chance among all runs of lines, and none, that a run is the whole of the first tag."""

    members = 3

    def __init__(self, example: Description, tags: int) -> None:
        super().__init__(example, tags, further_outputs=3)

    def runs(self, logits: Tensor) -> Tensor:
        """By first line and length: how well it begins, how well it ends, and how well its lines belong."""
        begins, ends, belongs = logits[..., -3], logits[..., -2], logits[..., -1]
        total = belongs.cumsum(1)
        ends = torch.cat([ends + total, torch.full((ends.shape[0], LONGEST_TITLE), NEVER)], 1)
        last = torch.arange(logits.shape[1])[:, None] + torch.arange(LONGEST_TITLE)
        return (begins + belongs - total)[..., None] + ends[:, last]

    def loss(self, logits: Tensor, truth: Tensor) -> Tensor:
        """The last column of `truth` has the length of each true run, at its first line."""
        wanted = functional.one_hot(truth[..., -1].nan_to_num().long(), LONGEST_TITLE + 1)[..., 1:].flatten(1)
        wanted = torch.cat([wanted, ~wanted.any(1, keepdim=True)], 1).float()
        runs = self.runs(logits).masked_fill(truth[..., :1].isnan(), NEVER).flatten(1)
        runs = functional.cross_entropy(functional.pad(runs, (0, 1)), wanted / wanted.sum(1, True), reduction="sum")
        return super().loss(logits, truth[..., :-1]) + runs

    def chances(self, logits: Tensor) -> list[Tensor]:
        runs = torch.cat([self.runs(logits).flatten(), torch.zeros(1)]).softmax(0)[:-1]
        return [*super().chances(logits), runs.reshape(-1, LONGEST_TITLE)]


class Committee(nn.ModuleList):
    """Taggers that are fitted apart. On paper unlike their examples they disagree, and so are unsure together."""

    def forward(self, features: Tensor, lines: Tensor, neighbours: Tensor) -> tuple[Tensor, ...]:
        votes = [tagger.chances(tagger.logits(features[None], lines[None], neighbours)) for tagger in self]
        return tuple(torch.stack(own).mean(0) for own in zip(*votes, strict=True))


def fit(kind: type[Tagger], tags: int, examples: Sequence[Described], steps: int, path: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    committee, batches = Committee(kind(examples[0][0], tags) for _ in range(kind.members)), _batches(examples)
    for tagger in committee:
        networks.train(tagger, _losses(tagger, batches), steps, rate=4e-3, decay=0.1)
    networks.save(committee, path, list(map(torch.tensor, examples[0][0])))


def _batches(examples: Sequence[Described]) -> list[list[Tensor]]:
    """Documents of about one length go together, which saves padding."""
    lengths, batches = torch.tensor([len(truth) for _, truth in examples]), []
    for chosen in (lengths + torch.rand(len(lengths))).argsort().split(BATCH):
        columns = zip(*((*examples[place][0], examples[place][1]) for place in chosen.tolist()), strict=True)
        features, lines, neighbours, truth = (
            pad_sequence(list(map(torch.from_numpy, column)), True, padding)
            for column, padding in zip(columns, (0, 0, 0, np.nan), strict=True)
        )
        neighbours += torch.arange(len(chosen))[:, None, None] * truth.shape[1]
        present = (torch.arange(truth.shape[1]) < lengths[chosen, None])[:, None, None]
        batches.append([features, lines, neighbours, present, truth.float()])
    return batches


def _losses(tagger: Tagger, batches: list[list[Tensor]]) -> Iterator[Tensor]:
    while True:
        for place in torch.randperm(len(batches)).tolist():
            features, lines, neighbours, present, truth = batches[place]
            luck, wording = torch.rand(*lines.shape[:3], 1), lines[..., -OUTPUTS:]
            wording = torch.where(luck < MISTAKEN, wording.roll(1, 0), wording * (luck < 1 - UNREAD))
            lines = torch.cat([lines[..., :-OUTPUTS], wording], 3)
            features = features * (torch.rand_like(features) > HIDDEN)
            yield tagger.loss(tagger.logits(features, lines, neighbours, present), truth) / BATCH
