"""The recognizer's network, run by NumPy: a quick stage for every word, and a careful one for those in doubt."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np

from docsum_gui.core.words import Floats

STRIDE = 4  # columns of a strip to a frame; the narrowest letters are a little wider
BLOCK = 764  # frames at a time, so that a layer's input and output stay in the processor's cache
POINTS = (0, 1, -1, 2, -2, 0.5, -0.5)  # at which a tile is evaluated; these lose the least precision
TILE = len(POINTS) - 1  # frames


def _powers(count: int) -> Floats:
    """The matrix that evaluates a polynomial of that many coefficients at POINTS and at infinity."""
    return np.vstack([np.vander(POINTS, count, increasing=True), np.eye(count)[-1]])


_OF_TAPS, _OF_TILE, _TO_FRAMES = (
    np.ascontiguousarray(each, np.float32) for each in (_powers(3), np.linalg.inv(_powers(TILE + 2)).T, _powers(TILE).T)
)


class Convolution:
    """Three frames wide, with a ReLU. The matrix has a row for each input of each tap, and then the bias.

    It is Winograd's minimal filtering: a tile of six frames takes 8 matrix products in place of 18.
    """

    def __init__(self, matrix: Floats) -> None:
        self.bias = matrix[-1]
        self.kernel = (_OF_TAPS @ matrix[:-1].reshape(3, -1)).reshape(TILE + 2, -1, len(self.bias))

    def __call__(self, frames: Floats) -> Floats:
        """Whole tiles and a frame on either side give as many frames, of which those two are zero."""
        count, (row, column) = len(frames) // TILE, frames.strides
        tiles = np.ndarray((count, TILE + 2, frames.shape[1]), np.float32, frames, 0, (TILE * row, row, column))
        products = np.empty((count, TILE + 2, len(self.bias)), np.float32)
        np.matmul((_OF_TILE @ tiles).swapaxes(0, 1), self.kernel, out=products.swapaxes(0, 1))
        products[:, POINTS.index(1)] += self.bias  # which every frame of the tile gets once
        result = np.empty((len(frames), len(self.bias)), np.float32)
        np.matmul(_TO_FRAMES, products, out=result[1:-1].reshape(count, TILE, -1))
        result[0] = result[-1] = 0
        return np.maximum(result, 0, out=result)


class Stage:
    """Convolutions, all but the first residual, and a linear head whose last row is its bias."""

    def __init__(self, layers: Sequence[Floats], head: Floats) -> None:
        self.layers, self.head = [Convolution(layer) for layer in layers], head

    def __call__(self, frames: Floats) -> tuple[Floats, Floats]:
        """The features of each frame, and the probability of each symbol there."""
        count, reach = len(frames), len(self.layers)
        features = np.empty((count, self.head.shape[0] - 1), np.float32)
        odds = np.empty((count, self.head.shape[1]), np.float32)
        padded = np.zeros((count + 2 * reach + TILE, frames.shape[1]), frames.dtype)
        padded[reach : reach + count] = frames
        for start in range(0, count, BLOCK):
            size = min(BLOCK, count - start)
            tiles = math.ceil((size + 2 * reach - 2) / TILE)
            values = self.layers[0](padded[start : start + tiles * TILE + 2].astype(np.float32))
            for layer in self.layers[1:]:
                values += layer(values)
            features[start : start + size] = values = values[reach : reach + size]
            _softmax(values @ self.head[:-1], self.head[-1], odds[start : start + size])
        return features, odds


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
        def stage(name: str, unit: float) -> Stage:
            *layers, head = (arrays[key].astype(np.float32) for key in sorted(arrays) if key.startswith(name))
            layers[0][:-1] /= unit
            return Stage(layers, head)

        return cls(stage("quick", 255), stage("careful", 1), arrays["calibration"])


@cache
def shipped_recognizer() -> Recognizer:
    with files("docsum_gui.models").joinpath("recognizer.npz").open("rb") as stream, np.load(stream) as arrays:
        return Recognizer.of(arrays)
