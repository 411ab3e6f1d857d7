"""More examples from each one: as an excerpt, without its abstract, or as roughly as vision may see it."""

from dataclasses import replace

import numpy as np

from docsum_gui.words import Cue, Ending, Floats, Opening, Words
from workshop.fit_structure.labels import Example

# What is true, what is seen, and how often on a rough page.
OPENING_MISTAKES = (
    (Opening.CAPITAL, Opening.LOWER, 0.1),
    (Opening.CAPITAL, Opening.DIGIT, 0.03),
    (Opening.CAPITAL, Opening.CAPITALS, 0.03),
    (Opening.CAPITAL, Opening.BRACKET, 0.02),
    (Opening.CAPITALS, Opening.CAPITAL, 0.1),
    (Opening.LOWER, Opening.CAPITAL, 0.015),
    (Opening.DIGIT, Opening.CAPITAL, 0.05),
)
ENDING_MISTAKES = (
    (Ending.PERIOD, Ending.COMMA, 0.08),
    (Ending.PERIOD, Ending.NONE, 0.05),
    (Ending.COMMA, Ending.PERIOD, 0.08),
    (Ending.NONE, Ending.PERIOD, 0.003),
)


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
    if spelled:
        roughness /= 3

    def noise(of_word: float, of_line: float) -> Floats:
        return roughness * (rng.normal(0, of_word, count) + rng.normal(0, of_line, lines)[words.line])

    missed = 1 if rng.random() < 0.12 else 0.4 * roughness  # all of them in another language
    weight = 0 if rng.random() < 0.1 else rng.uniform(0.6, 1)  # an OCR layer tells no bold or italic
    words = replace(
        words,
        size=words.size * np.exp(noise(0.04, 0.025) + roughness * rng.normal(0, 0.02, len(layout.leaves))[words.leaf]),
        bold=(weight * words.bold + noise(0.12, 0.08)).clip(0, 1),
        italic=(weight * words.italic + noise(0.12, 0.04)).clip(0, 1),
        cue=np.where(rng.random(count) < missed, Cue.NONE, words.cue),
        text=words.text if spelled else None,
    )
    graphics = tuple(graphic for graphic in layout.graphics if rng.random() > 0.3)
    return Example(
        replace(layout, words=words if spelled else _misread(words, roughness, rng), graphics=graphics), example.labels
    )


def _misread(words: Words, roughness: float, rng: np.random.Generator) -> Words:
    """Worn type turns periods into commas, and makes every "It" look like "it"."""
    opening, ending = words.opening.copy(), words.ending.copy()
    of_term = rng.random(words.term.max() + 2)[words.term]
    for chances, mistakes in ((opening, OPENING_MISTAKES), (ending, ENDING_MISTAKES)):
        for true, seen, rate in mistakes:
            dice = of_term if chances is opening and rng.random() < 0.5 else rng.random(len(words))
            moved = chances[:, true] * (dice < rate * roughness * rng.exponential()) * rng.beta(0.8, 0.6, len(words))
            chances[:, true] -= moved
            chances[:, seen] += moved
    return replace(words, opening=opening, ending=ending)
