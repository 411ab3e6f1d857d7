"""The small classifiers of models/structure-*.json."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.network import Network, softmax
from docsum_gui.core.words import Floats

CHUNK = 4096  # rows at a time, so that a long book needs no second copy of its features

Features = dict[str, NDArray[Any]]  # named columns of one length, each within a unit or two of zero


@dataclass(frozen=True)
class Classifier:
    inputs: tuple[str, ...]
    network: Network

    def __call__(self, features: Features) -> Floats:
        """The probability of each class, as (n, classes)."""
        columns = [features[name] for name in self.inputs]
        starts = range(0, max(len(columns[0]), 1), CHUNK)
        chunks = (np.array([column[start : start + CHUNK] for column in columns], np.float32).T for start in starts)
        return np.concatenate([softmax(self.network(chunk)) for chunk in chunks])


@cache
def classifier(name: str) -> Classifier:
    stored = json.loads(files("docsum_gui.models").joinpath(f"structure-{name}.json").read_bytes())
    return Classifier(tuple(stored["inputs"]), Network.from_json(stored["layers"]))


def prefixed(prefix: str, features: Features) -> Features:
    return {f"{prefix} {name}": column for name, column in features.items()}
