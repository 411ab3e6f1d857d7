"""Headings that share their line with the text that follows."""

import numpy as np

from docsum_gui.core.arrays import Runs, ranges, shifted
from docsum_gui.core.cues import PROSE_WORDS, SECTION_NAMES, Cue, among
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.structure.roles.classifiers import Features, classify
from docsum_gui.structure.sentences.flow import Flow

LONGEST = 28  # words
LONGEST_PLAIN = 4  # words, if it looks like the text after it: an underline is not seen
LEAST_CONTRAST = 0.35  # share of bold, italic or capitals by which a longer heading must differ from its text
STYLES = ("bold", "italic", "size", "capitals", "capital")
AFTER = 5  # words that show the font of the text


def run_in_words(flow: Flow, headed: Bools) -> Bools:
    """Which words belong to a run-in heading, given the lines that are headings outright."""
    first, last = candidates(flow, headed)
    found = np.zeros(len(flow.rows), bool)
    if len(first):
        features, starts = run_in_features(flow, first, last), Runs.of(first)
        contrast = np.max([features[f"{name} within"] - features[f"{name} after"] for name in STYLES], axis=0)
        chances = classify("run-in", features)[:, 1] * ((contrast > LEAST_CONTRAST) | (last - first < LONGEST_PLAIN))
        best = (chances == starts.max(chances)[starts.index]) & (starts.sum(chances)[starts.index] > 0.5)
        found[ranges(first[best], (last - first + 1)[best])] = True
    return found


def candidates(flow: Flow, headed: Bools) -> tuple[Ints, Ints]:
    """The first and last words of each opening of a paragraph that stops at a mark or a change of font."""
    runs, words = flow.lines.runs, flow.lines.words
    after_stop = shifted(flow.stop, -1)[runs.first] > 0.3
    opens = (flow.segments.passages.opens[flow.places] | after_stop) & (flow.opening[runs.first, Opening.LOWER] < 0.7)
    starts = runs.first[(opens | shifted(headed, -1)) & ~headed]
    lengths = np.minimum(LONGEST, len(flow.rows) - 1 - starts)
    first, last = np.repeat(starts, lengths), ranges(starts, lengths)
    emphasis = np.maximum(words.bold, words.italic)[flow.rows]
    fades = (emphasis - shifted(emphasis, 1) > 0.25) | (flow.opening[:, Opening.CAPITALS] > 0.5)
    kept = (fades | (flow.stop + flow.ending[:, Ending.COLON] > 0.2))[last]
    return first[kept], last[kept]


def run_in_features(flow: Flow, first: Ints, last: Ints) -> Features:
    lines, words, rows, font = flow.lines, flow.lines.words, flow.rows, flow.segments.font
    width, line = flow.width.clip(0.5), lines.runs.index[first]
    end = np.minimum(last + 1 + AFTER, len(rows))

    def mean(values: Floats | Bools, start: Ints, stop: Ints) -> Floats:
        total, weight = (np.concatenate([[0], np.cumsum(part, dtype=float)]) for part in (values * width, width))
        return (total[stop] - total[start]) / (weight[stop] - weight[start])

    styles = {
        "bold": words.bold[rows] - font.bold,
        "italic": words.italic[rows] - font.italic,
        "size": np.tanh(5 * np.log(words.size[rows].clip(0.1) / font.size)),
        "capitals": flow.opening[:, Opening.CAPITALS],
        "capital": flow.opening[:, Opening.CAPITAL],
    }
    features: Features = {}
    for name, style in styles.items():
        features[f"{name} within"], features[f"{name} after"] = mean(style, first, last + 1), mean(style, last + 1, end)
        features |= {f"{name} first": style[first], f"{name} last": style[last], f"{name} next": style[last + 1]}
    stops = np.cumsum(flow.stop)
    section = among(words.cue[rows], SECTION_NAMES | {Cue.SUMMARY})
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
        "opens with a small letter": flow.opening[first, Opening.LOWER],
        "opens with a common word": among(words.cue[rows[first]], PROSE_WORDS),
        "opens with Figure": among(words.cue[rows[first]], (Cue.FIGURE, Cue.TABLE)),
        "names a section": np.tanh(3 * mean(section, first, last + 1)),
        "holds was": np.tanh(20 * mean(words.cue[rows] == Cue.WAS, first, last + 1)),
        "next is small": flow.opening[last + 1, Opening.LOWER],
        "space": np.tanh(2 * flow.space[last]),
        "ends its line": lines.runs.opens[last + 1],
        "spelled": np.full(len(first), flow.segments.layout.route == "text"),
    }
