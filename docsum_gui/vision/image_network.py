"""Networks that look at word images. Their first layer is nearly all their cost, and is run in whole numbers."""

from functools import cached_property

from docsum_gui.model.network import Network
from docsum_gui.model.words import Floats
from docsum_gui.vision.dense import Dense

MAX_INPUT = 16  # ink is at most 1, and the few logarithms beside it are small


class ImageNetwork(Network):
    """Equal to a `Network` of two layers or more but for rounding, and twice as fast."""

    def __call__(self, inputs: Floats) -> Floats:
        return Network(self.layers[1:])(self._first(inputs))

    @cached_property
    def _first(self) -> Dense:
        return Dense(*self.layers[0], MAX_INPUT)
