"""The recognizer's network in PyTorch, and its stages as ONNX files."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.networks import STRIDE
from docsum_gui.vision.lines.strip import ROWS
from workshop.networks import save

QUICK_WIDTH, CAREFUL_WIDTH = 128, 256  # channels
# The frames between the taps of each residual layer. The wide one lets a letter be judged by the rest of its word.
QUICK_DILATIONS, CAREFUL_DILATIONS = (1, 1, 2), (1, 1, 1, 1, 3)
FRESH_GAIN = 0.1  # of a new layer's weights, so that it leaves what was learned nearly as it is


class Stage(nn.Module):
    """Convolutions three frames wide, all but the first residual, and a linear head."""

    def __init__(self, inputs: int, width: int, dilations: Sequence[int], symbols: int) -> None:
        super().__init__()
        shapes = [(inputs, 1), *((width, dilation) for dilation in dilations)]
        self.layers = nn.ModuleList(
            nn.Conv2d(channels, width, (1, 3), padding=(0, step), dilation=(1, step)) for channels, step in shapes
        )
        self.head = nn.Linear(width, symbols)

    def forward(self, values: Tensor) -> Tensor:
        first, *others = self.layers
        values = first(values).relu_()
        for layer in others:
            values = values + layer(values).relu_()
        return values


def as_image(frames: Tensor) -> Tensor:
    """(frames, channels) as convolutions take it, with nothing moved in memory."""
    return frames[None, None].permute(0, 3, 1, 2)


def as_frames(image: Tensor) -> Tensor:
    return image.permute(0, 2, 3, 1).squeeze(0).squeeze(0)


class Recognizer(nn.Module):
    """A quick stage, and a careful one that reads the quick one's features."""

    def __init__(self, symbols: int, start: dict[str, Tensor]) -> None:
        """`start` holds any weights to go on from. It may lack the last layers and the last symbols."""
        super().__init__()
        self.quick = Stage(STRIDE * ROWS, QUICK_WIDTH, QUICK_DILATIONS, symbols)
        self.careful = Stage(QUICK_WIDTH, CAREFUL_WIDTH, CAREFUL_DILATIONS, symbols)
        for name, weights in self.state_dict().items() if start else ():
            weights.mul_(FRESH_GAIN)
            if name in start:
                weights += start[name].mean(0)  # a new symbol begins as the average one, which is unlikely anywhere
                weights[: len(start[name])] = start[name]
        self.to(memory_format=torch.channels_last)


class _Probabilities(nn.Module):
    """From frames of a strip's bytes, through those stages, to the probability of each symbol."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        super().__init__()
        self.stages, self.head = nn.Sequential(*stages), stages[-1].head

    def forward(self, frames: Tensor) -> Tensor:
        return self.head(as_frames(self.stages(as_image(frames.float() * (1 / 255))))).softmax(1)


def saved_weights(*paths: Path) -> dict[str, Tensor]:
    """What `save_stages` wrote in those files, under a `Recognizer`'s names and rounded as it is there."""
    weights = {}
    for graph in (onnx.load(path).graph for path in paths):
        stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
        for _, scale, _, kernel, scales, *_, bias in (node.input for node in graph.node if "Conv" in node.op_type):
            weights[kernel] = stored[kernel] * stored[scales][:, None, None, None]
            weights[bias] = stored[bias] * stored[scales] * stored[scale]
        head = next(name.removesuffix(".bias") for name in stored if name.endswith("head.bias"))
        matrix = stored[f"{head}.weight_Transposed_quantized"] * stored[f"{head}.weight_Transposed_scale"]
        weights |= {f"{head}.weight": matrix.T, f"{head}.bias": stored[f"{head}.bias"]}
    return {
        name.replace("stages.0", "quick").replace("stages.1", "careful").removesuffix("_quantized"): values
        for name, values in weights.items()
    }


def save_stages(stages: Sequence[Stage], path: Path, samples: Sequence[Pixels]) -> None:
    """Write them as one network of 8 bits, whose ranges are those that the samples of frames reach."""
    save(_Probabilities(stages), path, [torch.from_numpy(samples[0])], eight_bits=True, samples=[[x] for x in samples])
