"""Features of a sentence's wording, from cue words and punctuation. Vision finds both by shape."""

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Bools, Ending, Floats, Opening
from docsum_gui.summary.curves import Features
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.prose import Prose

NEARBY = 7  # sentences on either side


def wording_features(prose: Prose, stop: Bools, in_first_section: Bools) -> Features:
    length = np.maximum(prose.length, 1)
    digits, brackets = prose.opening == Opening.DIGIT, prose.opening == Opening.BRACKET
    last = np.diff(prose.sentence, append=-1) != 0

    def nearby(words: Bools) -> Floats:
        return _window_sums(prose.by_sentence(words)) / _window_sums(length.astype(float))

    of_itself = _speaks_of_itself(prose)
    return {
        "length": np.log(length),
        "stop words": prose.by_sentence(stop[prose.term]) / length,
        "numbers": prose.by_sentence(digits) / length,
        "brackets": np.minimum(prose.by_sentence(brackets), 4),
        "ends in a reference": prose.by_sentence(last & (digits | brackets)) > 0,
        "cites": prose.holds(Cue.ET_AL),
        "points to a figure": prose.holds(Cue.FIGURE, Cue.TABLE, Cue.APPENDIX),
        "question": prose.by_sentence(last & (prose.ending == Ending.QUESTION)) > 0,
        "speaks of itself": of_itself,
        "announces": of_itself & in_first_section,
        "this study": _names_the_study(prose),
        "presents": prose.holds(Cue.PRESENT, Cue.AIM),
        "claims": prose.holds(Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.SIGNIFICANT),
        "sums up": prose.holds(Cue.CONCLUSION, Cue.SUMMARY, Cue.OVERALL),
        "infers": prose.by_sentence((prose.cue == Cue.THEREFORE) & (prose.place == 0)) > 0,
        "past tense": prose.holds(Cue.WAS),
        "numbers nearby": nearby(digits),
        "authors nearby": nearby(prose.has_cue(Cue.WE, Cue.OUR, Cue.HERE)),
    }


def genre_wording_features(prose: Prose, statements: Statements) -> Features:
    """The wording that matters beyond research articles."""
    length = np.maximum(prose.length, 1)

    def share(words: Bools | Floats) -> Floats:
        return prose.by_sentence(words) / length

    cited = prose.has_cue(Cue.CITATION, Cue.INITIAL, Cue.ABBREVIATION) | (prose.opening == Opening.DIGIT)
    decides = statements.holds | statements.orders
    return {
        "holds": statements.holds,
        "orders": statements.orders,
        "asks": statements.asks,
        "recounts": statements.recounts,
        "argues": statements.argues,
        "decisions nearby": np.minimum(np.convolve(decides, (1, 1, 0, 1, 1))[2:-2], 2),
        "names a party": prose.holds(Cue.PARTY),
        "names a court": prose.holds(Cue.COURT),
        "names a statute": prose.holds(Cue.STATUTE),
        "obliges": prose.holds(Cue.MUST, Cue.SHALL),
        "supposes": prose.holds(Cue.WOULD),
        "gives a reason": prose.holds(Cue.BECAUSE),
        "defines a term": prose.holds(Cue.DEFINE),
        "gives an example": prose.holds(Cue.EXAMPLE),
        "addresses the reader": prose.holds(Cue.YOU, Cue.MY),
        "citations": share(cited),
        "citations next": np.append(share(cited)[1:], 0),
        "names": share(np.isin(prose.opening, (Opening.CAPITAL, Opening.CAPITALS)) & (prose.place > 0)),
        "commas": share(prose.ending == Ending.COMMA),
        "width of words": share(prose.width[prose.term]) / np.mean(prose.width[prose.term]),
        "opens with a contrast": prose.by_sentence(prose.has_cue(Cue.HOWEVER, Cue.MOREOVER) & (prose.place == 0)) > 0,
        "opens with we": prose.by_sentence(prose.has_cue(Cue.WE, Cue.OUR, Cue.HERE) & (prose.place < 2)) > 0,
        "opens with this": prose.by_sentence(prose.has_cue(Cue.THIS, Cue.THESE, Cue.THEY) & (prose.place == 0)) > 0,
        "suggests": prose.holds(Cue.SUGGEST),
        "significant": prose.holds(Cue.SIGNIFICANT),
        "names results": prose.holds(Cue.RESULTS),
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


def opens_on_a_finding(prose: Prose) -> Bools:
    """As in "These data suggest that", "It was found that": what follows stands without the sentence before."""
    states = prose.has_cue(Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.CONCLUSION) & (prose.place <= 4)
    return (prose.by_sentence(states) > 0) & ~prose.holds(Cue.FIGURE, Cue.TABLE)


def _names_the_study(prose: Prose) -> Bools:
    return prose.by_sentence(prose.has_cue(Cue.THIS, Cue.PRESENT, Cue.OUR) & np.roll(prose.cue == Cue.STUDY, -1)) > 0


def _window_sums(values: Floats) -> Floats:
    return np.convolve(values, np.ones(2 * NEARBY + 1))[NEARBY:-NEARBY]
