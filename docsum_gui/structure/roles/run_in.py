"""Headings that share their line with the text that follows."""

import numpy as np

from docsum_gui.core.arrays import Runs, ranges, shifted
from docsum_gui.core.cues import FUNCTION_WORDS, PROSE_WORDS, SECTION_NAMES, Cue, among
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Ints, Opening
from docsum_gui.structure.roles.classifiers import Features, classify
from docsum_gui.structure.roles.headings import NO_HEADING
from docsum_gui.structure.sentences.flow import Flow

LONGEST = 28  # words
LONGEST_PLAIN = 4  # words, if it looks like the text after it and has no number: an underline is not always seen
LEAST_CONTRAST = 0.35  # share of bold, italic or capitals by which a longer heading must differ from its text
STYLES = ("bold", "italic", "underlined", "size", "capitals", "capital")
SURE, LIKELY = 0.6, 0.05  # chances from which a paragraph has a heading, by itself and among others that have one
MANY = 0.3  # their share
RECURRING = 3  # paragraphs that one word opens, from which it is their label
NARROWEST_WORD = 2.2  # x-heights
AFTER = 5  # words that show the font of the text


def run_in_words(flow: Flow, headed: Bools) -> Bools:
    """Which words belong to a run-in heading, given the lines that are headings outright."""
    first, last = candidates(flow, headed)
    found = np.zeros(len(flow.rows), bool)
    if len(first):
        features, starts = run_in_features(flow, first, last), Runs.of(first)
        figure = (flow.opening[:, Opening.DIGIT] > 0.5) | ((flow.width < NARROWEST_WORD) & (flow.stop > 0.5))
        contrast = np.max([features[f"{name} within"] - features[f"{name} after"] for name in STYLES], axis=0)
        marked = (contrast > LEAST_CONTRAST) | (last - first < LONGEST_PLAIN) | figure[first + 1]
        chances = classify("run-in", features)[:, 1] * (marked & _are_names(flow, first, last, figure))
        total, opener = starts.sum(chances), first[starts.first]
        # Where many sections that are numbered in one way have a name, so have the others.
        way = np.where(figure[opener], 1, figure[opener + 1] * (flow.lines.words.term[flow.rows[opener]] + 3))
        named = (np.bincount(way, total > SURE)[way] > np.maximum(MANY * np.bincount(way)[way], 2)) & (way > 0)
        best = (chances == starts.max(chances)[starts.index]) & (total > np.where(named, LIKELY, SURE))[starts.index]
        for start, stop in zip(first[best].tolist(), (last[best] + 1).tolist(), strict=True):
            text = " ".join(map(flow.segments.layout.spelling, flow.rows[start:stop].tolist()))
            found[start:stop] = not NO_HEADING.fullmatch(text)
    return found


def _are_names(flow: Flow, first: Ints, last: Ints, figure: Bools) -> Bools:
    """Which candidates could name a section, unlike "Section 3" or one word that recurs as "Proof" does."""
    words, rows = flow.lines.words, flow.rows
    named = np.cumsum((flow.width > NARROWEST_WORD) & ~figure & ~words.covered[rows])
    worded = (named[last] > shifted(named, -1)[first]) & ~((last == first + 1) & figure[last])
    alone = (last == first + figure[first]) & ~among(words.cue[rows[last]], SECTION_NAMES)
    term = words.term[rows[last]] - NO_TERM
    return worded & ~(alone & (np.bincount(term, alone)[term] >= RECURRING))


