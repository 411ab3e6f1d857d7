"""Where the front matter ends, and where the back matter starts."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.core.cues import Cue, among
from docsum_gui.core.document import Bounds
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.roles.place_features import OPENING_PROSE


class Zone(IntEnum):
    """The part of the document that a line lies in. The first three are the front matter."""

    FRONT = 0
    TITLE = auto()
    ABSTRACT = auto()
    MAIN = auto()
    BACK = auto()


DOUBT = 0.02  # added to each probability, so that no one line decides
SURE_ABSTRACT = 0.8  # the chance from which a line is of the abstract, so that all above it is front matter
RESUMING = 60.0  # the cost of going back from the back matter to the body: about twenty sure lines


def main_zone(segments: Segmentation, zones: Floats, bounds: Bounds) -> Bools:
    """Whether each line lies between the front and the back matter, by the likeliest path through the passages."""
    lines, passages = segments.lines, segments.passages
    stages = np.column_stack([zones[:, : Zone.MAIN].sum(axis=1), zones[:, Zone.MAIN], zones[:, Zone.BACK]])
    weights = np.where(np.isfinite(lines.space_left + lines.space_right), 0.2, 1) * (lines.runs.lengths / 6).clip(
        0.3, 1
    )
    evidence = passages.sum(np.log(stages + DOUBT) * weights[:, None])
    first, last = (line_of(segments, row) for row in (bounds.first, bounds.last))
    if first is not None:
        evidence[: passages.index[first], 1:] = evidence[passages.index[first] :, 0] = -1e9
        evidence[passages.index[first], 2] = -1e9
    stage = _likeliest_stages(evidence)[passages.index]
    place = np.arange(len(lines))
    after_start = stage > 0 if first is None else place >= first
    return after_start & (stage < 2 if last is None else place <= last)


def heeding_labels(segments: Segmentation, zones: Floats, heading: Floats) -> Floats:
    """The zones' probabilities, shifted so that the body starts after an abstract, and at a heading "Introduction"."""
    lines, zones = segments.lines, zones.copy()
    early = np.cumsum(lines.prose) < min(OPENING_PROSE, 0.7 * lines.prose.sum())
    before = np.flatnonzero((lines.leaf == 0) & (zones[:, Zone.ABSTRACT] > SURE_ABSTRACT))[:1].sum()
    zones[:before, Zone.FRONT] += zones[:before, Zone.MAIN]
    zones[:before, Zone.MAIN] = 0
    named = (lines.words.cue[lines.last] == Cue.INTRODUCTION) & (lines.runs.lengths <= 3)
    heads = np.flatnonzero(early & named & (heading > 0.5))
    if not len(heads):
        return zones
    start = heads[-1]  # an earlier one is in the abstract, or in a table of contents
    zones[start:, Zone.MAIN] += 0.9 * zones[start:, : Zone.MAIN].sum(axis=1)
    zones[start:, : Zone.MAIN] *= 0.1
    zones[:start, : Zone.MAIN] *= 1 + 0.7 * zones[:start, [Zone.MAIN]] / zones[:start, : Zone.MAIN].sum(axis=1)[:, None]
    zones[:start, Zone.MAIN] *= 0.3
    return zones


def body_from(segments: Segmentation, zones: Floats, start: int, unheaded: Bools) -> Floats:
    """The zones of a chapter, a letter or a legal paper, whose body runs from that line to a list of references.

    Only the `unheaded` lines may be back matter without such a heading.
    """
    lines, place = segments.lines, np.arange(len(zones))
    named = among(lines.words.cue[lines.last], {Cue.REFERENCES, Cue.ACKNOWLEDGEMENTS}) & (lines.runs.lengths <= 2)
    named &= (lines.words.opening[lines.first, Opening.LOWER] < 0.5) & segments.passages.opens & (place > start)
    back = zones[:, Zone.BACK] * ((np.cumsum(named) > 0) | unheaded)
    zones = np.zeros_like(zones)
    zones[:start, Zone.FRONT], zones[start:, Zone.MAIN], zones[start:, Zone.BACK] = 1, 1 - back[start:], back[start:]
    return zones


def line_of(segments: Segmentation, row: int | None) -> int | None:
    return None if row is None else int(segments.lines.runs.index[np.abs(segments.lines.rows - row).argmin()])


def _likeliest_stages(evidence: Floats) -> Ints:
    """Viterbi over front, main and back. The body may resume, as after the references of a chapter."""
    front, main, back = 0.0, 0.0, -np.inf
    sources = []
    for in_front, in_main, in_back in evidence.tolist():
        to_main, to_back = max((main, 1), (front, 0), (back - RESUMING, 2)), max((back, 2), (main, 1))
        sources.append((0, to_main[1], to_back[1]))
        front, main, back = front + in_front, to_main[0] + in_main, to_back[0] + in_back
    stages = [int(np.argmax([front, main, back]))]
    for source in reversed(sources[1:]):
        stages.append(source[stages[-1]])
    return np.array(stages[::-1])
