"""What makes a sentence a poor pick, whatever it is about: it is broken, unfinished, or says nothing."""

import numpy as np

from docsum_gui.core.cues import FUNCTION_WORDS, PROSE_WORDS, Cue, among
from docsum_gui.core.genre import Genre
from docsum_gui.core.quoting.gaps import find_gaps
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Opening
from docsum_gui.summary.curves import Features, shipped_curves
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.phrases import MIN_WIDTH
from docsum_gui.summary.prose import Prose, next_of, places_in, previous_of

# Costs are in log odds. The best sentence of a document is some 3 above its average one.
GAP_COST = ((0.0, 0.15, 0.5), (0.0, 0.7, 8.0))  # shares of a sentence that are left out, and their costs
LOST_START_COST, LOST_END_COST = 6.0, 3.0
COLON_COST, QUESTION_COST = 2.0, 1.0
NOTATION_COST = ((0.03, 0.2), (0.0, 3.0))  # shares of a sentence that are signs and lone letters, and their costs
SUMS_COST = ((0.25, 0.4), (0.0, 1.5))  # shares that are numbers, as in a worked calculation
SIGNPOST_COST, EXAMPLE_COST, LEANING_COST = 1.2, 1.0, 1.2
QUOTED_COST = 5.0  # for what a judgment quotes from another court, which it may well reverse
BARRED_COST = 30.0  # more than any sentence can make up
BARS = ("says nothing", "pleasantry")  # the handicaps that cost so much
SURE = 0.9  # the chance of a word's opening or ending, above which it is believed
FORMULA_WIDTH = 50  # x-heights for which a displayed formula counts: most of a line
MIN_PLAIN_WORDS, MIN_PLAIN_SHARE = 3, 0.25  # in small letters, for a sentence to say something
MAX_PLEASANTRY = 25  # words
MAX_IDLE = 12  # words, as in "I hope that this letter finds you well."
MAX_FORMULA = 5  # words, as in "It is so ordered."

NO_END = (Cue.ET_AL, Cue.ABBREVIATION, Cue.INITIAL, Cue.FIGURE)
OUTSIDE_BODY = (Cue.IMPRINT, Cue.AFFILIATION, Cue.AUTHOR, Cue.DECLARATION, Cue.KEYWORDS, Cue.INITIAL)
LINE_STEP = 4.5  # x-heights; the next line of a paragraph is no further down, unless it is double-spaced


def handicaps(prose: Prose, stop: Bools, statements: Statements, genre: Genre) -> dict[str, Floats]:
    """What each flaw takes from each sentence's score.

    A match with a written summary does not show how a pick reads among the others, so these are set and not learned.
    """
    costs = {
        "leans": LEANING_COST * _leans(prose),
        "broken": np.logaddexp(0, -shipped_curves("wholeness")(fault_features(prose, stop))),
        "gaps": _gap_costs(prose),
        "says nothing": BARRED_COST * _says_nothing(prose, statements),
        "pleasantry": BARRED_COST * _is_pleasantry(prose, statements, genre),
        "unfinished": _unfinished_costs(prose),
        "quoted": QUOTED_COST * statements.quoted * (genre is Genre.JUDGMENT),
    }
    return {name: -cost for name, cost in (costs | _digression_costs(prose, genre)).items()}


def _leans(prose: Prose) -> Bools:
    """Whether a sentence needs the one before, or a figure: it opens with a pronoun or with "Table 1"."""
    about_the_work = next_of(prose.has_cue(Cue.STUDY, Cue.RESULTS))  # "This paper", "These findings"
    pronoun = (prose.cue == Cue.THEY) | (prose.has_cue(Cue.THIS, Cue.THESE) & ~about_the_work)
    opens = prose.place == previous_of(prose.has_cue(Cue.HOWEVER, Cue.MOREOVER, Cue.THEREFORE) & (prose.place == 0))
    leans = prose.any_in(opens & (pronoun & (prose.sentence > 0) | prose.has_cue(Cue.FIGURE, Cue.TABLE)))
    # What follows "These data suggest that" or "It was found that" stands alone.
    finds = prose.any_in(prose.has_cue(Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.CONCLUSION) & (prose.place <= 4))
    return leans & ~(finds & ~prose.holds(Cue.FIGURE, Cue.TABLE))


