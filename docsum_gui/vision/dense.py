"""A network's layer in 16-bit whole numbers, of which AVX2 multiplies twice as many at a time as of floats."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docsum_gui import native
from docsum_gui.model.network import LEVELS
from docsum_gui.model.words import Floats, Ints

STEPS = 16 * LEVELS  # to a unit's greatest weight, so that the weights of a stored `Network` stay exact
UNITS = 16  # the kernel takes so many at a time


@dataclass(frozen=True)
class Dense:
    """A layer with its ReLU. Without AVX2 its twin runs, in floats, and differs only by rounding."""

    weights: Floats  # (inputs, units)
    biases: Floats
    limit: float  # inputs lie within so much of 0

    def __call__(self, rows: Floats) -> Floats:
        """If it has more inputs than a row, it is a convolution over each few rows that follow each other."""
        (width, units), rows = self.weights.shape, np.ascontiguousarray(rows, np.float32)
        if rows.ndim != 2 or width % rows.shape[1] or self.biases.shape != (units,):
            raise ValueError(f"the layer takes rows whose width divides {width}")
        window = width // rows.shape[1]
        outputs = np.empty((max(len(rows) - window + 1, 0), units), np.float32)
        if native.compiled and units % UNITS == 0:
            inputs, spare = (rows, len(outputs), rows.shape[1], width), np.empty(4 * width + 4, np.int32)
            if native.call("dense_layer", *inputs, 2**15 / self.limit, *self._packed, units, spare, outputs):
                return outputs
        for phase in range(window):  # every few windows are one reshaped run of memory, so nothing is copied
            some = outputs[phase::window]
            np.matmul(rows[phase : phase + window * len(some)].reshape(len(some), width), self.weights, out=some)
        outputs += self.biases
        return np.maximum(outputs, 0, out=outputs)

    @cached_property
    def _packed(self) -> tuple[Ints, Floats, Floats]:
        """The weights in steps and in the kernel's order, the factor of each unit's sum, and the biases."""
        steps = np.maximum(np.abs(self.weights).max(axis=0), 1e-9) / STEPS
        whole = np.pad(np.rint(self.weights / steps).astype(np.int16), ((0, len(self.weights) % 2), (0, 0)))
        tiles = whole.reshape(len(whole) // 2, 2, -1, UNITS).transpose(2, 0, 3, 1)
        return tiles.copy(), (steps * self.limit / 2**15).astype(np.float32), self.biases.astype(np.float32)
