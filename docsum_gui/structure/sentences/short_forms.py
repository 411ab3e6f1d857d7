"""Tells the period of a title, an initial, a unit or a citation from one that ends a sentence.

A classifier judges by the words round it, by how this document uses them elsewhere and, where the word is spelled, by
its letters and by how a corpus uses it. `python -m workshop.fit_structure.short_forms` fits it.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.cues import FUNCTION_WORDS, PROSE_WORDS, Cue, among
from docsum_gui.core.layout import Layout
from docsum_gui.core.quoting.hyphenation import common_words
from docsum_gui.core.words import NO_TERM, Bools, Ending, Ints, Opening, Words
from docsum_gui.structure.roles.classifiers import Features, classify

SURE = 0.6  # the chance from which a period is taken for an inner one
WIDEST_UNIT = 4  # x-heights; so short a word has an inner period if a small function word follows
DOTTED = re.compile(r"\W*([^\W\d_][\w.'’-]*)\.")
INITIAL = re.compile(r"\W*(?:[A-Z\u05d0-\u064a]\.)+")  # Latin, Hebrew or Arabic
LETTERS = (
    "spelled",
    "listed",
    "common",
    "begins a word",
    "no vowel",
    "inner period",
    "letters",
    "one letter",
    "capitals",
)
CUES = {
    "a short form": (Cue.ABBREVIATION, Cue.ET_AL, Cue.FIGURE, Cue.TABLE),
    "an initial": (Cue.INITIAL,),
    "the": (Cue.THE,),
    "a function word": FUNCTION_WORDS,
    "a common word": PROSE_WORDS,
}


def inner_periods(layout: Layout, rows: Ints) -> Bools:
    """Which of the rows, in reading order, end in a period that does not end the sentence."""
    words = layout.words
    if (caseless := words.caseless[rows]).any():
        inner = np.zeros(len(rows), bool)
        inner[caseless] = _caseless_short_forms(layout, rows[caseless])
        inner[~caseless] = inner_periods(layout, rows[~caseless]) if not caseless.all() else False
        return inner
    period, inner = words.ending[rows, Ending.PERIOD] > 0.5, np.zeros(len(rows), bool)
    if len(places := candidates(words, rows)):
        features = period_features(words, rows, places, layout.spelling, listed_forms())
        inner[places] = classify("short-forms", features)[:, 1] > SURE
    narrow = words.core[rows, 1] - words.core[rows, 0] < WIDEST_UNIT * words.size[rows]
    inner |= (
        period
        & narrow
        & shifted(among(words.cue[rows], FUNCTION_WORDS) & (words.opening[rows, Opening.LOWER] > 0.9), 1)
    )
    # A spaced ellipsis ends a sentence only at its last dot, and only before a capital.
    dot, capital = period & (words.term[rows] == NO_TERM), words.opening[rows, Opening.CAPITAL] > 0.5
    return inner | (period & shifted(dot, 1)) | (dot & shifted(dot, -1) & ~shifted(capital, 1))


def _caseless_short_forms(layout: Layout, rows: Ints) -> Bools:
    """Single letters with a dot, and any dotted word among dandas. In a scan, vision has passed over their dots."""
    texts = list(map(layout.spelling, rows.tolist()))
    has_dandas = any("।" in text for text in texts)
    return np.array([text.endswith(".") if has_dandas else bool(INITIAL.fullmatch(text)) for text in texts], bool)


def candidates(words: Words, rows: Ints) -> Ints:
    """The places of the words that have a period, and no small letter after it."""
    period = (words.ending[rows, Ending.PERIOD] > 0.5) & (words.term[rows] != NO_TERM)
    return np.flatnonzero(period[:-1] & (words.opening[rows[1:], Opening.LOWER] < 0.9))


def period_features(
    words: Words, rows: Ints, places: Ints, spelling: Callable[[int], str], listed: Mapping[str, float]
) -> Features:
    opening, stop, term = words.opening[rows], words.ending[rows, Ending.PERIOD], words.term[rows] - NO_TERM
    capital, after_stop = opening[:, Opening.CAPITAL] + opening[:, Opening.CAPITALS], shifted(stop, -1)
    opener = capital * among(words.cue[rows], PROSE_WORDS)
    habits = {
        "has a period": stop,
        "has none": 1 - stop,
        "has a period before an opener": stop * shifted(opener, 1),
        "has a period before a small letter or figure": stop * shifted(1 - capital, 1),
        "is small": opening[:, Opening.LOWER],
        "is a capital after a period": capital * after_stop,
        "is a capital elsewhere": capital * (1 - after_stop),
    }
    features: Features = {}
    for name, values in habits.items():  # how often the term does so in its other places
        total = np.bincount(term, values)
        for word, at in (("this", places), ("next", places + 1)):
            features[f"{word} {name}"] = np.log1p((total[term[at]] - values[at]).clip(0)) / 2
    for word, step in (("second last", -2), ("last", -1), ("this", 0), ("next", 1), ("second", 2), ("third", 3)):
        at = (places + step).clip(0, len(rows) - 1)
        row = rows[at]
        width, cue = (words.core[row, 1] - words.core[row, 0]) / words.size[row].clip(0.1), words.cue[row]
        features |= {f"{word} opens {kind.name}": opening[at, kind] for kind in Opening}
        features |= {f"{word} has a period here": stop[at], f"{word} has a comma": words.ending[row, Ending.COMMA]}
        features |= {f"{word} width": np.tanh(width / 6), f"{word} is narrow": np.exp(-((width / 2.5) ** 2))}
        features |= {f"{word} is {name}": among(cue, cues) for name, cues in CUES.items() if -1 <= step <= 1}
    row = rows[places]  # a bracket or a quote before the period shows that it is not the word's own
    features["marks after it"] = np.tanh(
        1.5 * (words.box[row, 2] - words.core[row, 1]) / words.size[row].clip(0.1) - 1.3
    )
    letters = [_letters(spelling(row), listed) for row in rows[places].tolist()]
    return features | dict(zip(LETTERS, np.array(letters, np.float32).T, strict=True))


def _letters(text: str, listed: Mapping[str, float]) -> tuple[float, ...]:
    """What a word's spelling tells, in the order of LETTERS."""
    if not (match := DOTTED.fullmatch(text)):
        return (bool(text), *[0] * (len(LETTERS) - 1))
    form, small, known = match[1].replace("’", "'"), match[1].lower(), _sorted_words()
    following = known[min(bisect_left(known, small), len(known) - 1)]
    common, voiced = following == small, bool(set(small) & set("aeiouy"))
    shape = np.tanh(len(form) / 5), len(form) == 1, len(form) > 1 and form.isupper()
    return 1, listed.get(form, 0), common, following.startswith(small) and not common, not voiced, "." in form, *shape


@cache
def _sorted_words() -> list[str]:
    return sorted(common_words())


@cache
def listed_forms() -> dict[str, float]:
    """The words that a corpus prints with a period in mid-sentence, each with 1 if it never ends one, or else 0.5."""
    forms: dict[str, float] = json.loads(files("docsum_gui.models").joinpath("short-forms.json").read_bytes())
    return forms
