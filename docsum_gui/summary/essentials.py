"""The sentences that a genre's summary must have: a judgment's holding, order and question, and a request."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.model.cues import Cue
from docsum_gui.model.genre import Genre
from docsum_gui.model.words import Bools, Floats
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.recurrence import ends_of
from docsum_gui.summary.statements import Statements

ESSENTIALS = HOLDING, ORDER, QUESTION, REQUEST = "the holding", "the order", "the question", "the request"
# Log odds that settle which of several such sentences is meant.
WELL_PLACED = 1.0  # where courts put it; the same words in mid-text mostly settle a lesser point
WEAK_SIGN = -3.0
OUTVOTED = -8.0
UNFIT = 15.0  # below the best sentence; one that is so far down is barred, and nothing lifts it


class Essential(NamedTuple):
    name: str
    preference: Floats  # added to each sentence's score to choose among them; -inf for one that cannot be it


def essentials_of(prose: Prose, statements: Statements, genre: Genre) -> tuple[Essential, ...]:
    """The most needed first."""
    opening, close = ends_of(prose.sentence_count)
    at_an_end = WELL_PLACED * (opening | close)

    def essential(name: str, candidates: Bools, preference: Floats) -> Essential:
        return Essential(name, np.where(candidates, preference, -np.inf))

    if genre is Genre.REQUEST:
        weak = WEAK_SIGN * ~statements.petitions + WEAK_SIGN * ~statements.requests
        return (essential(REQUEST, statements.requests | statements.bids, at_an_end + weak),)
    if genre is not Genre.JUDGMENT:
        return ()
    late = np.arange(prose.sentence_count) > prose.sentence_count / 3
    outvoted = OUTVOTED * _outvoted(prose, statements.orders)
    return (
        essential(HOLDING, statements.holds | statements.agrees, at_an_end + WEAK_SIGN * ~statements.holds),
        essential(ORDER, statements.orders, 3 * at_an_end + outvoted),
        essential(QUESTION, statements.asks, WELL_PLACED * opening + WEAK_SIGN * late),
    )


def essential_bonuses(essentials: Sequence[Essential], scores: Floats) -> dict[str, Floats]:
    """What lifts the likeliest sentence for each essential above all the others, by the essential's name."""
    bonuses: dict[str, Floats] = {}
    free = scores > scores.max() - UNFIT
    for name, preference in essentials:
        merit = np.where(free, scores + preference, -np.inf)
        if np.isfinite(merit[best := merit.argmax()]):
            lifted = scores.max() + 1 / (1 + len(bonuses))
            bonuses[name] = (np.arange(len(scores)) == best) * (lifted - scores[best])
            free[best] = False
    return bonuses


def _outvoted(prose: Prose, orders: Bools) -> Bools:
    """Where several judges would allow or dismiss an appeal, the sentences of those who are fewer.

    The two verbs are one cue, but different terms.
    """
    verbs = (prose.cue == Cue.ALLOW) & orders[prose.sentence]
    votes = np.bincount(prose.term, verbs)[prose.term]
    return prose.by_sentence(verbs & (votes < votes[verbs].max(initial=0))) > 0