def _gap_costs(prose: Prose) -> Floats:
    """For a sentence of which much is covered or passed over, or which has lost its start or its end."""
    words, count, (rows, sentence) = prose.words, prose.sentence_count, prose.printed
    gaps = find_gaps(prose.document, [sentence.words for sentence in prose.document.sentences])
    width = (words.box[rows, 2] - words.box[rows, 0]) / np.median(words.size[prose.rows])
    covered, omits = words.covered[rows], np.isin(rows, np.concatenate(gaps))
    hidden = np.bincount(sentence, width * covered + FORMULA_WIDTH * omits, count)
    share = hidden / np.maximum(hidden + np.bincount(sentence, width * ~covered, count), 1e-9)
    opens = np.diff(sentence, prepend=-1) != 0
    after_gap = previous_of(covered | omits) & (sentence > 0)
    first, last = rows[opens], rows[next_of(opens)]
    is_cut = after_gap[opens] | (sentence[opens] == 0) | among(words.cue[first], PROSE_WORDS)
    lost = words.covered[first] | (words.opening[first, Opening.LOWER] > SURE) & is_cut
    runs_on = words.ending[last][:, [Ending.NONE, Ending.COMMA, Ending.HYPHEN]].sum(axis=1) > SURE
    cut_off = runs_on & (words.term[last] != NO_TERM)
    return np.interp(share, *GAP_COST) + LOST_START_COST * lost + LOST_END_COST * cut_off


def _unfinished_costs(prose: Prose) -> Floats:
    """For a sentence that leaves its point to what follows: it ends in a colon or a question mark."""
    costs = COLON_COST * (prose.ending == Ending.COLON) + QUESTION_COST * (prose.ending == Ending.QUESTION)
    return prose.by_sentence(prose.is_last * costs)


def _digression_costs(prose: Prose, genre: Genre) -> dict[str, Floats]:
    """For sentences that serve the exposition and tell nothing alone: notation, signposts, and steps of an example."""
    if genre not in (Genre.ARTICLE, Genre.CHAPTER):
        return dict.fromkeys(("notation", "signpost", "example"), np.zeros(prose.sentence_count))
    rows, sentence = prose.printed
    digit = prose.words.opening.take(rows, 0).argmax(axis=1) == Opening.DIGIT
    # "n = 30" and "P < 0.05" report something, unlike "let G = (V, T)".
    signs = np.bincount(sentence, (prose.words.term[rows] == NO_TERM) & ~next_of(digit), prose.sentence_count)
    letters = (prose.width < MIN_WIDTH)[prose.term] & ~prose.is_number[prose.term]
    letters &= prose.has_cue(Cue.NONE, Cue.INITIAL)
    notation = (signs + prose.by_sentence(letters) - 1) / (prose.length + signs + 1)

    is_label = prose.has_cue(Cue.FIGURE, Cue.TABLE, *[Cue.STATUTE] * (genre is Genre.ARTICLE))  # "Section 3"
    brackets = np.cumsum(prose.opening == Opening.BRACKET)
    unbracketed = brackets == brackets[np.maximum(np.arange(len(brackets)) - 3, 0)]
    points = prose.any_in(is_label & (unbracketed | (prose.place < 3)) & (prose.opening != Opening.BRACKET))

    begins = prose.any_in(prose.has_cue(Cue.EXAMPLE) & (prose.place < 4))  # "Suppose", "For example"
    last_begun = np.maximum.accumulate(np.where(begins, np.arange(len(begins)), -1))
    follows = (last_begun >= 0) & (prose.paragraph[last_begun] == prose.paragraph)
    headed = np.array([*(Cue.EXAMPLE in prose.words.cue[one.words] for one in prose.document.headings), False])
    figures = prose.share_in(prose.is_number[prose.term])
    example = EXAMPLE_COST * np.maximum(begins | headed[prose.heading], follows / 2) + np.interp(figures, *SUMS_COST)
    return {"notation": np.interp(notation, *NOTATION_COST), "signpost": SIGNPOST_COST * points, "example": example}


def _says_nothing(prose: Prose, statements: Statements) -> Bools:
    """A bare citation, a string of notation or a few words. None, if most are so: the text is in capitals, say."""
    is_word = (prose.width[prose.term] >= MIN_WIDTH) | prose.has_cue(*FUNCTION_WORDS)
    plain = prose.by_sentence(
        (prose.opening == Opening.LOWER) & is_word & ~prose.has_cue(Cue.CITATION, Cue.ABBREVIATION, Cue.ET_AL)
    )
    items = np.array([len(sentence.words) for sentence in prose.document.sentences])  # symbols too
    bare = (plain < MIN_PLAIN_WORDS) | (plain < MIN_PLAIN_SHARE * items)
    if bare.mean() > 0.6:
        return np.zeros(len(bare), bool)
    cites = prose.any_in((prose.place == 0) & (prose.cue == Cue.CITATION)) & prose.any_in(
        prose.opening == Opening.DIGIT
    )
    own = prose.by_sentence((prose.opening == Opening.LOWER) & ~prose.has_cue(*PROSE_WORDS))
    cites |= prose.any_in(prose.is_last & (prose.opening == Opening.DIGIT)) & (own < MIN_PLAIN_WORDS)  # a page
    return (bare | cites) & ~(statements.orders | statements.holds | statements.requests)


