"""Turns the spelled words of a title into its name."""

import re

import numpy as np

from docsum_gui.core.layout import Layout
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.scripts import UNSPACED
from docsum_gui.core.words import GAP, HYPHENS, NO_TERM, Bools, Floats, Ints, Words
from docsum_gui.structure.titles.keywords import corrected

SPELLED = 0.6  # share of a title's ink that must be spelled for it to have a name
LETTER_WIDTH = 1.15  # x-heights, on average
NARROWEST_WORD = 2.0  # x-heights; anything narrower that is not spelled is a mark
RAISED = 0.3  # x-heights between the baseline and the foot of a footnote's number
WORD_SPACE = 1.6  # times the usual gap between spaced letters
MIXED_CASE = re.compile(
    r"\b(?!Ma?c|[a-z][A-Z]+\b)[^\W\d_]*(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2})[^\W\d_]*"
)  # not "McKay" or "pH"
GARBLED = re.compile(r"[^\W\d]{2}[\d$@#(|®][^\W\d]|[$@#®≥=]")  # a figure or a sign among letters
NOUGHT = re.compile(r"(?<=[A-Z])0(?![\d-])|(?<![\w.-])0(?=[A-Z])")  # among capitals
FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{4})\d$|(?<=[^\W\d]{4})[*†‡]$")


def name_of(layout: Layout, rows: Ints) -> str | None:
    """The rows as text, with broken words and spaced letters joined, and GAP for a word that is not spelled.

    None unless most of them are spelled.
    """
    words, texts = layout.words, [layout.spelling(row) for row in rows.tolist()]
    if not any(texts):
        return None
    if layout.route == "text" and words.main_script(rows) in UNSPACED:
        return joined(texts)
    ink = (words.box[rows, 2] - words.box[rows, 0]) / words.size[rows].clip(0.1)
    gaps = np.append(np.inf, words.box[rows[1:], 0] - words.box[rows[:-1], 2])
    gaps[1:][words.line[rows[1:]] != words.line[rows[:-1]]] = np.inf
    missing = _unspelled(texts, ink) & (words.term[rows] != NO_TERM)
    if ink[missing].sum() > (1 - SPELLED) * ink.sum():
        return None
    name = ""
    for text, lost, joins, gap in zip(texts, missing, _spaced_letters(texts, gaps), gaps, strict=True):
        if lost:
            name += "" if name.endswith(GAP) else " " + GAP
        elif text and gap == np.inf and name[-1:] in tuple(HYPHENS) and name[-2:-1].isalpha():
            name = name[:-1] + text if text.islower() or name[-2].isupper() else name + text
        elif text:
            name += text if joins else " " + text
    if layout.route == "text":
        return name.strip()
    garbled = sum(len(word) for word in name.split() if GARBLED.search(word))
    return _tidied(name.strip()) if garbled < (1 - SPELLED) * len(name) and re.search(r"\w", name) else None


def _unspelled(texts: list[str], ink: Floats) -> Bools:
    """The words without text, but for the rest of one that was split, whose first row has all its letters."""
    missing, spare = np.zeros(len(texts), bool), 0.0
    for place, (text, width) in enumerate(zip(texts, ink.tolist(), strict=True)):
        missing[place] = not text and width > NARROWEST_WORD and spare < width / 2
        spare = (LETTER_WIDTH * len(text) if text else spare) - width
    return missing


def _spaced_letters(texts: list[str], gaps: Floats) -> Bools:
    """Which words are letters that carry on a word set in spaced capitals."""
    letters = np.array([len(text) == 1 and text.isalpha() for text in texts])
    spaced = letters & np.roll(letters, 1) & np.isfinite(gaps)
    return spaced & (gaps < WORD_SPACE * np.median(gaps[spaced])) if spaced.sum() > 2 else np.zeros(len(texts), bool)


def _tidied(name: str) -> str:
    """Small capitals are read as small letters, or as a mixture."""
    name = MIXED_CASE.sub(lambda word: word[0].capitalize(), corrected(FOOTNOTE_MARK.sub("", name)))
    name = NOUGHT.sub("O", name)
    return name[:1].upper() + name[1:]


def without_note_mark(words: Words, title: Ints) -> Ints:
    """A title without the sign of its footnote: a narrow last word that stands above the line."""
    if len(title) < 2:
        return title
    before, last = title[-2:]
    size = words.size[before]
    raised = words.line[last] == words.line[before] and words.box[last, 3] < words.baseline[before] - RAISED * size
    return title[:-1] if raised and words.box[last, 2] - words.box[last, 0] < NARROWEST_WORD * size else title
