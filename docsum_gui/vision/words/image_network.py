"""Networks that look at word images. Their first layer is nearly all their cost, and is run in whole numbers."""

from functools import cached_property

import numpy as np

from docsum_gui import native
from docsum_gui.core.network import LEVELS, Network
from docsum_gui.core.words import Floats, Ints

SCALE = 2040.0  # steps to an input of 1: eight to a grey level, and 16 bits then reach to 16
UNITS = 16  # the kernel takes so many at a time


class ImageNetwork(Network):
    """With AVX2, twice as fast as its twin `Network` and equal to it but for rounding. Elsewhere it is its twin."""

    def __call__(self, inputs: Floats) -> Floats:
        (weights, biases), *rest = self.layers
        width, units = weights.shape
        if inputs.shape[1:] != (width,):
            raise ValueError(f"the network takes rows with a width of {width}")
        if native.compiled and rest and units % UNITS == 0:
            rows, hidden = np.ascontiguousarray(inputs, np.float32), np.empty((len(inputs), units), np.float32)
            layer = *self._whole_weights, np.ascontiguousarray(biases, np.float32), units
            if native.call("dense_layer", rows, *rows.shape, SCALE, *layer, np.empty(4 * width + 4, np.int32), hidden):
                return Network(tuple(rest))(hidden)
        return super().__call__(inputs)

    @cached_property
    def _whole_weights(self) -> tuple[Ints, Floats]:
        """The multiples of each unit's step that the file holds, in the kernel's order, and the steps."""
        weights = self.layers[0][0]
        steps = np.maximum(np.abs(weights).max(axis=0), 1e-9) / LEVELS
        whole = np.pad(np.rint(weights / steps).astype(np.int16), ((0, len(weights) % 2), (0, 0)))
        tiles = whole.reshape(len(whole) // 2, 2, -1, UNITS).transpose(2, 0, 3, 1)
        return np.ascontiguousarray(tiles), (steps / SCALE).astype(np.float32)
