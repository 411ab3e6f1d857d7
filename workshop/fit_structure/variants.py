"""More examples from each one: as an excerpt, without its abstract, or as roughly as vision may see it."""

from dataclasses import replace

import numpy as np

from docsum_gui.core.arrays import ranges, shifted
from docsum_gui.core.cues import PROSE_WORDS, Cue, among
from docsum_gui.core.layout import Box, Graphic, Layout, Route
from docsum_gui.core.words import NO_TERM, Ending, Floats, Opening, Words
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
    kept, cut = np.ones(len(leaf), bool), rng.random()
    if rng.random() < 0.35:
        kept &= ~labels["abstract"]
    if cut < 0.12:
        kept &= leaf == rng.choice(body)
    elif cut < 0.2:
        kept &= leaf == body.min()
    elif cut < 0.3:
        kept &= leaf >= rng.choice(body)
    elif cut < 0.4:
        kept &= leaf <= rng.choice(body)
    example = example.take(np.flatnonzero(kept))
    tongue, lost = rng.random(), rng.choice([0.2, 0.3, 0.9])  # the second is the share of graphics that are not seen
    example = _unspaced(example) if tongue < 0.08 else example
    words = _foreign(example.layout.words, rng) if tongue < 0.3 else example.layout.words
    words = _roughened(_caseless(words) if tongue < 0.16 else words, rng)
    graphics = tuple(graphic for graphic in example.layout.graphics if rng.random() > lost)
    graphics += tuple(_blot(example.layout, leaf, rng) for leaf in range(leaf.max() + 1) if rng.random() < 0.3)
    route: Route = "text" if words.text else "image"
    return Example(replace(example.layout, route=route, words=words, graphics=graphics), example.labels)


def _blot(layout: Layout, leaf: int, rng: np.random.Generator) -> Graphic:
    """The box of a stain, a shadow or an irregular picture, which may take in any text."""
    corners = np.sort(rng.uniform(-0.3, 1.3, (2, 2)), axis=0).clip(0, 1)
    return Graphic(leaf, Box(*(corners * (layout.leaves[leaf].width, layout.leaves[leaf].height)).ravel()))


def _foreign(words: Words, rng: np.random.Generator) -> Words:
    """In another language, cues are spotted only by mistake. German gives its nouns a capital."""
    opening, dice = words.opening.copy(), rng.random(words.term.max() + 2)[words.term]
    nouns = (dice < rng.choice([0, 0.55])) & ~among(words.cue, PROSE_WORDS)
    opening[nouns, Opening.CAPITAL] += opening[nouns, Opening.LOWER]
    opening[nouns, Opening.LOWER] = 0
    mistaken = (dice > 0.96) * rng.choice(words.cue, words.term.max() + 2)[words.term]
    return replace(words, opening=opening, cue=np.where(words.cue == Cue.INITIAL, Cue.INITIAL, mistaken))


def _caseless(words: Words) -> Words:
    """In a script with no capitals, a word is said to have one if it follows a stop."""
    letter, opening = words.opening[:, : Opening.DIGIT].sum(axis=1), words.opening.copy()
    after_stop = shifted(words.ending[:, Ending.PERIOD], -1)
    opening[:, : Opening.DIGIT] = (letter * np.array([1 - after_stop, after_stop, 0 * after_stop])).T
    return replace(words, opening=opening, cue=np.zeros_like(words.cue), italic=0 * words.italic)


def _unspaced(example: Example) -> Example:
    """In Chinese and Japanese, each character is a row, an em wide."""
    words = example.layout.words
    counts = np.round((words.box[:, 2] - words.box[:, 0]) / (2 * words.size)).clip(1).astype(int)
    sources, place = np.repeat(np.arange(len(words)), counts), ranges(0 * counts, counts)
    example = example.take(sources)
    words, last = example.layout.words, place == counts[sources] - 1
    step = (words.box[:, 2] - words.box[:, 0] + words.size / 2) / counts[sources]
    words.box[:, 0] += place * step
    words.box[:, 2] = words.box[:, 0] + 0.9 * step
    words.core[:], words.ending[~last] = words.box[:, ::2], np.eye(len(Ending))[Ending.NONE]
    words.term[:] += place * (words.term != NO_TERM)
    return example


def _roughened(words: Words, rng: np.random.Generator) -> Words:
    spelled = words.text is not None and rng.random() < 0.35
    exact = spelled and rng.random() < 0.5  # or else from OCR
    roughness = rng.uniform(0.2, 1) / (3 if exact else 1)

    def noise(of_word: float, of_line: float, of_leaf: float = 0) -> Floats:
        spreads = ((of_word, np.arange(len(words))), (of_line, words.line), (of_leaf, words.leaf))
        return roughness * np.sum([rng.normal(0, spread, index.max() + 1)[index] for spread, index in spreads], axis=0)

    weight = 0 if (spelled and not exact) or rng.random() < 0.04 else rng.uniform(0.6, 1)  # OCR tells no bold or italic
    capitals = words.opening[:, Opening.CAPITALS] * rng.normal(0, 0.12)  # whose x-height is a guess
    words = replace(
        words,
        size=words.size * np.exp(capitals + noise(0.04, 0.025, rng.choice([0.02, 0.02, 0.06]))),
        bold=(weight * words.bold + noise(0.12, 0.08, 0.05)).clip(0, 1),
        italic=(weight * words.italic + noise(0.12, 0.04)).clip(0, 1),
        cue=np.where(rng.random(len(words)) < 0.4 * roughness, Cue.NONE, words.cue),
    )
    return misread(words, roughness / 4, rng) if spelled else misread(replace(words, text=None), roughness, rng)


def misread(words: Words, roughness: float, rng: np.random.Generator) -> Words:
    """Worn type turns periods into commas, and makes every "It" look like "it"."""
    opening, ending = words.opening.copy(), words.ending.copy()
    of_term = rng.random(words.term.max() + 2)[words.term]
    for chances, mistakes in ((opening, OPENING_MISTAKES), (ending, ENDING_MISTAKES)):
        for true, seen, rate in mistakes:
            dice = of_term if chances is opening and rng.random() < 0.5 else rng.random(len(words))
            moved = chances[:, true] * (dice < rate * roughness * rng.exponential()) * rng.beta(0.8, 0.6, len(words))
            chances[:, true] -= moved
            chances[:, seen] += moved
    if rng.random() < 0.1:  # a typewriter's periods may be so fat that most pass for letters
        lost = (ending[:, Ending.PERIOD] > 0.5) & (rng.random(len(words)) < rng.uniform(0.3, 0.9))
        ending[lost] = np.eye(len(Ending))[Ending.NONE]
    return replace(words, opening=opening, ending=ending)
