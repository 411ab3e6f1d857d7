"""Fitting the network by CTC, with PyTorch. docsum_gui/recognize/network.py runs the same layers in NumPy."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import SYMBOLS
from docsum_gui.recognize.network import STRIDE
from docsum_gui.vision.lines.strip import BASELINE, ROWS
from workshop.fit_recognizer.ctc import subtract_alignments
from workshop.fit_recognizer.phrases import MAX_COLUMNS, Phrases

QUICK_WIDTH, QUICK_BLOCKS = 128, 2
CAREFUL_WIDTH, CAREFUL_BLOCKS = 256, 4
FRAMES = 4096  # to a step; always as many, so that PyTorch keeps its kernels
WARM_UP = 60  # steps
QUICK_WEIGHT = 1.5  # of the quick stage's loss: every word that it is sure of saves time
TINY = 1e-300  # a probability that can still be divided by
LOG = logging.getLogger(__name__)


class Convolution(nn.Linear):
    """Three frames wide. Its weights are a plain matrix, as Muon wants them."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1) -> None:
        super().__init__(3 * inputs, outputs)
        nn.init.normal_(self.weight, std=gain * (2 / self.in_features) ** 0.5)
        nn.init.zeros_(self.bias)

    def forward(self, frames: Tensor) -> Tensor:
        return _Convolve.apply(frames, self.weight.bfloat16(), self.bias.bfloat16())  # type: ignore[no-any-return]


