"""The spellings of a document's leaves become its transcript."""

import re
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.layout import Layout
from docsum_gui.core.transcript import DOUBTFUL, Transcript
from docsum_gui.core.words import GAP, Bools, Floats, Ints
from docsum_gui.pages.numbering import name_pages
from docsum_gui.recognize.alphabet import UNKNOWN
from docsum_gui.recognize.context import Settled, WordLinks, settle
from docsum_gui.recognize.lexicon import SHORT
from docsum_gui.recognize.networks import SHIPPED
from docsum_gui.recognize.page import LeafSpelling

MOST_FOREIGN = 0.4  # share of a leaf's words that are unknown; with more, the rest only look like words
LEAST_LEGIBLE = 0.3  # the mean sureness of a leaf's words, by length; with less they are handwriting or the like
LEAST_ON_LINE = 0.08  # the same for a line, which is then a drawing's lettering, a stamp or a scrawl
GUESS = 0.5  # the sureness below which a spelling that is no known word is one
MOST_GUESSED = 0.7  # share of a line's letters
FEWEST_WORDS = 8  # on a leaf, to judge it by
FEWEST_ON_LINE = 3
NEEDLESS_MARKS = 0.018  # share of a document's words that may be marked though they are likely to be right
MOST_CAUTION = 25  # times the odds of a mistake
USUAL_FORM = 100  # words of one form, beyond which more say nothing
_KINDS = str.maketrans(ascii_lowercase + ascii_uppercase + digits, "a" * 26 + "A" * 26 + "9" * 10)
_KINDS |= {code: "A" if chr(code).isupper() else "a" for code in (*range(0x386, 0x482), *range(0x1F00, 0x1FFD))}
_REPEATS = re.compile("(?<=a)a+|(?<=A)A+|(?<=9)9+")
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
    text = settled.text
    length, unknown = np.array([(len(word), UNKNOWN in word) for word in text]).T * ~words.covered
    sure, confidence = settled.seen * (1 - unknown), _confidence(settled, words, length > 0)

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
    # On a line that is mostly guesses at what are no words, as one upside down is, only long known words stand.
    guessed = np.bincount(words.line, length * (sure < GUESS) * np.maximum(1 - settled.known, unknown))
    is_nonsense = (count >= FEWEST_ON_LINE) & (guessed > MOST_GUESSED * np.bincount(words.line, length))
    blank |= is_nonsense[words.line] & ((settled.known == 0) | (length <= SHORT))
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


def evidence(settled: Settled, words: WordLinks) -> dict[str, Floats | Bools]:
    """What a word's confidence is a logistic function of."""
    places: dict[str, int] = {}
    word = np.array([places.setdefault(spelling, len(places)) for spelling in settled.text])
    # A form is what a word has in common with others like it: "Okonkwo," is "Aa,", and "1887–92" is "9–9".
    forms, form = np.unique(_REPEATS.sub("", "\n".join(places).translate(_KINDS)).split("\n"), return_inverse=True)
    form, length = form[word], np.fromiter(map(len, places), int)[word]
    has_digits, is_plain, is_unknown = np.array([("9" in x, x.isascii(), UNKNOWN in x) for x in forms.tolist()])[form].T
    chance, seen = settled.chance.clip(1e-3, 0.999), settled.seen.clip(1e-3, 0.999)
    on_line = np.bincount(words.line)[words.line]
    return {
        "log odds": np.log(chance / (1 - chance)),
        "log odds before context": np.log(seen / (1 - seen)),
        "known": settled.known,
        "repeated": np.bincount(word)[word] > 1,
        "usual form": np.log(np.bincount(form)[form].clip(max=USUAL_FORM)),
        "agreement": settled.agreement,
        "line": np.bincount(words.line, chance * ~is_unknown)[words.line] / on_line,
        "short line": 1 / on_line,
        "digits": has_digits,
        "plain": is_plain,
        "short": 1 / length.clip(1),
        "split": np.append(length[1:] == 0, False),
        "no class": words.term < 0,
        "constant": np.ones(len(chance)),
    }


def _confidence(settled: Settled, words: WordLinks, are_spelled: Bools) -> Floats:
    """Clean print has so few doubts that it can afford more caution, which its rare mistakes need."""
    columns = evidence(settled, words)
    log_odds = np.sum([weight * columns[name] for name, weight in SHIPPED.confidence_weights().items()], axis=0)
    rising = np.sort(log_odds[are_spelled])
    last_marked = rising[sigmoid(rising).cumsum() < NEEDLESS_MARKS * len(rising)].max(initial=-np.inf)
    return sigmoid(log_odds - np.clip(last_marked - np.log(DOUBTFUL / (1 - DOUBTFUL)), 0, np.log(MOST_CAUTION)))
