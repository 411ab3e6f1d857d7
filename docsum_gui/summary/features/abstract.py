"""The abstract as a guide: which sentences of the body make each of its points."""

from dataclasses import replace

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Ending, Floats, Ints, Opening
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.prose import Prose, distinct_pairs

MAX_POINTS = 30  # sentences; an abstract with more is a text of its own
MORE = 0.4  # the weight of the sentence's size in an overlap, against that of the point's; Dice has a half
FEW = 2  # terms added to both sizes, so that two words of a short sentence prove little
SAME_POINT = (0.15, 0.55)  # overlaps that mean nothing, and the same point
FAINT = 0.3  # a point that no sentence makes better than this is raised no further
BACKGROUND = 0.6  # the worth of the points that an abstract makes before it turns to its own work
OWN_WORK = (Cue.WE, Cue.OUR, Cue.HERE, Cue.STUDY, Cue.PRESENT, Cue.AIM, Cue.WAS, Cue.FOUND)
FINDING = 1.3  # and of those that say what was found
FINDS = (Cue.SHOW, Cue.SUGGEST, Cue.FOUND, Cue.RESULTS, Cue.CONCLUSION, Cue.SIGNIFICANT)
SAME_TYPE = 0.6  # of the abstract's words are in the body's classes: 0.9 if it is in the body's type, and else 0.4
CANDIDATES, MAX_PRINTS = 40, 40  # classes of the body that are tried for one of the abstract, and words of each
WIDTH_SPREAD, ANY_WIDTH = 0.055, 0.45  # of the log of a width: between two typefaces, and between any two words
BLUR = 0.3  # x-heights added to a width, since a pixel is much of a narrow word
TALL, DEEP = 1.2, 0.25  # x-heights above and below the baseline, beyond which a word has an ascender or a descender
MISSEEN = 0.04  # the chance that two prints of a word differ in one such sign
COPIED, AGAIN = 0.2, 0.4  # the chances that a word of the abstract keeps a neighbour from the body, and then the next
MAX_FIT = 100  # times likelier than by chance; no neighbour proves more, since its own match may be wrong
ROUNDS = 2
SURE = 0.3  # the chance from which a class is taken for another


def abstract_points(prose: Prose, mentions: Mentions) -> Floats:
    """How well each sentence of the body makes each point of the abstract, from 0 to about 1, by shared terms.

    A sentence may say more than the abstract does at less cost than it may say less, so the concrete one wins.
    """
    if not prose.document.abstract:
        return np.zeros((0, prose.sentence_count))
    abstract = Prose.of(replace(prose.document, sentences=prose.document.abstract[:MAX_POINTS]))
    overlaps = np.zeros((abstract.sentence_count, prose.sentence_count))
    if not len(abstract.term):
        return overlaps
    in_body = body_terms(abstract, prose)[abstract.term]
    counts = (in_body < 0) | np.isin(in_body, mentions.terms)
    size = np.bincount(distinct_pairs(abstract.sentence[counts], abstract.term[counts])[0], minlength=len(overlaps))
    said = np.zeros((len(overlaps), prose.term_count + 1), bool)  # the last column is for words that the body lacks
    said[abstract.sentence, in_body] = True
    for point, own in enumerate(said[:, mentions.terms[mentions.term]]):
        overlaps[point] = mentions.by_sentence(own) / (MORE * mentions.size + (1 - MORE) * size[point] + FEW)
    own_work = np.logical_or.accumulate(abstract.holds(*OWN_WORK))
    made = np.interp(overlaps, SAME_POINT, (0, 1))
    made /= np.sqrt(np.maximum(made.max(axis=1, keepdims=True), FAINT))  # a point that is reworded counts too
    worth = np.where(own_work | ~own_work[-1], np.where(abstract.holds(*FINDS), FINDING, 1), BACKGROUND)
    return made * worth[:, None]


def body_terms(abstract: Prose, body: Prose) -> Ints:
    """For each term of the abstract, the same word's term in the body, or -1."""
    place = np.minimum(np.searchsorted(body.terms, abstract.terms), body.term_count - 1)
    same = np.where(body.terms[place] == abstract.terms, place, -1)
    if body.has_text or np.mean(same[abstract.term] >= 0) >= SAME_TYPE:
        return same
    candidates, chances = _same_word_chances(abstract, body)
    return np.where(chances.max(axis=1) >= SURE, candidates[np.arange(len(chances)), chances.argmax(axis=1)], same)


