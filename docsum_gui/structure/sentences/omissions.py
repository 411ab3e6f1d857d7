"""Finds where the running text passes over something that belongs to it, such as a displayed formula."""

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.structure.runs import shifted
from docsum_gui.structure.sentences.flow import Flow

LEAST_GAP = 1.5  # pitches between baselines, with room for a line between them
TALLEST = 9  # pitches; a taller gap holds a figure or a table, which floats and is no part of the sentence
TALLEST_AT_EDGE = 5  # pitches likewise, at the head or foot of a column, where floats mostly go
INSET = 2.0  # x-heights from the column's left edge; footnotes and captions begin nearer to it
NARROWEST = 4  # x-heights of a display at the edge; a page number is narrower
PULL_QUOTE = 1.4  # times the body's x-height, in a line of several words


def omitted_after(flow: Flow, left_out: Bools) -> Ints:
    """The last row of each line of the flow that a display follows in mid-sentence.

    `left_out` marks the lines that could be one: those that are neither in the flow nor running heads.
    """
    lines, font = flow.lines, flow.segments.font
    head, foot = flow.segments.type_area
    drop = (shifted(lines.baseline, 1) - lines.baseline) / font.pitch
    below = ~flow.line_breaks["new column"]
    found = []
    for line in np.flatnonzero((lines.closed < 0.5) & (~below | (drop > LEAST_GAP))).tolist():
        after = min(line + 1, len(lines) - 1)
        if below[line] and after > line:
            area = _column(flow, line, lines.box[line, 3], lines.box[after, 1])
            passes = drop[line] < TALLEST and _holds_display(flow, left_out, line, area)
        else:
            ends = _column(flow, line, lines.box[line, 3], foot + font.size)
            begins = _column(flow, after, head - 2 * font.size, lines.box[after, 1])
            passes = _display_at_edge(flow, left_out, line, ends) or (
                after > line and _display_at_edge(flow, left_out, after, begins)
            )
        if passes:
            found.append(line)
    return lines.last[found]


def _column(flow: Flow, line: int, top: float, bottom: float) -> Floats:
    """The box between those heights in the column of a line of the flow."""
    font = flow.segments.font
    left = flow.lines.x0[line] - flow.segments.indent[flow.places[line]] * font.size
    return np.array([left, top, max(left + font.measure, flow.lines.x1[line]), bottom])


def _holds_display(flow: Flow, left_out: Bools, line: int, area: Floats) -> bool:
    """Whether the area holds words or a drawing, but no caption or pull quote."""
    lines, font, held = flow.segments.lines, flow.segments.font, _held(flow, left_out, line, area)
    captioned = np.isin(lines.words.cue[lines.first[held]], (Cue.FIGURE, Cue.TABLE))
    pulled = (lines.runs.lengths[held] > 2) & (lines.size[held] > PULL_QUOTE * font.size)
    drawn = flow.segments.graphics[flow.lines.leaf[line]]
    drawn = drawn[drawn[:, 3] - drawn[:, 1] > font.size]
    return bool((len(held) or _centred_in(drawn, area).any()) and not (captioned | pulled).any())


def _display_at_edge(flow: Flow, left_out: Bools, line: int, area: Floats) -> bool:
    """The same at the head or foot of a column, where it must also be small and set in, unlike a footnote."""
    lines, font, held = flow.segments.lines, flow.segments.font, _held(flow, left_out, line, area)
    wide = held[lines.x1[held] - lines.x0[held] > NARROWEST * font.size]
    set_in = len(wide) and (lines.x0[wide] > area[0] + INSET * font.size).all()
    return bool(set_in and area[3] - area[1] < TALLEST_AT_EDGE * font.pitch) and _holds_display(
        flow, left_out, line, area
    )


def _held(flow: Flow, left_out: Bools, line: int, area: Floats) -> Ints:
    lines, leaf = flow.segments.lines, flow.lines.leaf[line]
    own = np.arange(*np.searchsorted(lines.leaf, [leaf, leaf + 1]))
    return own[left_out[own] & _centred_in(lines.box[own], area)]


def _centred_in(boxes: Floats, area: Floats) -> Bools:
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    return np.logical_and.reduce((area[:2] < centres) & (centres < area[2:]), axis=1)
