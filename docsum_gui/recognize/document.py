"""The spellings of a document's leaves become its transcript."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.core.layout import Layout
from docsum_gui.core.network import sigmoid
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, Bools, Floats, Ints
from docsum_gui.pages.numbering import name_pages
from docsum_gui.recognize.alphabet import UNKNOWN
from docsum_gui.recognize.context import Settled, WordLinks, settle
from docsum_gui.recognize.networks import SHIPPED
from docsum_gui.recognize.page import LeafSpelling

MOST_FOREIGN = 0.3  # of a leaf's letters; with more, those that look Latin are not
LEAST_LEGIBLE = 0.3  # the mean sureness of a leaf's words, by length; with less they are handwriting or the like
FEWEST_LETTERS = 40  # on a leaf, to judge its script by
OTHER_SCRIPT = (
    "The script{} cannot be spelled: docsum reads Latin letters only. Tesseract can read others, given their language."
)
ILLEGIBLE = (
    "The words{} cannot be spelled: the scan is too coarse or too worn, or they are not in printed Latin letters."
)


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
    confidence = sigmoid(sum(weight * columns[name] for name, weight in SHIPPED.confidence_weights().items()))
    sureness = np.concatenate([leaf.sureness for leaf in leaves])
    letters, foreign = np.array([(len(word), word.count(UNKNOWN)) for word in text]).T * ~words.covered
    total, of_foreign, of_sure = (np.bincount(words.leaf, each) for each in (letters, foreign, letters * sureness))
    other_script = (total >= FEWEST_LETTERS) & (of_foreign > MOST_FOREIGN * total)
    if of_foreign.sum() > MOST_FOREIGN * total.sum():  # then a leaf of few words is no different
        other_script |= of_foreign > 0
    illegible = (total >= FEWEST_LETTERS) & (of_sure < LEAST_LEGIBLE * total) & ~other_script
    blank: Bools = (foreign > 0) | (other_script | illegible)[words.leaf]
    for row in np.flatnonzero(blank).tolist():
        text[row] = ""
    for row in np.flatnonzero(words.covered).tolist():
        text[row] = GAP
    confidence = np.where(words.covered, 1, np.where(blank, 0, np.where(letters > 0, confidence, settled.chance)))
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
        "no class": (words.term < 0).astype(float),
        "constant": np.ones(len(chance)),
    }
