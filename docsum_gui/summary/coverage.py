"""Makes the picks a whole: what the genre must have comes first, and each further pick adds most to those before."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.features.word_pairs import WordPairs
from docsum_gui.summary.prose import Prose, ends_of, places_in

AGAIN = 0.8  # a summary that has a pair has it once more with this times its chance of having it at all
STRETCHES = 7  # in a text; picks that are less than one apart count as near

ESSENTIALS = HOLDING, ORDER, QUESTION, REQUEST = "the holding", "the order", "the question", "the request"
# Log odds that settle which of several such sentences is meant.
WELL_PLACED = 1.5  # where courts put it; the same words in mid-text mostly settle a lesser point
WEAK_SIGN = -3.0
OUTVOTED = -8.0
WORDY = -0.15  # for each word of an order, which says little more by being long
REASONING = 8  # sentences before an order, in which its ground is given


class Breadth(NamedTuple):
    """How the picks of a genre are pushed apart. The weights were found by cross-validation, where pairs exist."""

    picks: int  # that are chosen so; the rest follow as the last of them left them
    wording: float  # times the log of the share of a sentence that is likely wording and still unsaid
    place: float = 0  # log odds for each earlier pick in the same stretch of the text
    subject: float = 0  # times the Dice overlap of terms with each earlier pick


BREADTHS = {
    Genre.ARTICLE: Breadth(6, 0.3),
    Genre.JUDGMENT: Breadth(14, 5.0),
    Genre.REQUEST: Breadth(14, 2.0),
    Genre.RULES: Breadth(30, 0.5, 5.0, 10.0),  # no rule matters more than the next: each subject has its turn
    Genre.CHAPTER: Breadth(14, 1.5, 0.15),
    Genre.SHORT: Breadth(8, 1.0),
}


def coverage_costs(
    scores: Floats, pairs: WordPairs, chances: Floats, mentions: Mentions, heading: Ints, breadth: Breadth
) -> dict[str, Floats]:
    """What each sentence loses to the picks above it, in log odds. `heading` is the one that each is under.

    Costs only grow, so sorting by the lowered scores gives the order in which they were picked.
    """
    count, unsaid, whole = len(scores), chances.copy(), pairs.log_share(chances)
    (said, near, alike), waiting = np.zeros((3, count)), np.ones(count, bool)
    is_divided = np.bincount(heading + 1)[heading + 1] < count / 3  # a heading over much of the text names no subject
    for _ in range(min(breadth.picks, count)):
        pick = int(np.where(waiting, scores - said - near - alike, -np.inf).argmax())
        waiting[pick] = False
        shared = pairs.shared_with(pick)
        unsaid[shared] *= AGAIN * unsaid[shared]
        said[waiting] = breadth.wording * (whole - pairs.log_share(unsaid))[waiting]
        if breadth.place:
            nearness = np.maximum(1 - np.abs(np.arange(count) - pick) * STRETCHES / count, 0)
            near[waiting] += breadth.place * np.maximum(nearness, is_divided & (heading == heading[pick]))[waiting]
        if breadth.subject:
            shared_terms = mentions.by_sentence(np.isin(mentions.term, mentions.term[mentions.sentence == pick]))
            alike[waiting] += breadth.subject * (2 * shared_terms / (mentions.size + mentions.size[pick]))[waiting]
    return {"same terms": -alike, "said": -said, "near": -near}


class Essential(NamedTuple):
    name: str
    preference: Floats  # added to each sentence's score to choose among them; -inf for one that cannot be it
    plain: Bools  # the sentences that state it beyond doubt: if one is picked for another essential, that will do


def essentials_of(prose: Prose, statements: Statements, genre: Genre) -> tuple[Essential, ...]:
    """The most needed first."""
    opening, close = ends_of(prose.sentence_count)
    at_an_end = opening | close

    def essential(name: str, plain: Bools, weak: Bools, preference: Floats) -> Essential:
        return Essential(name, np.where(plain | weak, preference + WEAK_SIGN * ~plain, -np.inf), plain)

    if genre is Genre.REQUEST:
        preference = WELL_PLACED * at_an_end + WEAK_SIGN * ~statements.petitions
        return (essential(REQUEST, statements.requests | statements.proposes & close, statements.bids, preference),)
    if genre is not Genre.JUDGMENT:
        return ()
    ends_opinion = np.minimum(places_in(prose.heading)[1], places_in(prose.paragraph)[1] + 1) < 2
    final = statements.decrees & (at_an_end | statements.personal) | statements.votes
    doubtful = statements.orders & (at_an_end | ends_opinion & ~statements.verdict)
    order = 3 * WELL_PLACED * at_an_end + OUTVOTED * _outvoted(prose, statements.votes) + WORDY * prose.length
    grounds = np.convolve(final, np.ones(REASONING + 1))[REASONING:] > 0
    early = np.arange(prose.sentence_count) <= prose.sentence_count / 3
    ours = statements.personal | prose.holds(Cue.APPEAL, Cue.THIS, Cue.HERE)
    asks, placed = statements.asks & (opening | early & ours), at_an_end | grounds
    return (
        essential(HOLDING, statements.holds, statements.opines & placed & ~statements.votes, WELL_PLACED * placed),
        essential(ORDER, final, doubtful, order + WELL_PLACED * statements.votes),
        essential(QUESTION, asks, statements.frames & opening, 2 * WELL_PLACED * opening),
    )


def essential_bonuses(essentials: Sequence[Essential], scores: Floats, fit: Bools) -> dict[str, Floats]:
    """What lifts the likeliest `fit` sentence for each essential above all the others, by the essential's name."""
    bonuses: dict[str, Floats] = {}
    taken = np.zeros(len(scores), bool)
    for name, preference, plain in essentials:
        merit = np.where(fit & ~taken, scores + preference, -np.inf)
        if np.isfinite(merit[best := merit.argmax()]) and not (plain & taken).any():
            lifted = scores.max() + 1 / (1 + len(bonuses))
            bonuses[name] = (np.arange(len(scores)) == best) * (lifted - scores[best])
            taken[best] = True
    return bonuses


def _outvoted(prose: Prose, voting: Bools) -> Bools:
    """Where several judges would allow or dismiss an appeal, the sentences of those who are fewer.

    The two verbs are one cue, but different terms.
    """
    verbs = (prose.cue == Cue.ALLOW) & voting[prose.sentence]
    votes = np.bincount(prose.term, verbs)[prose.term]
    return prose.by_sentence(verbs & (votes < votes[verbs].max(initial=0))) > 0
