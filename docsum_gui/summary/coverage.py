"""Makes the picks complement each other: each in turn is the sentence that adds most to those before it."""

from typing import NamedTuple

import numpy as np

from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Floats, Ints
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.word_pairs import WordPairs

AGAIN = 0.8  # a summary that has a pair has it once more with this times its chance of having it at all
STRETCHES = 7  # in a text; picks that are less than one apart count as near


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
