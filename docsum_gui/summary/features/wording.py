"""Features of a sentence's wording, from cue words and punctuation. Vision finds both by shape."""

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Bools, Ending, Floats, Opening
from docsum_gui.summary.curves import Features, Values
from docsum_gui.summary.features.statements import DISPOSED, Statements
from docsum_gui.summary.prose import Prose, next_of

NEARBY = 7  # sentences on either side
CUES = {  # the features that only say whether a sentence has one of some cues
    "cites": (Cue.ET_AL,),
    "points to a figure": (Cue.FIGURE, Cue.TABLE, Cue.APPENDIX),
    "presents": (Cue.PRESENT, Cue.AIM),
    "claims": (Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.SIGNIFICANT),
    "sums up": (Cue.CONCLUSION, Cue.SUMMARY, Cue.OVERALL),
    "past tense": (Cue.WAS,),
    "argues": (Cue.ARGUE,),
    "names a party": (Cue.PARTY,),
    "names a court": (Cue.COURT,),
    "names a statute": (Cue.STATUTE,),
    "obliges": (Cue.MUST, Cue.SHALL),
    "supposes": (Cue.WOULD,),
    "gives a reason": (Cue.BECAUSE,),
    "defines a term": (Cue.DEFINE,),
    "gives an example": (Cue.EXAMPLE,),
    "addresses the reader": (Cue.YOU, Cue.MY),
    "suggests": (Cue.SUGGEST,),
    "significant": (Cue.SIGNIFICANT,),
    "names results": (Cue.RESULTS,),
}


def wording_features(prose: Prose, stop: Bools, statements: Statements, in_first_section: Bools) -> Features:
    length, first = np.maximum(prose.length, 1), prose.place == 0
    digits, brackets = prose.opening == Opening.DIGIT, prose.opening == Opening.BRACKET
    this_study = prose.any_in(prose.has_cue(Cue.THIS, Cue.PRESENT, Cue.OUR) & next_of(prose.cue == Cue.STUDY))
    of_itself, authors = this_study | prose.holds(Cue.WE, Cue.HERE, Cue.AIM), prose.has_cue(Cue.WE, Cue.OUR, Cue.HERE)
    citations = prose.share_in(prose.has_cue(Cue.CITATION, Cue.INITIAL, Cue.ABBREVIATION) | digits)
    capitals = (prose.opening == Opening.CAPITAL) | (prose.opening == Opening.CAPITALS)
    return {name: prose.holds(*cues) for name, cues in CUES.items()} | {
        "length": np.log(length),
        "stop words": prose.share_in(stop[prose.term]),
        "numbers": prose.share_in(digits),
        "brackets": np.minimum(prose.by_sentence(brackets), 4),
        "ends in a reference": prose.any_in(prose.is_last & (digits | brackets)),
        "question": prose.any_in(prose.is_last & (prose.ending == Ending.QUESTION)),
        "speaks of itself": of_itself,
        "announces": of_itself & in_first_section,
        "this study": this_study,
        "infers": prose.any_in((prose.cue == Cue.THEREFORE) & first),
        "numbers nearby": _window_sums(prose.by_sentence(digits)) / _window_sums(length),
        "authors nearby": _window_sums(prose.by_sentence(authors)) / _window_sums(length),
        "holds": statements.holds,
        "orders": statements.orders,
        "asks": statements.asks,
        "recounts": prose.holds(Cue.COURT) & prose.holds(Cue.HELD, Cue.FOUND, *DISPOSED) & ~statements.orders,
        "decisions nearby": np.minimum(np.convolve(statements.holds | statements.orders, (1, 1, 0, 1, 1))[2:-2], 2),
        "citations": citations,
        "citations next": np.append(citations[1:], 0),
        "names": prose.share_in(capitals & ~first),
        "commas": prose.share_in(prose.ending == Ending.COMMA),
        "width of words": prose.share_in(prose.width[prose.term]) / np.mean(prose.width[prose.term]),
        "opens with a contrast": prose.any_in(prose.has_cue(Cue.HOWEVER, Cue.MOREOVER) & first),
        "opens with we": prose.any_in(authors & (prose.place < 2)),
        "opens with this": prose.any_in(prose.has_cue(Cue.THIS, Cue.THESE, Cue.THEY) & first),
    }


def _window_sums(values: Values) -> Floats:
    return np.convolve(values, np.ones(2 * NEARBY + 1))[NEARBY:-NEARBY]
