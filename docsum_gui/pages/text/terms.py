"""Spelled words become the columns of `Words` that vision finds by shape."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from Stemmer import Stemmer

from docsum_gui.core.quoting.writing import OPTIONAL
from docsum_gui.core.scripts import CASED
from docsum_gui.core.words import HYPHENS, NO_TERM, STRUCK, Bools, Ending, Floats, Ints, Opening, Words
from docsum_gui.pages.text.word_forms import word_form

# Hyphens are dropped because one at a line's end may or may not belong to the word.
PLAIN_MARKS = str.maketrans("’", "'", HYPHENS + STRUCK)
# Ems of ink above and below the baseline, in scripts that have no small letters
SQUARE, FLOWING = (0.88, 0.14), (0.9, 0.35)


class SpelledColumns(NamedTuple):
    """Named as in `Words`, so `Words(..., **columns._asdict())` takes them."""

    opening: Floats
    ending: Floats
    cue: Ints
    term: Ints


def spelled_columns(texts: Sequence[str], continues: Bools) -> SpelledColumns:
    """Words with one stem are one term. Both halves of a broken word take the term and the cue of the whole."""
    wholes = mended(texts, continues)
    numbers = {text: number for number, text in enumerate(dict.fromkeys([*wholes, *texts]))}
    own, whole = (np.fromiter(map(numbers.__getitem__, part), np.intp, len(texts)) for part in (texts, wholes))
    spellings = [word_form(text) for text in numbers]
    terms = {"": NO_TERM}
    term = [terms.setdefault(stem, len(terms) - 1) for stem in stems([spelling.core for spelling in spellings])]
    return SpelledColumns(
        opening=np.eye(len(Opening), dtype=np.float32)[np.array([s.opening for s in spellings], np.intp)[own]],
        ending=np.eye(len(Ending), dtype=np.float32)[np.array([s.ending for s in spellings], np.intp)[own]],
        cue=np.array([spelling.cue for spelling in spellings], np.uint8)[whole],
        term=np.array(term, np.int32)[whole],
    )


def with_scripts(words: Words, em: Floats) -> Words:
    """Spelled words with the script of each line, and with what follows from it: their height, and how they open.

    Where there are no capitals, a word opens like a sentence if it follows the end of one or a change of type.
    """
    words = words.with_scripts(words.text or (), words.line)
    if not (caseless := ~np.isin(words.script, np.array(CASED, "S4"))).any():
        return words
    box, opening = words.box.copy(), words.opening.copy()
    above, below = np.where((words.unspaced | (words.script == b"Kore"))[:, None], SQUARE, FLOWING).T * em
    box[caseless, 1::2] = np.column_stack([words.baseline - above, words.baseline + below])[caseless]
    stops = words.ending[:, Ending.PERIOD : Ending.COMMA].any(axis=1)
    opens = (caseless | np.roll(caseless, 1)) & (np.roll(stops, 1) | (np.abs(np.diff(em, prepend=0)) > 0.1 * em))
    opening[opens & (opening[:, Opening.LOWER] > 0)] = np.eye(len(Opening))[Opening.CAPITAL]
    return replace(words, box=box, opening=opening)


def mended(texts: Sequence[str], continues: Bools) -> list[str]:
    """The texts, with the whole word in place of each half of a broken one."""
    wholes = list(texts)
    for row in (np.flatnonzero(continues[1:]) + 1).tolist():
        wholes[row - 1] = wholes[row] = wholes[row - 1].rstrip(HYPHENS) + wholes[row]
    return wholes


def folded(core: str) -> str:
    """A word without the case, ligatures, hyphens and vowel marks that make no difference to its meaning."""
    if core.isascii():
        return core.lower().replace("-", "")
    return OPTIONAL.sub("", unicodedata.normalize("NFKC", core)).lower().translate(PLAIN_MARKS)


def stems(cores: Sequence[str]) -> list[str]:
    """Snowball's English stems. They leave most words of other languages as they are."""
    return Stemmer("english", maxCacheSize=0).stemWords([folded(core) for core in cores])
