"""The discrete features of the two published models."""

from functools import cache
from importlib.resources import files

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.summary.curves import Features, best_first
from docsum_gui.summary.phrases import KEYWORDS, keyword_terms
from docsum_gui.summary.prose import Prose, firsts, places_in

FIRST_PARAGRAPHS, LAST_PARAGRAPHS = 10, 5
PLACES = ("opens", "is inside", "closes")  # what a sentence does to its paragraph
THEMATIC_SENTENCES = 10  # Chen and Bloomberg's
# Kupiec, Pedersen and Chen leave these open. They are the best found by cross-validation.
KUPIEC_THEMATIC_WORDS, KUPIEC_THEMATIC_SENTENCES, KUPIEC_UPPERCASE_SENTENCES = 25, 20, 5
SEVERAL_TIMES = 3  # that an uppercase word must occur
SUMMING_UP = (Cue.RESULTS, Cue.DISCUSSION, Cue.SUMMARY, Cue.CONCLUSION)
UNITS = frozenset(("C", "F", "K", "M", "L", "V", "W", "Hz", "Da", "Pa", "Kg", "MHz", "GHz", "MPa", "Mb", "MB", "GB"))


def chen_bloomberg_features(prose: Prose, subject: Bools) -> Features:
    """A keyword counts 1 + its frequency relative to the other keywords, each time it occurs."""
    frequency = _keyword_frequency(prose, subject, KEYWORDS)
    worth = (frequency > 0) + frequency / max(frequency.sum(), 1)
    return {
        "length": (prose.length >= 5) & (prose.length <= 40),
        "location": _location(prose),
        "thematic": _highest(prose.by_sentence(worth[prose.term]), THEMATIC_SENTENCES),
    }


def kupiec_features(prose: Prose, subject: Bools) -> Features:
    """Fixed phrases and uppercase words need the text, and are left out without it."""
    frequency = _keyword_frequency(prose, subject, KUPIEC_THEMATIC_WORDS)[prose.term]
    thematic = prose.by_sentence(frequency * firsts(prose.sentence * prose.term_count + prose.term, frequency > 0))
    features: Features = {
        "length": prose.length > 5,
        "location": _location(prose),
        "thematic": _highest(thematic, KUPIEC_THEMATIC_SENTENCES),
    }
    if prose.has_text:
        cores = [word_form(prose.document.layout.spelling(row)).core for row in prose.rows.tolist()]
        features["fixed phrase"] = _holds_fixed_phrase(prose, cores) | _opens_summing_up(prose)
        features["uppercase"] = _highest(_uppercase_score(prose, cores), KUPIEC_UPPERCASE_SENTENCES)
    return features


@cache
def fixed_phrases() -> frozenset[tuple[str, ...]]:
    lines = files("docsum_gui.resources").joinpath("fixed-phrases.txt").read_text("utf-8").splitlines()
    return frozenset(tuple(line.split()) for line in lines if not line.startswith("#"))


def _location(prose: Prose) -> Ints:
    """0 in the middle of the document; else by the paragraph (the first ten, then the last five) and place in it."""
    paragraph = prose.paragraph
    from_end = paragraph.max(initial=0) - paragraph
    before, after = places_in(paragraph)
    place = np.where(before == 0, 0, np.where(after == 0, 2, 1))
    early, late = paragraph < FIRST_PARAGRAPHS, from_end < LAST_PARAGRAPHS
    # Where a short document's paragraph is both, the nearer end claims it.
    slot = np.where(late & (from_end < paragraph), FIRST_PARAGRAPHS + from_end, paragraph)
    return np.where(early | late, 1 + len(PLACES) * slot + place, 0)


def _keyword_frequency(prose: Prose, subject: Bools, count: int) -> Floats:
    frequency, keywords = np.zeros(prose.term_count), keyword_terms(prose, subject, count)
    frequency[keywords] = prose.frequency[keywords]
    return frequency


def _highest(scores: Floats, count: int) -> Bools:
    marked = np.zeros(len(scores), bool)
    marked[best_first(scores)[:count]] = True
    return marked & (scores > 0)


def _holds_fixed_phrase(prose: Prose, cores: list[str]) -> Bools:
    words, phrases = [core.lower() for core in cores], fixed_phrases()
    opens = np.array([pair in phrases for pair in zip(words, [*words[1:], ""], strict=False)], bool)
    return prose.any_in(opens & ~prose.is_last)


def _opens_summing_up(prose: Prose) -> Bools:
    sums_up = [np.isin(prose.words.cue[heading.words], SUMMING_UP).any() for heading in prose.document.headings]
    # Headings that follow one another, as "Results" and its first subheading do, all stand before the sentence.
    so_far = np.cumsum([0, *sums_up])[prose.heading + 1]
    return np.diff(so_far, prepend=0) > 0


def _uppercase_score(prose: Prose, cores: list[str]) -> Floats:
    """Capitalised words that recur, open no sentence and are no units. A first occurrence counts double."""
    capital = np.isin(prose.opening, (Opening.CAPITAL, Opening.CAPITALS)) & (prose.place > 0)
    capital &= ~prose.has_cue(Cue.FIGURE, Cue.TABLE, Cue.INITIAL) & np.array([c not in UNITS for c in cores], bool)
    capital &= np.bincount(prose.term, capital)[prose.term] >= SEVERAL_TIMES
    in_sentence = firsts(prose.sentence * prose.term_count + prose.term, capital)
    return prose.by_sentence(in_sentence) + prose.by_sentence(firsts(prose.term, capital))