def candidates(flow: Flow, headed: Bools) -> tuple[Ints, Ints]:
    """The first and last words of each opening of a paragraph that stops at a mark or a change of font."""
    runs, words = flow.lines.runs, flow.lines.words
    ended = shifted(flow.line_breaks["falls short"], -1) + words.bold[flow.rows[runs.first]] > 0.5
    after_stop = ended & (shifted(flow.stop, -1)[runs.first] > 0.3)
    opens = (flow.segments.passages.opens[flow.places] | after_stop) & (flow.opening[runs.first, Opening.LOWER] < 0.7)
    starts = runs.first[(opens | shifted(headed, -1)) & ~headed]
    lengths = np.minimum(LONGEST, len(flow.rows) - 1 - starts)
    first, last = np.repeat(starts, lengths), ranges(starts, lengths)
    emphasis = np.maximum(np.maximum(words.bold, words.italic), flow.segments.underlined)[flow.rows]
    fades = (emphasis - shifted(emphasis, 1) > 0.25) | (flow.opening[:, Opening.CAPITALS] > 0.5)
    kept = (fades | (flow.stop + flow.ending[:, Ending.COLON] > 0.2))[last]
    outright = np.cumsum(headed)[runs.index]
    kept &= outright[first] == outright[last]
    return first[kept], last[kept]


def run_in_features(flow: Flow, first: Ints, last: Ints) -> Features:
    lines, words, rows, font = flow.lines, flow.lines.words, flow.rows, flow.segments.font
    width, line = flow.width.clip(0.5), lines.runs.index[first]
    end = np.minimum(last + 1 + AFTER, len(rows))

    styles = {
        "bold": words.bold[rows] - font.bold,
        "italic": words.italic[rows] - font.italic,
        "underlined": flow.segments.underlined[rows],
        "size": np.tanh(5 * np.log(words.size[rows].clip(0.1) / font.size)),
        "capitals": flow.opening[:, Opening.CAPITALS],
        "capital": flow.opening[:, Opening.CAPITAL],
        "figure": flow.opening[:, Opening.DIGIT],
        "small word of weight": flow.opening[:, Opening.LOWER] * ~among(words.cue[rows], FUNCTION_WORDS),
        "name of a section": among(words.cue[rows], SECTION_NAMES | {Cue.SUMMARY}),
        "was": words.cue[rows] == Cue.WAS,
    }
    looks = np.array([*styles.values(), np.ones(len(rows))], np.float32)
    sums = np.pad(np.cumsum(looks * width, axis=1, dtype=float), ((0, 0), (1, 0)))
    within, after = sums[:, last + 1] - sums[:, first], sums[:, end] - sums[:, last + 1]
    places = {"within": within / within[-1], "after": after / after[-1]}
    places |= {
        "first": looks[:, first],
        "second": looks[:, first + 1],
        "last": looks[:, last],
        "next": looks[:, last + 1],
    }
    features = {f"{name} {place}": at[row] for place, at in places.items() for row, name in enumerate(styles)}
    stops = np.cumsum(flow.stop)
    breaks = ("room for the next word", "next indent", "drop", "new block", "new column")
    return features | {
        **{f"before: {name}": shifted(flow.line_breaks[name], -1)[line] for name in breaks},
        **{f"ends {kind.name}": flow.ending[last, kind] for kind in Ending},
        "stop before": shifted(flow.stop, -1)[first],
        "stops within": np.tanh(stops[np.maximum(last - 1, first)] - stops[first]),
        "length": np.tanh((last - first) / 8),
        "one word": last == first,
        "narrow end": np.exp(-((flow.width[last] / 2.5) ** 2)),
        "opens with a number": flow.opening[first, Opening.DIGIT],
        "space after the first word": np.tanh(flow.space[first]),
        "opens with a small letter": flow.opening[first, Opening.LOWER],
        "opens with a common word": among(words.cue[rows[first]], PROSE_WORDS),
        "opens with Figure": among(words.cue[rows[first]], (Cue.FIGURE, Cue.TABLE)),
        "its first word opens others": _recurs(words.term[rows[first]], first),
        "its last word ends others": _recurs(words.term[rows[last]], first),
        "next is small": flow.opening[last + 1, Opening.LOWER],
        "space": np.tanh(2 * flow.space[last]),
        "ends its line": lines.runs.opens[last + 1],
        "spelled": np.full(len(first), flow.segments.layout.route == "text"),
    }


def _recurs(term: Ints, start: Ints) -> Floats:
    """In how many other paragraphs each candidate's term has the same place, as "Section" and "Lemma" have."""
    fresh = Runs.of(start).opens | Runs.of(term).opens
    return np.tanh((np.bincount(term - NO_TERM, fresh)[term - NO_TERM] - 1) / 3)
