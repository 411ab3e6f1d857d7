"""Where sentences and paragraphs end."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import FUNCTION_WORDS, Cue, among
from docsum_gui.core.scripts import LATIN
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Ints, Opening, Words
from docsum_gui.structure.layout.stand_ins import breaks_at_bars
from docsum_gui.structure.roles.classifiers import Features, classify
from docsum_gui.structure.sentences.flow import Flow
from docsum_gui.structure.sentences.short_forms import inner_periods


class Break(IntEnum):
    """What follows a word."""

    NONE = 0
    SENTENCE = auto()
    PARAGRAPH = auto()


FEWEST_STOPS = 0.028  # to a word; with fewer, the sentences are very long or the periods are not being seen
WIDEST_SHORT_FORM = 2.6  # x-heights: two letters
ENDLESS = 250  # words; hardly a deed has so long a sentence
PIECE = 25  # words at least, and twice that at most, of what is cut from such a text
ONE_LETTER = 1.9  # x-heights; a capital alone may be a symbol
CAPITAL_HEIGHT = 1.25  # x-heights
OPENERS = (
    Cue.WE,
    Cue.OUR,
    Cue.HERE,
    Cue.THIS,
    Cue.THESE,
    Cue.THE,
    Cue.OVERALL,
    Cue.HOWEVER,
    Cue.THEREFORE,
    Cue.MOREOVER,
    Cue.THEY,
)
SHORT_FORMS = {
    "et al.": (Cue.ET_AL,),
    "abbreviation": (Cue.ABBREVIATION,),
    "initial": (Cue.INITIAL,),
    "Fig.": (Cue.FIGURE, Cue.TABLE),
}


def find_breaks(flow: Flow) -> Ints:
    """The Break after each word."""
    words, rows, opens = flow.lines.words, flow.rows, _paragraph_openings(flow)
    caseless = words.caseless[rows]
    breaks = _caseless_breaks(flow, opens) if caseless.all() else _cased_breaks(flow, opens)
    if caseless.any() and not caseless.all():
        breaks[caseless] = _caseless_breaks(flow, opens)[caseless]
    if words.covered[rows].any():
        beside, ends = breaks_at_bars(words, rows, opens)
        breaks[beside] = (ends * (1 + shifted(opens, 1)))[beside]
    return np.maximum(breaks, cuts_of_endless(words, rows, breaks > Break.NONE))


def _caseless_breaks(flow: Flow, opens: Bools) -> Ints:
    """Where no capital can confirm a stop, the stop decides."""
    at_break, breaks = np.zeros(len(flow.rows), bool), flow.line_breaks
    at_break[flow.lines.runs.last] = (
        (breaks["next indent"] > 0.5) | (breaks["drop"] > 0.5) | (breaks["room for the next word"] > 0.7)
    )
    closed = (flow.stop > 0.5) | (at_break & (flow.stop > 0.1))
    closed &= ~inner_periods(flow.segments.layout, flow.rows)
    return np.where((closed & at_break) | shifted(opens, 1), Break.PARAGRAPH, closed)


def _cased_breaks(flow: Flow, opens: Bools) -> Ints:
    places = candidates(flow)
    chances = classify("breaks", break_features(flow, places))
    chances[(flow.stop[places] < 0.1) & (flow.opening[places + 1, Opening.LOWER] > 0.9), Break.NONE] = 1
    breaks = np.zeros(len(flow.rows), int)
    breaks[places] = (chances[:, Break.NONE] < 0.5) * (1 + (chances[:, Break.PARAGRAPH] > chances[:, Break.SENTENCE]))
    layout, rows = flow.segments.layout, flow.rows
    if layout.route == "image" and layout.words.main_script(rows) != LATIN:  # whose capitals vision knows less well
        breaks = np.maximum(breaks, _stops_before_tall_words(flow))
    breaks[inner_periods(layout, rows) & ~shifted(opens, 1)] = Break.NONE
    return np.maximum(breaks, _ends_at_displays(flow))


def cuts_of_endless(words: Words, rows: Ints, ends: Bools) -> Bools:
    """Where to cut what runs on for too long to be a sentence, as a text with no punctuation does."""
    cuts, runs = np.zeros(len(rows), bool), Runs(np.append(True, ends[:-1]))
    endless = runs.lengths > ENDLESS
    if endless.any():
        pause = 4 * (1 - words.ending[rows, Ending.NONE] - words.ending[rows, Ending.HYPHEN])
        pause += 2 * shifted(words.opening[rows, Opening.CAPITAL], 1) + (np.diff(words.line[rows], append=0) != 0)
        pause -= 9 * shifted(words.continues[rows], 1)
        for start, last in zip(runs.first[endless].tolist(), runs.last[endless].tolist(), strict=True):
            while last - start > 2 * PIECE:
                start += PIECE + int(pause[start + PIECE :][:PIECE].argmax())
                cuts[start] = True
    return cuts


def _ends_at_displays(flow: Flow) -> Bools:
    """The words that a display follows, after which the text starts afresh."""
    ends, lines, last = np.zeros(len(flow.rows), bool), flow.segments.lines, flow.lines.runs.last
    if flow.displays is None:
        return ends
    below, above, first = lines.below[flow.places], lines.above[flow.places], flow.lines.runs.first
    displayed = ((below >= 0) & flow.displays[below]) | shifted((above >= 0) & flow.displays[above], 1)
    apart = (flow.line_breaks["drop"] > 0.8) | flow.line_breaks["new column"]
    worded = (flow.width[first] > ONE_LETTER) | among(lines.words.cue[flow.rows[first]], FUNCTION_WORDS)
    sentence = (flow.opening[first, Opening.CAPITAL] > 0.5) & worded
    announced = (flow.stop + flow.ending[:, Ending.COLON])[last] > 0.5
    announced &= shifted(flow.opening[first, Opening.LOWER] < 0.5, 1) & flow.line_breaks["lines skipped"]
    ends[last] = (displayed & apart & shifted(sentence, 1)) | (
        announced & (displayed | (flow.line_breaks["drop"] > 0.8))
    )
    return ends


def _stops_before_tall_words(flow: Flow) -> Bools:
    """The stops after a word too long to be an abbreviation, and before one that is tall enough to have a capital."""
    words, rows = flow.lines.words, flow.rows
    height = (words.baseline[rows] - words.box[rows, 1]) / flow.lines.size[flow.lines.runs.index]
    return (flow.stop > 0.5) & (flow.width > WIDEST_SHORT_FORM) & shifted(height > CAPITAL_HEIGHT, 1)


def _paragraph_openings(flow: Flow) -> Bools:
    """The words that open a paragraph by their place alone: after a line that falls short, and indented or spaced."""
    breaks, opens = flow.line_breaks, np.zeros(len(flow.rows), bool)
    set_off = (breaks["next indent"] > 0.5) | (breaks["drop"] > 0.5)
    ended = (breaks["falls short"] > 0.8) | flow.lines.words.covered[flow.lines.last]  # a bar may fill any last line
    opens[flow.lines.runs.first] = shifted(set_off & ended, -1)
    return opens


def candidates(flow: Flow) -> Ints:
    """The words after which a sentence could end at all."""
    near_stop = np.maximum(flow.stop, shifted(flow.stop, -1) * (1 - flow.opening[:, Opening.LOWER])) > 0.03
    possible = near_stop | (shifted(flow.capital, 1) > 0.1)
    breaks = flow.line_breaks
    possible[flow.lines.runs.last] |= breaks["new block"] | (breaks["room for the next word"] > 0.5)
    return np.flatnonzero(possible[:-1])


def break_features(flow: Flow, places: Ints) -> Features:
    words, rows, runs = flow.lines.words, flow.rows, flow.lines.runs
    before, after, second = (places - 1).clip(0), places + 1, (places + 2).clip(0, len(rows) - 1)
    term, cue = words.term[rows] - NO_TERM, words.cue[rows]
    ends_line: Bools = runs.opens[after]
    stops = flow.stop > 0.5
    latest = np.maximum.accumulate(np.where(stops, np.arange(len(rows)), -9))
    soonest = np.minimum.accumulate(np.where(stops, np.arange(len(rows)), len(rows))[::-1])[::-1]
    opened = np.maximum.accumulate(np.where(flow.opening[:, Opening.BRACKET] > 0.5, np.arange(len(rows)), -99))
    closed = np.maximum.accumulate(np.where(flow.ending[:, Ending.BRACKET] > 0.5, np.arange(len(rows)), -99))
    space = np.tanh(2 * flow.space)
    spaced = np.average(space, weights=flow.stop * shifted(flow.capital * ~runs.opens, 1) + 1e-6)
    scarce = np.clip(1 - flow.stop.mean() / FEWEST_STOPS, 0, 1)
    habits = {
        "carries a stop": _habit(term, flow.stop),
        "follows a stop": _habit(term, shifted(flow.stop, -1)),
        "is small": _habit(term, flow.opening[:, Opening.LOWER]),
        "has a stop before a small letter": _habit(term, flow.stop * shifted(flow.opening[:, Opening.LOWER], 1)),
        "is a capital after a stop": _habit(term, flow.capital * shifted(flow.stop, -1)),
        "is a capital elsewhere": _habit(term, flow.capital * (1 - shifted(flow.stop, -1))),
        "frequency": np.tanh(np.log(np.bincount(term)[term]) / 3),
        "width": np.tanh(flow.width / 8),
        "narrow": np.exp(-((flow.width / 2) ** 2)),
        "italic": words.italic[rows],
        "bold": words.bold[rows],
        "raised": np.tanh(2 * (flow.lines.baseline[runs.index] - words.baseline[rows]) / flow.segments.font.size),
        "stray": term == 0,
    }
    features: Features = {}
    for name, at in (("previous", before), ("this", places), ("next", after), ("second", second)):
        opening, ending = flow.opening[at], flow.ending[at]
        features |= {f"{name} opens {kind.name}": opening[:, kind] for kind in Opening}
        features |= {f"{name} ends {kind.name}": ending[:, kind] for kind in Ending}
        if name in ("this", "next"):
            features |= {f"{name} {habit}": column[at] for habit, column in habits.items()}
        if name != "second":
            features |= {f"{name} is {form}": among(cue[at], kinds) for form, kinds in SHORT_FORMS.items()}
    features |= {name: column[runs.index[places]] * ends_line for name, column in flow.line_breaks.items()}
    return features | {
        "this is a function word": among(cue[places], FUNCTION_WORDS),
        "previous is narrow": np.exp(-((flow.width[before] / 2.5) ** 2)),
        "next is an opener": among(cue[after], OPENERS),
        "next is a function word": cue[after] == Cue.FUNCTION,
        "next continues": words.continues[rows[after]],
        "space": space[places],
        "stops are scarce": np.full(len(places), scarce),
        "capital, where they are": scarce * flow.capital[after],
        "sentences are spaced": np.full(len(places), spaced),
        "space, where they are": space[places] * spaced,
        "stop and capital": flow.stop[places] * flow.capital[after],
        "comma and capital": flow.ending[places, Ending.COMMA] * flow.capital[after],
        "since a stop": np.tanh((places - latest[before]) / 5),
        "until a stop": np.tanh((soonest[after] - places) / 5),
        "in brackets": (opened > np.maximum(closed, shifted(latest, -1)))[places] * 0.85 ** (places - opened[places]),
        "spelled": np.full(len(places), flow.segments.layout.route == "text"),
    }


def _habit(term: Ints, values: Floats) -> Floats:
    """The mean over each word's other occurrences, drawn towards zero where there are few."""
    return (np.bincount(term, values)[term] - values) / np.bincount(term)[term] * (term > 0)
