"""Features of a sentence's wording, from cue words and punctuation. Vision finds both by shape."""

import numpy as np

from docsum_gui.model.cues import Cue
from docsum_gui.model.words import Bools, Ending, Floats, Opening
from docsum_gui.summary.curves import Features
from docsum_gui.summary.prose import Prose

NEARBY = 7  # sentences on either side


def wording_features(prose: Prose, stop: Bools, in_first_section: Bools) -> Features:
    length = np.maximum(prose.length, 1)
    digits, brackets = prose.opening == Opening.DIGIT, prose.opening == Opening.BRACKET
    last = np.diff(prose.sentence, append=-1) != 0

    def holds(*cues: Cue) -> Bools:
        return prose.by_sentence(prose.has_cue(*cues)) > 0

    def nearby(words: Bools) -> Floats:
        return _window_sums(prose.by_sentence(words)) / _window_sums(length.astype(float))

    of_itself = _speaks_of_itself(prose)
    return {
        "length": np.log(length),
        "stop words": prose.by_sentence(stop[prose.term]) / length,
        "numbers": prose.by_sentence(digits) / length,
        "brackets": np.minimum(prose.by_sentence(brackets), 4),
        "ends in a reference": prose.by_sentence(last & (digits | brackets)) > 0,
        "cites": holds(Cue.ET_AL),
        "points to a figure": holds(Cue.FIGURE, Cue.TABLE, Cue.APPENDIX),
        "question": prose.by_sentence(last & (prose.ending == Ending.QUESTION)) > 0,
        "speaks of itself": of_itself,
        "announces": of_itself & in_first_section,
        "this study": _names_the_study(prose),
        "presents": holds(Cue.PRESENT, Cue.AIM),
        "claims": holds(Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.SIGNIFICANT),
        "sums up": holds(Cue.CONCLUSION, Cue.SUMMARY, Cue.OVERALL),
        "infers": prose.by_sentence((prose.cue == Cue.THEREFORE) & (prose.place == 0)) > 0,
        "past tense": holds(Cue.WAS),
        "numbers nearby": nearby(digits),
        "authors nearby": nearby(prose.has_cue(Cue.WE, Cue.OUR, Cue.HERE)),
    }


def _speaks_of_itself(prose: Prose) -> Bools:
    """We, here, the aim, this paper."""
    return _names_the_study(prose) | (prose.by_sentence(prose.has_cue(Cue.WE, Cue.HERE, Cue.AIM)) > 0)


def leans(prose: Prose) -> Bools:
    """Whether a sentence needs the one before, or a figure: it opens with a pronoun or with "Table 1"."""
    about_the_work = np.roll(prose.has_cue(Cue.STUDY, Cue.RESULTS), -1)  # "This paper", "These findings"
    pronoun = (prose.cue == Cue.THEY) | (prose.has_cue(Cue.THIS, Cue.THESE) & ~about_the_work)
    opens = prose.place == np.roll(prose.has_cue(Cue.HOWEVER, Cue.MOREOVER, Cue.THEREFORE) & (prose.place == 0), 1)
    return prose.by_sentence(opens & (pronoun & (prose.sentence > 0) | prose.has_cue(Cue.FIGURE, Cue.TABLE))) > 0


def _names_the_study(prose: Prose) -> Bools:
    return prose.by_sentence(prose.has_cue(Cue.THIS, Cue.PRESENT, Cue.OUR) & np.roll(prose.cue == Cue.STUDY, -1)) > 0


def _window_sums(values: Floats) -> Floats:
    return np.convolve(values, np.ones(2 * NEARBY + 1))[NEARBY:-NEARBY]
