"""More examples from each one: as an excerpt, without its abstract, or as roughly as vision may see it."""

from dataclasses import replace

import numpy as np

from docsum_gui.words import Cue, Floats
from workshop.fit_structure.labels import Example


def varied(example: Example, rng: np.random.Generator) -> Example:
    leaf, labels = example.layout.words.leaf, example.labels
    body = leaf[labels["sentence"] >= 0]
    kept = np.ones(len(leaf), bool)
    if rng.random() < 0.35:
        kept &= ~labels["abstract"]
    if np.ptp(body) > 1 and rng.random() < 0.2:
        kept &= leaf > body.min()
    if np.ptp(body) > 1 and rng.random() < 0.2:
        kept &= leaf < rng.integers(body.min() + 1, body.max()) + 1
    return _roughened(example.take(np.flatnonzero(kept)), rng)


def _roughened(example: Example, rng: np.random.Generator) -> Example:
    layout, words = example.layout, example.layout.words
    count, lines, roughness = len(words), words.line.max() + 1, rng.uniform(0.2, 1)
    spelled = words.text is not None and rng.random() < 0.25
    if words.text is None or spelled:
        roughness /= 3

    def noise(of_word: float, of_line: float) -> Floats:
        return roughness * (rng.normal(0, of_word, count) + rng.normal(0, of_line, lines)[words.line])

    def doubted(chances: Floats) -> Floats:
        doubt = (rng.random(count) < 0.1 * roughness) * rng.random(count) ** 2
        guess = chances[rng.integers(count, size=count)]
        return chances if spelled else chances + doubt[:, None] * (guess - chances)

    missed = 1 if rng.random() < 0.12 else 0.4 * roughness  # all of them in another language
    weight = 0 if rng.random() < 0.1 else rng.uniform(0.6, 1)  # an OCR layer tells no bold or italic
    words = replace(
        words,
        size=words.size * np.exp(noise(0.04, 0.025) + roughness * rng.normal(0, 0.02, len(layout.leaves))[words.leaf]),
        bold=(weight * words.bold + noise(0.12, 0.08)).clip(0, 1),
        italic=(weight * words.italic + noise(0.12, 0.04)).clip(0, 1),
        opening=doubted(words.opening),
        ending=doubted(words.ending),
        cue=np.where(rng.random(count) < missed, Cue.NONE, words.cue),
        text=words.text if spelled else None,
    )
    graphics = tuple(graphic for graphic in layout.graphics if rng.random() > 0.3)
    return Example(replace(layout, words=words, graphics=graphics), example.labels)
