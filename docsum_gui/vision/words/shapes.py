"""The networks that judge shapes. `python -m workshop.fit_shapes` rebuilds them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.runtime import Network, shipped_network
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels


class Shapes(NamedTuple):
    """Each takes a row of ink in 7 bits and a row of measures, for every gap or word."""

    space: Network  # is a gap a space?
    head: Network  # how does a word begin?
    tail: Network  # how does it end?
    signature: Network  # a unit vector that is alike for images of one word
    cues: Network  # which cue word may it be?

    def likeliest_cues(self, canvases: Pixels, lengths: Floats) -> tuple[Ints, Floats]:
        """For each word image, the likeliest Cue other than NONE, and its chance."""
        label, chance = self.cues(canvases, lengths)
        return _cues_named(self.cues.metadata["labels"])[label], chance


@cache
def _cues_named(names: str) -> Ints:
    return np.array([Cue[name] for name in names.split()], np.int16)


def shipped_shapes() -> Shapes:
    return Shapes(*(shipped_network(f"shapes-{name}") for name in Shapes._fields))
