"""The shape and the loss of each network, and the form in which it ships."""

from collections.abc import Callable, Collection, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from docsum_gui.core.cues import Cue
from docsum_gui.core.runtime import Network
from docsum_gui.core.words import Ints
from docsum_gui.vision.words.ends import TRIMS
from workshop.fit_shapes.dataset import Examples
from workshop.networks import dense, save, train

BATCH = 512
STYLES = 3  # bold, italic and lettered
DOUBT = 0.01  # the share of each label that is spread over the other answers, so that no answer is certain
STRIP_INK, CANVAS_INK = 127, 64  # the levels of ink that are 1 to a network
SIGNATURE = 64  # numbers
THRESHOLD, SHARPNESS = 0.8, 25  # the cosine at which two images are as likely one word as two, and how fast that turns


class _WholeProduct(torch.autograd.Function):
    """A product of bytes, for which PyTorch has no operator that it can export."""

    @staticmethod
    def forward(_context: Any, ink: Tensor, weights: Tensor) -> Tensor:
        return ink.int() @ weights.int()

    @staticmethod
    def symbolic(graph: Any, ink: Any, weights: Any) -> Any:
        return graph.op("MatMulInteger", ink, weights)


class Quantized(nn.Module):
    """A fitted network that takes its ink as bytes. Its weights for those are nearly all its cost, and have 8 bits."""

    def __init__(self, fitted: nn.Sequential, inked: int, full_ink: int) -> None:
        super().__init__()
        weights, self.rest = fitted[0].weight.detach().T, fitted[1:]
        steps = weights[:inked].abs().amax(dim=0).clamp(min=1e-9) / 127
        self.whole, self.steps = (weights[:inked] / steps).round().to(torch.int8).contiguous(), steps / full_ink
        self.of_measures, self.bias = weights[inked:].contiguous(), fitted[0].bias.detach()

    def forward(self, ink: Tensor, measures: Tensor) -> Tensor:
        of_ink = _WholeProduct.apply(ink, self.whole).float() * self.steps
        return self.rest(of_ink + torch.addmm(self.bias, measures, self.of_measures))


class Answering(nn.Module):
    """Networks that see the same, and what makes vision's answers of their outputs."""

    def __init__(self, answers: Callable[..., Any], *networks: Quantized) -> None:
        super().__init__()
        self.answers, self.networks = answers, nn.ModuleList(networks)

    def forward(self, ink: Tensor, measures: Tensor) -> Any:
        return self.answers(*(network(ink, measures) for network in self.networks))

    def save(self, path: Path, labels: Collection[Any] = ()) -> Network:
        """Write it, with the names of the `labels` that it chooses among, and load it as docsum does."""
        first = self.networks[0]
        examples = torch.zeros(2, len(first.whole), dtype=torch.uint8), torch.zeros(2, len(first.of_measures))
        save(self, path, examples, metadata={"labels": " ".join(label.name for label in labels)})
        return Network(path.read_bytes())


def fit_space(examples: Examples, steps: int) -> Answering:
    def loss(outputs: Tensor, rows: Ints) -> Tensor:
        return functional.binary_cross_entropy_with_logits(outputs, torch.tensor(examples.answers[rows]).float())

    return Answering(lambda odds: odds, _fit(examples, STRIP_INK, (32, 16, 1), loss, steps))


def fit_end(examples: Examples, kinds: int, steps: int) -> Answering:
    def loss(outputs: Tensor, rows: Ints) -> Tensor:
        (kind, trim, style), answers = outputs.split([kinds, TRIMS, STYLES], 1), torch.tensor(examples.answers[rows])
        of_style = STYLES * functional.binary_cross_entropy_with_logits(style, answers[:, 2:].float())
        return _choice_loss(kind, answers[:, 0]) + 0.4 * _choice_loss(trim, answers[:, 1]) + 0.3 * of_style

    return Answering(end_answers, _fit(examples, STRIP_INK, (96, 64, kinds + TRIMS + STYLES), loss, steps))


