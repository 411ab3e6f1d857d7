"""Fits a Network to any loss by gradient descent. scikit-learn cannot: ours have several heads, or compare rows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from docsum_gui.core.network import Network, sigmoid, softmax
from docsum_gui.core.words import Floats, Ints

# The inputs of a batch, and what gives the loss's gradient from the network's outputs for them.
Batch = tuple[Floats, Callable[[Floats], Floats]]

RATE = 2e-3
DECAY = 0.1
DOUBT = 0.01  # the share of each label that is spread over the other answers, so that no answer is certain


def descend(sizes: Sequence[int], batches: Iterable[Batch], steps: int, centre: Floats, seed: int = 0) -> Network:
    """AdamW, with a rate that falls to nothing over `steps`. `centre` is the mean input, taken out while fitting."""
    rng = np.random.default_rng(seed)
    weights = [(rng.standard_normal(shape) * (2 / shape[0]) ** 0.5).astype(np.float32) for shape in pairwise(sizes)]
    biases = [np.zeros(size, np.float32) for size in sizes[1:]]
    parameters = [*weights, *biases]
    means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    for step, (inputs, gradient_of) in zip(range(1, steps + 1), batches, strict=False):
        values = [inputs - centre]
        for layer in range(len(weights) - 1):
            values.append(np.maximum(values[-1] @ weights[layer] + biases[layer], 0))
        error = gradient_of(values[-1] @ weights[-1] + biases[-1]).astype(np.float32) / len(inputs)
        gradients = [*parameters]
        for layer in reversed(range(len(weights))):
            gradients[layer], gradients[len(weights) + layer] = values[layer].T @ error, error.sum(axis=0)
            if layer:
                error = error @ weights[layer].T * (values[layer] > 0)
        rate = RATE * min(step / 200, 1.6 * (1 - step / steps) + 0.005, 1)
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            gradient += 1e-12  # keeps the moments of dead units from becoming subnormal, and slow
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-7) + DECAY * parameter)
    biases[0] -= centre @ weights[0]
    return Network(tuple(zip(weights, biases, strict=True)))


def choice_gradient(logits: Floats, right: Ints) -> Floats:
    """Of the cross-entropy of one choice among several."""
    gradient = softmax(logits) - DOUBT / logits.shape[1]
    gradient[np.arange(len(right)), right] -= 1 - DOUBT
    return gradient


def odds_gradient(logits: Floats, truth: Floats) -> Floats:
    """Of the cross-entropy of independent answers of yes or no."""
    return sigmoid(logits) - truth