def _is_pleasantry(prose: Prose, statements: Statements, genre: Genre) -> Bools:
    """Thanks, an offer to answer questions, a closing formula, or a letter's first or last words if they are idle."""
    you, index = prose.holds(Cue.YOU, Cue.MY), np.arange(prose.sentence_count)
    polite = prose.holds(Cue.THANKS) & (you | statements.personal)
    polite |= you & prose.holds(Cue.QUESTION) & (prose.holds(Cue.HEREBY) | (genre is Genre.REQUEST))
    if genre is Genre.REQUEST:
        beside = np.bincount(prose.paragraph, polite)[prose.paragraph] > 0
        at_end = ((index == 0) | (index >= len(index) - 2)) & statements.personal
        idle = (prose.length <= MAX_IDLE) & ~prose.any_in(prose.is_number[prose.term])
        polite |= (at_end | beside) & idle & prose.holds(Cue.YOU) & ~statements.bids
    formula = prose.holds(Cue.ORDERED) & (prose.length <= MAX_FORMULA)
    meant = statements.orders | statements.holds | statements.requests
    return (polite & (prose.length <= MAX_PLEASANTRY) | formula) & ~meant


def fault_features(prose: Prose, stop: Bools) -> Features:
    """The signs by which models/wholeness.json tells a whole sentence of the body from one that was cut wrongly."""
    words, count, (rows, sentence) = prose.words, prose.sentence_count, prose.printed
    starts = np.searchsorted(sentence, np.arange(count))
    lasts = np.append(starts[1:], len(rows)) - 1
    inner = np.diff(sentence, append=-1) == 0

    def most(values: Floats) -> Floats:
        return np.maximum.reduceat(values.astype(float), starts)

    def mean(values: Floats) -> Floats:
        return np.add.reduceat(values.astype(float), starts) / (lasts + 1 - starts)

    opening, ending = words.opening.take(rows, 0).T, words.ending.take(rows, 0).T
    capital = opening[Opening.CAPITAL] + opening[Opening.CAPITALS]
    period = ending[Ending.PERIOD] + ending[Ending.QUESTION]
    abbreviated = among(words.cue[rows], NO_END)
    opens = np.where(np.isin(words.term[rows], prose.terms[stop]), capital, 0)  # "The", "In"
    next_capital, next_opens = next_of(capital) * inner, next_of(opens) * inner
    usual = np.median(words.size[rows])
    size, drop = words.size[rows] / usual, np.diff(words.baseline[rows], append=0) / usual
    jumps = inner & ((np.diff(words.leaf[rows], append=0) != 0) | (np.abs(drop) > 2 * LINE_STEP))
    closes = period[lasts] * np.where(abbreviated[lasts], 0.5, 1)
    before, after = places_in(prose.paragraph)
    return {
        "opens": capital[starts],
        "opens with a stop word": opens[starts],
        "opens as a caption": np.isin(words.cue[rows[starts]], (Cue.FIGURE, Cue.TABLE)),
        "closes": closes,
        "closes on a narrow word": np.minimum(np.diff(words.core[rows[lasts]]).ravel() / words.size[rows[lasts]], 5),
        "previous closes": np.append(1, closes[:-1]),
        "next opens": np.append(capital[starts[1:]], 1),
        "inner period": most(period * inner * ~abbreviated),
        "inner end": most(period * next_capital * ~abbreviated),
        "inner end after abbreviation": most(period * next_capital * abbreviated),
        "inner opening": most(next_opens),
        "length": np.log(np.maximum(prose.length, 1)),
        "stop words": prose.share_in(stop[prose.term]),
        "unrepeated terms": prose.share_in(prose.frequency[prose.term] == 1),
        "capitals": mean(capital),
        "numbers": mean(opening[Opening.DIGIT]),
        "symbols": mean(words.term[rows] == NO_TERM),
        "outside words": prose.share_in(prose.has_cue(*OUTSIDE_BODY)),
        "size": np.abs(np.log(mean(size))),
        "bold": mean(words.bold[rows]),
        "bold opening": words.bold[rows[starts]],
        "italic": mean(words.italic[rows]),
        "jumps": np.minimum(np.bincount(sentence, jumps, count), 2),
        "before in paragraph": np.minimum(before, 2),
        "after in paragraph": np.minimum(after, 2),
        "sentences before": np.minimum(np.arange(count), 6),
        "sentences after": np.minimum(np.arange(count)[::-1], 6),
    }