class _Convolve(torch.autograd.Function):
    """Convolution and ReLU. PyTorch's own backward pass takes twice as long on a CPU."""

    @staticmethod
    def forward(context: Any, frames: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        kernel = weight.view(len(weight), 3, -1)
        context.save_for_backward(frames, kernel, result := _convolved(frames, kernel, bias).relu_())
        return result

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        frames, kernel, result = context.saved_tensors
        slope = torch.ops.aten.threshold_backward(slope, result, 0)
        of_frames = _convolved(slope, kernel.flip(1).permute(2, 1, 0).contiguous()) if frames.requires_grad else None
        padded, across = functional.pad(frames, (0, 0, 1, 1)), slope.T.contiguous()
        return of_frames, torch.hstack([across @ padded[tap : tap + len(frames)] for tap in range(3)]), slope.sum(0)


def _convolved(frames: Tensor, kernel: Tensor, bias: Tensor | None = None) -> Tensor:
    image, kernel = frames[None, None].permute(0, 3, 1, 2), kernel[:, None].permute(0, 3, 1, 2)
    return functional.conv2d(image, kernel, bias, padding=(0, 1)).permute(0, 2, 3, 1).flatten(0, 2)


class Stage(nn.Module):
    def __init__(self, inputs: int, width: int, blocks: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            [Convolution(inputs, width), *(Convolution(width, width, 0.4) for _ in range(blocks))]
        )
        self.head = nn.Linear(width, len(SYMBOLS))

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        first, *blocks = self.layers
        frames = first(frames)
        for block in blocks:
            frames = frames + block(frames)
        return frames, self.head(frames)


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.quick = Stage(STRIDE * ROWS, QUICK_WIDTH, QUICK_BLOCKS)
        self.careful = Stage(QUICK_WIDTH, CAREFUL_WIDTH, CAREFUL_BLOCKS)

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        features, quick = self.quick(frames)
        return quick, self.careful(features)[1]

    def arrays(self) -> dict[str, Pixels]:
        """Each layer as one matrix whose last row is its bias."""
        layers = {name: layer for name, layer in self.named_modules() if isinstance(layer, nn.Linear)}
        return {
            name.replace(".layers", ""): torch.vstack([layer.weight.T, layer.bias]).detach().half().numpy()
            for name, layer in layers.items()
        }


@dataclass(frozen=True)
class Source:
    phrases: Phrases
    share: float  # of the phrases in a batch
    distorted: bool  # anew each time, since there are few of them


@dataclass(frozen=True)
class Batch:
    frames: Tensor  # (FRAMES, STRIDE * ROWS): the phrases end to end, as words stand in a strip
    edges: Ints  # the frame at which each phrase begins, and that at which the last ends
    symbols: list[Ints]

    def slope(self, logits: Tensor, least: float | Floats) -> tuple[Floats, Tensor]:
        """The probability of each phrase, and the gradient of the CTC loss of those that are likelier than `least`."""
        odds = logits.detach().float().softmax(1).numpy()
        chances = subtract_alignments(odds, self.edges, self.symbols, least)
        return chances, torch.from_numpy(odds).div_(sum(map(len, self.symbols))).bfloat16()


def batches(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Batch]:
    shares = np.array([source.share for source in sources])
    while True:
        strip, edges, symbols = np.zeros((FRAMES * STRIDE, ROWS), np.uint8), [0], []
        for choice, draw in zip(rng.choice(len(sources), 300, p=shares / shares.sum()), rng.random(300), strict=True):
            source = sources[choice]
            pixels, text = source.phrases[int(draw * len(source.phrases))]
            if source.distorted:
                pixels = _distorted(pixels, rng)
            start = edges[-1] * STRIDE + int(draw * 1e9) % STRIDE
            if start + len(pixels) > len(strip):
                break
            strip[start : start + len(pixels)] = pixels
            edges.append(-(-(start + len(pixels)) // STRIDE))
            symbols.append(text)
        frames = torch.from_numpy(strip.reshape(FRAMES, -1)).bfloat16() / 255
        yield Batch(frames, np.array(edges), symbols)


def _distorted(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """A little wider or narrower, taller or lower, bolder or lighter."""
    kept, stretch, scale, shift, slant, gain, level = rng.uniform(-1, 1, 7).tolist()
    if kept > 0.6:
        return pixels
    stretch, scale, slant = 1 + 0.14 * stretch, 1 + 0.07 * scale, 0.05 * slant
    matrix = np.array([[scale, 0, BASELINE * (1 - scale) + 0.6 * shift], [slant, stretch, -slant * BASELINE]])
    pixels = cv2.warpAffine(pixels, matrix, (ROWS, min(round(len(pixels) * stretch), 2 * MAX_COLUMNS)))
    gain = 1.5 + 0.5 * gain
    return cv2.addWeighted(pixels, gain, pixels, 0, (1 - gain) * (128 + 120 * level))


def train(
    model: Model, sources: Sequence[Source], steps: int, rate: float, seed: int, least: float = TINY
) -> Iterator[int]:
    """Take that many steps, yielding after each. The rate falls to nothing over the last two thirds.

    A phrase that the careful stage finds less likely than `least` is taken to be illegible or wrongly labelled.
    """
    matrices = [layer.weight for layer in model.modules() if isinstance(layer, Convolution)]
    others = [each for each in model.parameters() if all(each is not matrix for matrix in matrices)]
    optimizers = (
        torch.optim.Muon(matrices, rate, weight_decay=0.03, ns_steps=3, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=0.01, fused=True),
    )
    rights = []
    for step, batch in zip(range(steps), batches(sources, np.random.default_rng(seed)), strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            quick, careful = model(batch.frames)
        chances, careful_slope = batch.slope(careful, least)
        quick_chances, quick_slope = batch.slope(quick, np.where(chances > least, TINY, np.inf))
        torch.autograd.backward([quick, careful], [QUICK_WEIGHT * quick_slope, careful_slope])
        nn.utils.clip_grad_norm_(model.parameters(), 1, foreach=True)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate * min((step + 1) / WARM_UP, 1, 1.5 * (1 - step / steps))
            optimizer.step()
            optimizer.zero_grad()
        rights.append([quick_chances.mean(), chances.mean(), (chances <= least).mean()])
        if (step + 1) % 200 == 0:
            LOG.info(
                "step %d of %d: quick %.3f, careful %.3f, left out %.3f",
                step + 1,
                steps,
                *np.mean(rights[-200:], axis=0),
            )
        yield step
