"""How likely a sentence is to be one whole sentence of the body, and no fault of segmentation."""

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Opening
from docsum_gui.summary.curves import Features, shipped_curves
from docsum_gui.summary.prose import Prose, flattened, places_in

NO_END = (Cue.ET_AL, Cue.ABBREVIATION, Cue.INITIAL, Cue.FIGURE)
OUTSIDE_BODY = (Cue.IMPRINT, Cue.AFFILIATION, Cue.AUTHOR, Cue.DECLARATION, Cue.KEYWORDS, Cue.INITIAL)
LINE_STEP = 4.5  # x-heights; the next line of a paragraph is no further down, unless it is double-spaced


def log_wholeness(prose: Prose, stop: Bools) -> Floats:
    return -np.logaddexp(0, -shipped_curves("wholeness")(fault_features(prose, stop)))


def fault_features(prose: Prose, stop: Bools) -> Features:
    words, count = prose.words, prose.sentence_count
    rows, sentence = flattened([sentence.words for sentence in prose.document.sentences])
    starts = np.searchsorted(sentence, np.arange(count))
    lasts = np.append(starts[1:], len(rows)) - 1
    inner, length = np.diff(sentence, append=-1) == 0, np.maximum(prose.length, 1)

    def most(values: Floats) -> Floats:
        return np.maximum.reduceat(values.astype(float), starts)

    def mean(values: Floats) -> Floats:
        return np.add.reduceat(values.astype(float), starts) / (lasts + 1 - starts)

    capital = words.opening[rows][:, [Opening.CAPITAL, Opening.CAPITALS]].sum(axis=1)
    period = words.ending[rows][:, [Ending.PERIOD, Ending.QUESTION]].sum(axis=1)
    abbreviated = np.isin(words.cue[rows], NO_END)
    opens = np.where(np.isin(words.term[rows], prose.terms[stop]), capital, 0)  # "The", "In"
    next_capital, next_opens = np.roll(capital, -1) * inner, np.roll(opens, -1) * inner
    size = words.size[rows] / np.median(words.size[rows])
    drop = np.diff(words.baseline[rows], append=0) / np.median(words.size[rows])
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
        "length": np.log(length),
        "stop words": prose.by_sentence(stop[prose.term]) / length,
        "unrepeated terms": prose.by_sentence(prose.frequency[prose.term] == 1) / length,
        "capitals": mean(capital),
        "numbers": mean(words.opening[rows, Opening.DIGIT]),
        "symbols": mean(words.term[rows] == NO_TERM),
        "outside words": prose.by_sentence(prose.has_cue(*OUTSIDE_BODY)) / length,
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
