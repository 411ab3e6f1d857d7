"""The shape and the loss of each network."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.network import Network, sigmoid
from docsum_gui.core.words import Floats, Ints
from docsum_gui.vision.words.classes import unit
from docsum_gui.vision.words.ends import BOLD, TRIMS
from docsum_gui.vision.words.shapes import Spotter
from workshop.descent import Batch, choice_gradient, descend, odds_gradient
from workshop.fit_shapes.dataset import Examples

BATCH = 512
SIGNATURE = 64  # numbers
THRESHOLD, SHARPNESS = 0.8, 25  # the cosine at which two prints are as likely one word as two, and how fast that turns


def fit_space(examples: Examples) -> Network:
    return _fit(examples, (32, 16, 1), odds_gradient, 16_000)


def fit_end(examples: Examples, kinds: int) -> Network:
    def gradient(outputs: Floats, answers: Ints) -> Floats:
        kind = choice_gradient(outputs[:, :kinds], answers[:, 0])
        trim = choice_gradient(outputs[:, kinds:BOLD], answers[:, 1])
        return np.hstack([kind, 0.4 * trim, 0.3 * odds_gradient(outputs[:, BOLD:], answers[:, 2:])])

    return _fit(examples, (96, 64, kinds + TRIMS + 3), gradient, 24_000)


def fit_spotter(examples: Examples, group: Collection[Cue], hidden: tuple[int, ...], steps: int) -> Spotter:
    """Every word outside the group counts as no cue."""
    cues = (Cue.NONE, *sorted(group))
    output = np.array([cues.index(cue) if cue in group else 0 for cue in Cue])

    def gradient(outputs: Floats, answers: Ints) -> Floats:
        return choice_gradient(outputs, output[answers[:, 4]])

    return Spotter(_fit(examples, (*hidden, len(cues)), gradient, steps), cues)


def with_rarer_cues(spotter: Spotter, times: float) -> Spotter:
    """The spotter for pages on which its cues are so many times rarer than they were in its examples."""
    *hidden, (weights, biases) = spotter.network.layers
    biases = biases + np.float32(np.log(times)) * (np.array(spotter.cues) == Cue.NONE)
    return Spotter(Network((*hidden, (weights, biases))), spotter.cues)


def fit_signature(examples: Examples) -> Network:
    """Prints of a word are drawn together, and other words of the same document and about its width pushed apart."""
    rng = np.random.default_rng(0)
    document, spelling, font, width, _ = examples.answers.T
    order = np.lexsort((width, document))

    def batches() -> Iterator[Batch]:
        while True:
            start = rng.integers(len(order) - BATCH)
            rows = order[start : start + BATCH]
            same = spelling[rows, None] == spelling[rows]
            # Each word has the same say, however often it recurs. One word in two fonts may go either way.
            count = same.sum(axis=1)
            weight = np.where(same, 2 * (font[rows, None] == font[rows]) / count, 1 / np.sqrt(np.outer(count, count)))
            weight = (weight * (document[rows, None] == document[rows])).astype(np.float32)
            yield _inputs(examples, rows), lambda outputs, s=same, w=weight: _pairs_gradient(outputs, s, w)

    return descend((examples.inputs.shape[1], 128, SIGNATURE), batches(), 8000, _centre(examples))


def _pairs_gradient(outputs: Floats, same: Floats, weight: Floats) -> Floats:
    signatures = unit(outputs)
    pull = (weight * (sigmoid(SHARPNESS * (signatures @ signatures.T - THRESHOLD)) - same)) @ signatures
    along = np.einsum("ij,ij->i", pull, signatures)[:, None]
    return (pull - along * signatures) / np.linalg.norm(outputs, axis=1, keepdims=True)


def _fit(examples: Examples, sizes: tuple[int, ...], gradient: Callable[[Floats, Ints], Floats], steps: int) -> Network:
    rng = np.random.default_rng(0)

    def batches() -> Iterator[Batch]:
        while True:
            rows = rng.integers(len(examples.inputs), size=BATCH)
            yield _inputs(examples, rows), lambda outputs, rows=rows: gradient(outputs, examples.answers[rows])

    return descend((examples.inputs.shape[1], *sizes), batches(), steps, _centre(examples))


def _inputs(examples: Examples, rows: Ints) -> Floats:
    return examples.inputs[rows].astype(np.float32)


def _centre(examples: Examples) -> Floats:
    return examples.inputs[::50].mean(axis=0, dtype=np.float32)
