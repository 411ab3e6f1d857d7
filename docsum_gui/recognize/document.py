"""The spellings of a document's leaves become its transcript."""

import re
from collections.abc import Sequence

import numpy as np

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.layout import Layout
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, Floats, Ints
from docsum_gui.pages.numbering import name_pages
from docsum_gui.recognize.alphabet import UNKNOWN
from docsum_gui.recognize.context import Settled, WordLinks, settle
from docsum_gui.recognize.networks import SHIPPED
from docsum_gui.recognize.page import LeafSpelling

MOST_FOREIGN = 0.4  # share of a leaf's words that are unknown; with more, the rest only look like words
LEAST_LEGIBLE = 0.3  # the mean sureness of a leaf's words, by length; with less they are handwriting or the like
LEAST_ON_LINE = 0.08  # the same for a line, which is then a drawing's lettering, a stamp or a scrawl
FEWEST_WORDS = 8  # on a leaf, to judge it by
FEWEST_ON_LINE = 3
_DIGIT = re.compile(r"\d")
OTHER_SCRIPT = (
    "The script{} cannot be spelled: docsum reads Latin, Cyrillic and Greek letters. Tesseract can read others, given"
    " their language."
)
ILLEGIBLE = "The words{} cannot be spelled: the scan is too coarse or too worn, or they are not in print."


def transcribe(layout: Layout, leaves: Sequence[LeafSpelling]) -> Transcript:
    """`leaves` hold the layout's words, in order."""
    text, confidence, unread = spell_words(WordLinks.of(layout.words), leaves)
    warnings = tuple(
        message.format(f" on {name_pages({layout.leaves[leaf].page for leaf in its_leaves.tolist()})}")
        for message, its_leaves in unread.items()
    )
    return Transcript(text, confidence, "recognizer", warnings)


def spell_words(words: WordLinks, leaves: Sequence[LeafSpelling]) -> tuple[list[str], Floats, dict[str, Ints]]:
    """Each word's text and confidence, and the leaves that cannot be spelled, under the message that says why."""
    if not len(words.leaf):
        return [], np.empty(0, np.float32), {}
    settled = settle_leaves(words, leaves)
    text, columns = settled.text, evidence(settled, words)
    confidence = sigmoid(np.sum([weight * columns[name] for name, weight in SHIPPED.confidence_weights().items()], 0))
    length, unknown = np.array([(len(word), UNKNOWN in word) for word in text]).T * ~words.covered
    sure = np.concatenate([leaf.sureness for leaf in leaves]) * (1 - unknown)

    def judged(group: Ints) -> tuple[Ints, Floats, Floats]:
        """For each group: how many words it has, the share of unknown ones, and its mean sureness."""
        count, of_unknown, letters, of_sure = (
            np.bincount(group, x) for x in (length > 0, unknown, length, length * sure)
        )
        return count, of_unknown / count.clip(1), of_sure / letters.clip(1)

    count, foreign, legible = judged(words.leaf)
    is_all_foreign = unknown.sum() > MOST_FOREIGN * count.sum() >= MOST_FOREIGN * FEWEST_WORDS
    other_script = foreign > 0 if is_all_foreign else (count >= FEWEST_WORDS) & (foreign > MOST_FOREIGN)
    illegible = (count >= FEWEST_WORDS) & (legible < LEAST_LEGIBLE) & ~other_script
    count, _, legible = judged(words.line)
    blank = (other_script | illegible)[words.leaf] | ((count >= FEWEST_ON_LINE) & (legible < LEAST_ON_LINE))[words.line]
    # An unknown word among known ones, such as one that is struck out, must not vanish from its sentence.
    gap = words.covered | ((unknown > 0) & (legible[words.line] > LEAST_LEGIBLE) & ~blank)
    blank |= unknown > 0
    for row in np.flatnonzero(blank | gap).tolist():
        text[row] = GAP if gap[row] else ""
    confidence = np.where(words.covered, 1, np.where(blank, 0, np.where(length > 0, confidence, settled.chance)))
    unread = {OTHER_SCRIPT: np.flatnonzero(other_script), ILLEGIBLE: np.flatnonzero(illegible)}
    return text, confidence.astype(np.float32), {message: found for message, found in unread.items() if len(found)}


def settle_leaves(words: WordLinks, leaves: Sequence[LeafSpelling]) -> Settled:
    starts = np.cumsum([0, *(len(leaf.text) for leaf in leaves)]).tolist()
    candidates = {
        start + row: found
        for start, leaf in zip(starts, leaves, strict=False)
        for row, found in leaf.candidates.items()
    }
    shared: dict[str, str] = {}  # one string for all the prints of a word, since a book has a million
    text = [shared.setdefault(word, word) for leaf in leaves for word in leaf.text]
    return settle(text, np.concatenate([leaf.sureness for leaf in leaves]), candidates, words)


def evidence(settled: Settled, words: WordLinks) -> dict[str, Floats]:
    """What a word's confidence is a logistic function of."""
    chance = settled.chance.clip(1e-3, 0.999)
    return {
        "log odds": np.log(chance / (1 - chance)),
        "log chance": np.log(chance),
        "known": settled.known,
        "agreement": settled.agreement,
        "line": (np.bincount(words.line, chance) / np.bincount(words.line).clip(1))[words.line],
        "digits": np.array([_DIGIT.search(word) is not None for word in settled.text], float),
        "short": 1 / np.fromiter(map(len, settled.text), float, len(chance)).clip(1),
        "no class": (words.term < 0).astype(float),
        "constant": np.ones(len(chance)),
    }
