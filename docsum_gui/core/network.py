"""The small dense networks in models/, run by NumPy."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from docsum_gui.core.words import Floats

LEVELS = 127  # weights are stored as whole multiples of a step: short to read and quick to parse


@dataclass(frozen=True)
class Network:
    """Dense layers with a ReLU between them. A single layer is a linear map."""

    layers: tuple[tuple[Floats, Floats], ...]  # weights (inputs, outputs) and biases

    def __call__(self, inputs: Floats) -> Floats:
        values = inputs
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self.layers[-1]
        return values @ weights + biases

    def to_json(self) -> list[dict[str, Any]]:
        """A line of text for each unit: its weights, as multiples of its step."""
        layers = []
        for weights, biases in self.layers:
            steps = np.maximum(np.abs(weights).max(axis=0), 1e-9) / LEVELS
            units = [" ".join(map(str, unit)) for unit in np.rint(weights / steps).astype(int).T.tolist()]
            layers.append({"steps": _rounded(steps), "biases": _rounded(biases), "units": units})
        return layers

    @classmethod
    def from_json(cls, layers: list[dict[str, Any]]) -> Self:
        def weights(layer: dict[str, Any]) -> Floats:
            multiples = np.loadtxt(layer["units"], np.int8, ndmin=2).T
            return np.ascontiguousarray(multiples * np.array(layer["steps"], np.float32))

        return cls(tuple((weights(layer), np.array(layer["biases"], np.float32)) for layer in layers))


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.5g}") for value in values]
