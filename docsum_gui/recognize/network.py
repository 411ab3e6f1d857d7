"""The recognizer's network, run by NumPy: a quick stage for every word, and a careful one for those in doubt."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np

from docsum_gui.model.words import Floats

STRIDE = 4  # columns of a strip to a frame; the narrowest letters are a little wider
BLOCK = 768  # frames at a time, so that a layer's input and output stay in the processor's cache


@dataclass(frozen=True)
class Stage:
    """Convolutions three frames wide, all but the first residual, and a linear head. The last row of each is bias."""

    layers: tuple[Floats, ...]
    head: Floats

    def __call__(self, frames: Floats) -> tuple[Floats, Floats]:
        """The features of each frame, and the probability of each symbol there."""
        count, reach = len(frames), len(self.layers)
        features = np.empty((count, self.head.shape[0] - 1), np.float32)
        odds = np.empty((count, self.head.shape[1]), np.float32)
        padded = np.pad(frames, ((reach, reach), (0, 0)))
        for start in range(0, count, BLOCK):
            values = _convolve(padded[start : start + BLOCK + 2 * reach].astype(np.float32, copy=False), self.layers[0])
            for layer in self.layers[1:]:
                change = _convolve(values, layer)
                values = np.add(change, values[1:-1], out=change)
            features[start : start + BLOCK] = values
            _softmax(values @ self.head[:-1], self.head[-1], odds[start : start + BLOCK])
        return features, odds


def _convolve(frames: Floats, layer: Floats) -> Floats:
    """With a ReLU, and two frames fewer. Every third window is one reshaped run of memory, so nothing is copied."""
    result = np.empty((len(frames) - 2, layer.shape[1]), np.float32)
    for phase in range(3):
        rows = result[phase::3]
        np.matmul(frames[phase : phase + 3 * len(rows)].reshape(len(rows), len(layer) - 1), layer[:-1], out=rows)
    result += layer[-1]
    return np.maximum(result, 0, out=result)


def _softmax(logits: Floats, bias: Floats, out: Floats) -> None:
    logits += bias
    np.exp(logits.clip(-40, 40, out=logits), out=logits)  # quicker than taking away each row's greatest
    np.multiply(logits, 1 / (logits @ np.ones(len(bias), np.float32))[:, None], out=out)


@dataclass(frozen=True)
class Recognizer:
    quick: Stage  # reads a strip's bytes
    careful: Stage  # reads the features of the quick stage
    calibration: Floats  # the weights that turn the evidence for a word into its confidence

    @classmethod
    def of(cls, arrays: Mapping[str, Floats]) -> Self:
        def stage(name: str) -> Stage:
            *layers, head = (arrays[key].astype(np.float32) for key in sorted(arrays) if key.startswith(name))
            return Stage(tuple(layers), head)

        recognizer = cls(stage("quick"), stage("careful"), arrays["calibration"])
        recognizer.quick.layers[0][:-1] /= 255
        return recognizer


@cache
def shipped_recognizer() -> Recognizer:
    with files("docsum_gui.models").joinpath("recognizer.npz").open("rb") as stream, np.load(stream) as arrays:
        return Recognizer.of(arrays)
