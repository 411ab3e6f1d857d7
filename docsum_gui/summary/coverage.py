"""Makes the picks a whole: what the genre must have comes first, and each further pick adds most to those before."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.curves import best_first
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.prose import Prose, ends_of, places_in

if TYPE_CHECKING:
    from docsum_gui.summary.scoring import SectionsEvidence

OF_ONE_PARAGRAPH = 2  # picks, or a third of them if that is more; a further one is lowered
GUIDE = 4.0  # log odds for a sentence that makes a point of the abstract in full
ROLE_SHARES = np.array([1.0, 2.0, 3.0])  # of six picks, those that tell the problem, what was done and what was found
ROLE_COST = 0.7  # log odds, for each share that a role has had more than the least told one
UNTOLD_COST = 3.0  # for the other roles, when the last of the six picks are needed for one that is untold
STRETCHES = 7  # in a text; picks that are less than one apart count as near

HOLDING, ORDER, QUESTION, REQUEST = "the holding", "the order", "the question", "the request"
# Log odds that settle which of several such sentences is meant.
WELL_PLACED = 1.5  # where courts put it; the same words in mid-text mostly settle a lesser point
WEAK_SIGN = -3.0
OUTVOTED = -8.0
WORDY = -0.15  # for each word of an order, which says little more by being long
REASONING = 8  # sentences before an order, in which its ground is given


class Breadth(NamedTuple):
    """How the picks of a genre are pushed apart. Where pairs exist, cross-validation found the weight of wording."""

    picks: int  # that are chosen so; the rest follow by their scores
    wording: float  # times the log of the share of a sentence that is likely wording and still unsaid
    place: float = 0  # log odds for each earlier pick in the same stretch of the text
    subject: float = 0  # times the Dice overlap of terms with each earlier pick
    paragraph: float = 0  # log odds, once its paragraph has had its picks


BREADTHS = {
    Genre.ARTICLE: Breadth(15, 0.3, 0.2, paragraph=8.0),
    Genre.JUDGMENT: Breadth(14, 5.0),
    Genre.REQUEST: Breadth(14, 2.0),
    Genre.RULES: Breadth(30, 0.5, 5.0, 10.0),  # no rule matters more than the next: each subject has its turn
    Genre.CHAPTER: Breadth(14, 3.0, 0.15),
    Genre.SHORT: Breadth(8, 1.0),
}


def pick_in_turn(
    scores: Floats, evidence: "SectionsEvidence", chances: Floats, roles: Floats
) -> tuple[Ints, dict[str, Floats]]:
    """The order of the sentences, and the most that each lost to the picks above it, in log odds.

    `chances` are those of each pair of words to be in a summary, and `roles` those of each sentence to have each role.
    After the genre's `picks` the rest follow by their scores. Of those, only the ones that were passed over lose.
    """
    pairs, mentions, heading, points = evidence.pairs, evidence.mentions, evidence.heading, evidence.points
    breadth = BREADTHS[evidence.genre]
    count, unsaid, whole = len(scores), chances.copy(), pairs.log_share(chances)
    costs, waiting = dict[str, Floats](), np.ones(count, bool)
    near, alike, in_paragraph, lost = np.zeros((4, count))
    unmade, guidance = np.ones(len(points)), points.max(axis=0, initial=0)
    is_divided = np.bincount(heading + 1)[heading + 1] < count / 3  # a heading over much of the text names no subject
    picks: list[int] = []
    while len(picks) < min(breadth.picks, count):
        pick = int(np.where(waiting, scores - lost, -np.inf).argmax())
        waiting[pick] = False
        picks.append(pick)
        shared = pairs.shared_with(pick)
        unsaid[shared] **= 2  # the chance that a summary has the pair once more
        nearness = np.maximum(1 - np.abs(np.arange(count) - pick) * STRETCHES / count, 0)
        near += breadth.place * np.maximum(nearness, is_divided & (heading == heading[pick]))
        in_paragraph += mentions.paragraph == mentions.paragraph[pick]
        if breadth.subject:
            shared_terms = mentions.by_sentence(np.isin(mentions.term, mentions.term[mentions.sentence == pick]))
            alike += breadth.subject * 2 * shared_terms / (mentions.size + mentions.size[pick])
        unmade *= 1 - points[:, pick] / np.maximum(points.max(axis=1), 1e-9)
        now = {
            "said": breadth.wording * (whole - pairs.log_share(unsaid)),
            "near": near,
            "same terms": alike,
            "same paragraph": breadth.paragraph * (in_paragraph >= max(OF_ONE_PARAGRAPH, len(picks) // 3 + 1)),
            "point made": GUIDE * (guidance - (points * unmade[:, None]).max(axis=0, initial=0)),
            "role told": _role_costs(roles, picks),
        }
        lost = sum(now.values(), np.zeros(count))
        costs = {name: np.maximum(costs.get(name, 0), cost * waiting) for name, cost in now.items()}
    rest, counts = best_first(scores), ~waiting | (scores > scores[picks].min())
    return np.append(picks, rest[waiting[rest]]), {name: -cost * counts for name, cost in costs.items()}


def _role_costs(roles: Floats, picks: Sequence[int]) -> Floats:
    if not len(roles):
        return np.zeros(roles.shape[1])
    told = roles[:, picks].sum(axis=1) / ROLE_SHARES
    untold = roles[:, picks].max(axis=1) < 0.5
    is_due = 0 < ROLE_SHARES.sum() - len(picks) <= untold.sum()
    return (ROLE_COST * (told - told.min()) + UNTOLD_COST * is_due * ~untold) @ roles


class Essential(NamedTuple):
    """What a summary of its genre must state, such as the holding of a judgment."""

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
    return prose.any_in(verbs & (votes < votes[verbs].max(initial=0)))