def _same_word_chances(abstract: Prose, body: Prose) -> tuple[Ints, Floats]:
    """For each class of an abstract in another typeface: some classes of the body, and the chance that it is each.

    It is solved like a cipher. A word's looks leave a few dozen candidates, and the right one is that whose
    neighbours fit too, since an abstract repeats the body's phrases.
    """
    prior = body.frequency / len(body.term)
    fits = _looks(abstract, body)  # how much likelier than by chance each two classes are one word
    count = min(CANDIDATES, body.term_count)
    own, candidates = np.arange(len(fits))[:, None], np.argpartition(-fits * prior, count - 1, axis=1)[:, :count]
    log_odds = np.log((fits * prior)[own, candidates])

    # Each word of the abstract beside the first prints of each of its candidates, unless its cue tells what it is.
    word, slot = np.nonzero((abstract.cue == Cue.NONE)[:, None] & np.ones(count, bool))
    term = candidates[abstract.term[word], slot]
    prints = np.minimum(body.frequency[term], MAX_PRINTS)
    pair = np.repeat(np.arange(len(word)), prints)
    first = (np.cumsum(body.frequency) - body.frequency)[term] - (np.cumsum(prints) - prints)
    here, there = word[pair], np.argsort(body.term, kind="stable")[first[pair] + np.arange(len(pair))]
    beside = {
        step: abstract.term.take(here + step, mode="wrap") * body.term_count + body.term.take(there + step, mode="wrap")
        for step in (-2, -1, 1, 2)
    }
    for _ in range(ROUNDS):
        fit = {step: np.minimum(fits.take(classes), MAX_FIT) for step, classes in beside.items()}
        before, after = (1 - COPIED + COPIED * fit[k] * (1 - AGAIN + AGAIN * fit[2 * k]) for k in (-1, 1))
        odds = log_odds.copy()
        np.add.at(odds, (abstract.term[word], slot), np.log(np.bincount(pair, before * after, len(word)) / prints))
        chances = np.exp(odds - odds.max(axis=1, keepdims=True))
        for _ in range(ROUNDS):  # two classes are seldom one word
            chances /= chances.sum(axis=1, keepdims=True)
            chances /= np.maximum(np.bincount(candidates.ravel(), chances.ravel()), 1)[candidates]
        chances /= chances.sum(axis=1, keepdims=True)
        fits = np.zeros_like(fits)
        fits[own, candidates] = chances / prior[candidates]
    return candidates, chances


def _looks(abstract: Prose, body: Prose) -> Floats:
    """The likelihood ratio that each two classes are one word, by their widths and by the signs of `_signs`."""
    ours, theirs = _signs(abstract), _signs(body)
    kinds, kind = np.unique(ours, axis=1, return_inverse=True)
    ratio: Floats = np.ones((kinds.shape[1], body.term_count), np.float32)
    for own, other in zip(kinds, theirs, strict=True):
        usual = np.bincount(other, body.frequency, own.max() + 1)[own] / len(body.term)
        ratio = ratio * np.where(own[:, None] == other, 1 / (usual[:, None] + MISSEEN), MISSEEN).astype(np.float32)
    wider = np.subtract.outer(*(np.log(prose.width + BLUR, dtype=np.float32) for prose in (abstract, body)))
    # The same cue is mostly the same word, which shows how much wider the abstract's typeface is.
    own, other = np.nonzero((ours[0][:, None] == theirs[0]) & (ours[0] != Cue.NONE)[:, None])
    is_alike = (ours[:, own] == theirs[:, other]).all(axis=0) & (np.abs(wider[own, other]) < ANY_WIDTH / 2)
    weights = is_alike * abstract.frequency[own] * body.frequency[other]
    wider -= weights @ wider[own, other] / max(weights.sum(), 1)
    return ratio[kind] * (np.exp(-0.5 * (wider / WIDTH_SPREAD) ** 2) * (ANY_WIDTH / WIDTH_SPREAD) + MISSEEN / 4)


def _signs(prose: Prose) -> Ints:
    """What each term keeps in any typeface: its cue, whether it has an ascender or a descender, and how it opens."""
    words, rows = prose.words, prose.rows
    tall = words.baseline[rows] - words.box[rows, 1] > TALL * words.size[rows]
    deep = words.box[rows, 3] - words.baseline[rows] > DEEP * words.size[rows]
    deep &= ~np.isin(prose.ending, (Ending.COMMA, Ending.BRACKET)) | (prose.frequency[prose.term] > 3)
    cue = np.zeros(prose.term_count, np.intp)
    cue[prose.term] = prose.cue
    shares = map(prose.by_term, (tall, deep, prose.opening == Opening.LOWER, prose.opening == Opening.DIGIT))
    return np.array([cue, *(share > 0.5 for share in shares)])