def end_answers(outputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    kind, trim, style = outputs[:, : -TRIMS - STYLES], outputs[:, -TRIMS - STYLES : -STYLES], outputs[:, -STYLES:]
    return kind.softmax(1), trim.argmax(1), style


def fit_cues(examples: Examples, cues: list[Cue], hidden: int, steps: int, crowding: float = 1) -> Quantized:
    """The outputs are no cue, and then each of `cues`, which are `crowding` times rarer on pages than in examples."""
    output = torch.tensor([cues.index(cue) + 1 if cue in cues else 0 for cue in Cue])

    def loss(outputs: Tensor, rows: Ints) -> Tensor:
        return _choice_loss(outputs, output[examples.answers[rows, 4]])

    network = _fit(examples, CANVAS_INK, (hidden, 96, len(cues) + 1), loss, steps)
    network.rest[-1].bias.data[0] += np.log(crowding)
    return network


def cue_answers(general: Tensor, genre: Tensor) -> tuple[Tensor, Tensor]:
    """The likeliest cue, and its chance. The genre cues share what the general ones leave."""
    general = general.softmax(1)
    chance, label = torch.cat([general[:, 1:], general[:, :1] * genre.softmax(1)[:, 1:]], 1).max(1)
    return label, chance


def fit_signature(examples: Examples, steps: int) -> Answering:
    """Images of a word are drawn together, and other words of the same document and about its width pushed apart."""
    document, spelling, font, width, _ = examples.answers.T
    order, rng = np.lexsort((width, document)), np.random.default_rng(0)

    def loss(outputs: Tensor, rows: Ints) -> Tensor:
        same = spelling[rows, None] == spelling[rows]
        # Each word has the same say, however often it recurs. One word in two fonts may go either way.
        times = same.sum(axis=1)
        weight = np.where(same, 2 * (font[rows, None] == font[rows]) / times, 1 / np.sqrt(np.outer(times, times)))
        weights = torch.tensor(weight * (document[rows, None] == document[rows])).float()
        signatures = functional.normalize(outputs)
        odds = SHARPNESS * (signatures @ signatures.T - THRESHOLD)
        return functional.binary_cross_entropy_with_logits(odds, torch.tensor(same).float(), weights) * len(rows)

    batches = (order[rng.integers(max(len(order) - BATCH, 1)) :][:BATCH] for _ in count())
    return Answering(
        functional.normalize, principal_first(_fit(examples, CANVAS_INK, (128, SIGNATURE), loss, steps, batches))
    )


def principal_first(network: Quantized) -> Quantized:
    """Turn the outputs so that the first vary most. Cosines stay, and those few then tell most words apart."""
    last = network.rest[-1]
    turn = torch.linalg.svd(last.weight.data).U.T
    last.weight.data, last.bias.data = turn @ last.weight.data, turn @ last.bias.data
    return network


def _choice_loss(odds: Tensor, right: Tensor) -> Tensor:
    return functional.cross_entropy(odds, right, label_smoothing=DOUBT)


def _fit(
    examples: Examples,
    full_ink: int,
    sizes: tuple[int, ...],
    loss: Callable[[Tensor, Ints], Tensor],
    steps: int,
    batches: Iterator[Ints] | None = None,
) -> Quantized:
    """`loss` is given the outputs for a batch of rows, which are by default drawn at random."""

    def inputs(rows: Ints | slice) -> Tensor:
        return torch.cat([torch.tensor(examples.ink[rows]) / full_ink, torch.tensor(examples.measures[rows])], 1)

    torch.manual_seed(0)
    rng, centre = np.random.default_rng(0), inputs(slice(None, None, 50)).mean(0)
    batches = batches or (rng.integers(len(examples.ink), size=BATCH) for _ in count())
    network = dense((len(centre), *sizes))
    train(network, (loss(network(inputs(rows) - centre), rows) for rows in batches), steps)
    network[0].bias.data -= network[0].weight.data @ centre
    return Quantized(network, examples.ink.shape[1], full_ink)
