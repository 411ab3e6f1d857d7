"""Makes the picks complement each other: each in turn lowers the sentences that would add little to it."""

from typing import NamedTuple

import numpy as np

from docsum_gui.model.genre import Genre
from docsum_gui.model.words import Floats, Ints
from docsum_gui.summary.word_pairs import WordPairs

KEPT = 0.25  # of a pair's worth, each time that a pick has it


class Breadth(NamedTuple):
    """How hard the picks of a genre are pushed apart. The weights were found by cross-validation, where pairs exist."""

    picks: int  # that are chosen so; the rest follow as the last of them left them
    wording: float  # times the log of the share of a sentence's likely wording that is still unsaid
    place: float = 0  # log odds for each earlier pick in the same stretch of the text


BREADTHS = {
    Genre.ARTICLE: Breadth(8, 0.5),
    Genre.JUDGMENT: Breadth(14, 0.9),
    Genre.REQUEST: Breadth(14, 0.9),
    Genre.RULES: Breadth(30, 1.0, 3.0),  # no rule matters more than the next, so each subject should have its turn
    Genre.CHAPTER: Breadth(14, 0.8, 0.15),
    Genre.SHORT: Breadth(8, 0.8),
}
STRETCHES = 14  # in a text; picks that are less than one apart count as being in the same


def coverage_costs(scores: Floats, pairs: WordPairs, chances: Floats, heading: Ints, genre: Genre) -> dict[str, Floats]:
    """What each sentence loses to the picks above it, in log odds. `heading` is the one that each is under.

    Costs only grow, so sorting by the lowered scores gives the order in which they were picked.
    """
    breadth, count = BREADTHS[genre], len(scores)
    worth, whole = chances.copy(), pairs.expected(chances)
    said, near, waiting = np.zeros(count), np.zeros(count), np.ones(count, bool)
    is_divided = np.bincount(heading + 1)[heading + 1] < count / 3  # a heading over much of the text names no subject
    for _ in range(min(breadth.picks, count)):
        pick = np.where(waiting, scores - said - near, -np.inf).argmax()
        waiting[pick] = False
        worth[pairs.mentions.term[pairs.mentions.sentence == pick]] *= KEPT
        said[waiting] = breadth.wording * np.log(whole / pairs.expected(worth))[waiting]
        nearness = np.maximum(1 - np.abs(np.arange(count) - pick) * STRETCHES / count / 2, 0)
        near[waiting] += breadth.place * np.maximum(nearness, is_divided & (heading == heading[pick]))[waiting]
    return {"said": -said, "near": -near}
