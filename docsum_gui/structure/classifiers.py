"""The small classifiers of models/structure-*.json."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from docsum_gui.network import Network, softmax
from docsum_gui.words import Floats

Features = dict[str, Floats]  # named columns of one length, each within a unit or two of zero


@dataclass(frozen=True)
class Classifier:
    inputs: tuple[str, ...]
    network: Network

    def __call__(self, features: Features) -> Floats:
        """(n, classes) probabilities."""
        return softmax(self.network(np.array([features[name] for name in self.inputs], np.float32).T))


@cache
def classifier(name: str) -> Classifier:
    stored = json.loads(files("docsum_gui.models").joinpath(f"structure-{name}.json").read_bytes())
    return Classifier(tuple(stored["inputs"]), Network.from_json(stored["layers"]))


def prefixed(prefix: str, features: Features) -> Features:
    return {f"{prefix} {name}": column for name, column in features.items()}
