"""What makes a sentence a poor pick, whatever it is about. No written summary shows that, so it is set, not learned."""

import numpy as np

from docsum_gui.core.cues import FUNCTION_WORDS, PROSE_WORDS, Cue, among
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Opening
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.phrases import MIN_WIDTH
from docsum_gui.summary.prose import Prose, flattened

# Costs are in log odds. The best sentence of a document is some 3 above its average one.
GAP_COST = ((0.0, 0.15, 0.5), (0.0, 0.7, 8.0))  # shares of a sentence that are left out, and their costs
LOST_START_COST, LOST_END_COST = 6.0, 3.0
COLON_COST, QUESTION_COST = 2.0, 1.0
SURE = 0.9  # the chance of a word's opening or ending, above which it is believed
FORMULA_WIDTH = 50  # x-heights for which a displayed formula counts: most of a line
MIN_PLAIN_WORDS, MIN_PLAIN_SHARE = 3, 0.25  # in small letters, for a sentence to say something
MAX_PLEASANTRY = 25  # words
MAX_IDLE = 12  # words, as in "I hope that this letter finds you well."
MAX_FORMULA = 5  # words, as in "It is so ordered."


def gap_costs(prose: Prose) -> Floats:
    """For a sentence of which much is covered or passed over, or which has lost its start or its end."""
    words, count = prose.words, prose.sentence_count
    rows, sentence = flattened([sentence.words for sentence in prose.document.sentences])
    width = (words.box[rows, 2] - words.box[rows, 0]) / np.median(words.size[prose.rows])
    covered, omits = words.covered[rows], np.isin(rows, list(prose.document.omitted_after))
    hidden = np.bincount(sentence, width * covered + FORMULA_WIDTH * omits, count)
    share = hidden / np.maximum(hidden + np.bincount(sentence, width * ~covered, count), 1e-9)
    opens = np.diff(sentence, prepend=-1) != 0
    after_gap = np.roll(covered | omits, 1) & (sentence > 0)
    small = (words.opening[rows, Opening.LOWER] > SURE) & (after_gap | among(words.cue[rows], PROSE_WORDS))
    lost = np.bincount(sentence, opens & (covered | small), count) > 0
    runs_on = words.ending[rows][:, [Ending.NONE, Ending.COMMA, Ending.HYPHEN]].sum(axis=1) > SURE
    cut_off = np.bincount(sentence, np.roll(opens, -1) & runs_on & (words.term[rows] != NO_TERM), count) > 0
    return np.interp(share, *GAP_COST) + LOST_START_COST * lost + LOST_END_COST * cut_off


def unfinished_costs(prose: Prose) -> Floats:
    """For a sentence that leaves its point to what follows: it ends in a colon or a question mark."""
    last = np.diff(prose.sentence, append=-1) != 0
    costs = COLON_COST * (prose.ending == Ending.COLON) + QUESTION_COST * (prose.ending == Ending.QUESTION)
    return prose.by_sentence(last * costs)


def says_nothing(prose: Prose, statements: Statements) -> Bools:
    """A bare citation, a string of notation or a few words. None, if most are so: the text is in capitals, say."""
    is_word = (prose.width[prose.term] >= MIN_WIDTH) | prose.has_cue(*FUNCTION_WORDS)
    plain = prose.by_sentence(
        (prose.opening == Opening.LOWER) & is_word & ~prose.has_cue(Cue.CITATION, Cue.ABBREVIATION, Cue.ET_AL)
    )
    items = np.array([len(sentence.words) for sentence in prose.document.sentences])  # symbols too
    bare = (plain < MIN_PLAIN_WORDS) | (plain < MIN_PLAIN_SHARE * items)
    if bare.mean() > 0.6:
        return np.zeros(len(bare), bool)
    cites = prose.by_sentence((prose.place == 0) & (prose.cue == Cue.CITATION)) > 0
    cites &= prose.by_sentence(prose.opening == Opening.DIGIT) > 0
    is_last = np.diff(prose.sentence, append=-1) != 0
    own = prose.by_sentence((prose.opening == Opening.LOWER) & ~prose.has_cue(*PROSE_WORDS))
    cites |= (prose.by_sentence(is_last & (prose.opening == Opening.DIGIT)) > 0) & (own < MIN_PLAIN_WORDS)  # a page
    return (bare | cites) & ~(statements.orders | statements.holds | statements.requests)


def is_pleasantry(prose: Prose, statements: Statements, genre: Genre) -> Bools:
    """Thanks, an offer to answer questions, a closing formula, or a letter's first or last words if they are idle."""
    you, index = prose.holds(Cue.YOU, Cue.MY), np.arange(prose.sentence_count)
    polite = prose.holds(Cue.THANKS) & (you | statements.personal)
    polite |= you & prose.holds(Cue.QUESTION) & (prose.holds(Cue.HEREBY) | (genre is Genre.REQUEST))
    if genre is Genre.REQUEST:
        beside = np.bincount(prose.paragraph, polite)[prose.paragraph] > 0
        at_end = ((index == 0) | (index >= len(index) - 2)) & statements.personal
        idle = (prose.length <= MAX_IDLE) & (prose.by_sentence(prose.is_number[prose.term]) == 0)
        polite |= (at_end | beside) & idle & prose.holds(Cue.YOU) & ~statements.bids
    formula = prose.holds(Cue.ORDERED) & (prose.length <= MAX_FORMULA)
    meant = statements.orders | statements.holds | statements.requests
    return (polite & (prose.length <= MAX_PLEASANTRY) | formula) & ~meant
