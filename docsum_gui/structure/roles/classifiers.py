"""The small classifiers of models/structure-*.onnx."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.runtime import shipped_network
from docsum_gui.core.words import Floats

CHUNK = 4096  # rows at a time, so that a long book needs no second copy of its features

Features = dict[str, NDArray[Any]]  # named columns of one length, each within a unit or two of zero


def classify(name: str, features: Features) -> Floats:
    """The probability of each class, as (n, classes). The network's file names the features that it takes."""
    network = shipped_network(f"structure-{name}")
    columns = [features[name] for name in network.metadata["inputs"].splitlines()]
    starts = range(0, max(len(columns[0]), 1), CHUNK)
    chunks = (np.array([column[start : start + CHUNK] for column in columns], np.float32) for start in starts)
    return np.concatenate([network(chunk)[0] for chunk in chunks])
