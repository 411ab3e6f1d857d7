"""The networks that judge shapes. `python -m workshop.fit_shapes` rebuilds them."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.network import Network, softmax
from docsum_gui.core.words import Ending, Floats, Opening
from docsum_gui.vision.words.image_network import ImageNetwork

FORMAT = 2
NETWORKS = ("space", "head", "tail", "signature")
SPOTTERS = ("general_cues", "genre_cues")
END_LABELS = {"head": [opening.name for opening in Opening], "tail": [ending.name for ending in Ending]}


@dataclass(frozen=True)
class Spotter:
    """A network that tells some cue words from all other words."""

    network: Network
    cues: tuple[Cue, ...]  # what its outputs stand for, NONE among them

    def __call__(self, canvases: Floats) -> Floats:
        """The probability of each Cue, a row to a word image."""
        chances = np.zeros((len(canvases), len(Cue)), np.float32)
        chances[:, self.cues] = softmax(self.network(canvases))
        return chances


@dataclass(frozen=True)
class Shapes:
    space: Network  # is a gap a space?
    head: Network  # how does a word begin?
    tail: Network  # how does it end?
    signature: Network  # a few numbers that are alike for images of one word
    general_cues: Spotter
    genre_cues: Spotter

    def cue_chances(self, canvases: Floats) -> Floats:
        """The probability of each Cue. The genre cues share what the general ones leave."""
        chances = self.general_cues(canvases)
        left = chances[:, [Cue.NONE]]
        chances[:, Cue.NONE] = 0
        return chances + left * self.genre_cues(canvases)

    def to_json(self) -> dict[str, Any]:
        labels = END_LABELS | {name: [cue.name for cue in getattr(self, name).cues] for name in SPOTTERS}
        networks = {name: getattr(self, name) for name in NETWORKS} | {n: getattr(self, n).network for n in SPOTTERS}
        return {"format": FORMAT, "labels": labels} | {name: network.to_json() for name, network in networks.items()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Raises ValueError if the networks were fitted to other labels than the code has. Cues go by name."""
        labels = stored["labels"]
        spotted = {cue for name in SPOTTERS for cue in labels[name]}
        if spotted != set(Cue.__members__) or any(labels[name] != END_LABELS[name] for name in END_LABELS):
            raise ValueError("shapes.json was fitted to other labels than Cue, Opening and Ending have: rebuild it")
        space, head, tail, signature = (ImageNetwork.from_json(stored[name]) for name in NETWORKS)
        spotters = (Spotter(ImageNetwork.from_json(stored[n]), tuple(Cue[cue] for cue in labels[n])) for n in SPOTTERS)
        return cls(space, head, tail, signature, *spotters)


@cache
def shipped_shapes() -> Shapes:
    return Shapes.from_json(json.loads(files("docsum_gui.models").joinpath("shapes.json").read_bytes()))
