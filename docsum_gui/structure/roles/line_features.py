"""What the line network knows of a line's looks. All is relative to the document's own body font and columns."""

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import PROSE_WORDS, Cue, among
from docsum_gui.core.words import NO_TERM, Ending, Floats, Opening, Words
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.layout.lines import NONE
from docsum_gui.structure.roles.classifiers import Features
from docsum_gui.structure.roles.place_features import place_features

COMMONEST = 12  # terms; in any language these are function words
LEADS = {
    "abstract": (Cue.ABSTRACT,),
    "keywords": (Cue.KEYWORDS,),
    "introduction": (Cue.INTRODUCTION, Cue.BACKGROUND),
    "section": (Cue.METHODS, Cue.RESULTS, Cue.DISCUSSION, Cue.CONCLUSION, Cue.SUMMARY),
    "conclusion": (Cue.DISCUSSION, Cue.CONCLUSION),
    "thanks": (Cue.ACKNOWLEDGEMENTS,),
    "declaration": (Cue.DECLARATION, Cue.AUTHOR, Cue.APPENDIX),
    "references": (Cue.REFERENCES,),
    "imprint": (Cue.IMPRINT,),
    "caption": (Cue.FIGURE, Cue.TABLE),
}
LEADS_OF_CUES = np.array([[cue in cues for cue in Cue] for cues in LEADS.values()])


def line_features(leaves: Leaves) -> Features:
    """A line's own looks, those of its passage and its block, and its place. The network adds its neighbours."""
    segments, pitch = leaves.segments, leaves.zoom * leaves.segments.font.pitch
    looks, start, end = _looks(leaves), _start(segments, pitch), _end(segments, pitch)
    features, weighted = looks | start | end, np.array(list(looks.values()), np.float32) * leaves.lines.runs.lengths
    for unit, runs in (("passage", segments.passages), ("block", segments.blocks)):
        features |= {f"{unit} {name}": column for name, column in _pooled(looks, weighted, runs, leaves).items()}
    for ends, line in ((start, segments.passages.first), (end, segments.passages.last)):
        columns = np.array(list(ends.values()), np.float32)[:, line[segments.passages.index]]
        features |= {f"passage {name}": column for name, column in zip(ends, columns, strict=True)}
    features["block leads caption"] = start["leads caption"][segments.blocks.first][segments.blocks.index]
    features["spelled"] = np.full(len(leaves.lines), segments.layout.route == "text")
    return features | place_features(leaves, features)


def _commonest(words: Words) -> Floats:
    """Whether each word is one of the document's most frequent terms."""
    counts = np.bincount(words.term - NO_TERM, words.opening[:, Opening.LOWER])
    counts[0] = 0
    return (counts >= max(np.sort(counts)[-COMMONEST:][0], 2))[words.term - NO_TERM].astype(np.float32)


def _looks(leaves: Leaves) -> Features:
    lines, font, words = leaves.lines, leaves.segments.font, leaves.lines.words
    boxes, count, term = words.box[lines.rows], lines.runs.lengths, words.term[lines.rows] - NO_TERM
    gaps = np.where(lines.runs.opens, 0, boxes[:, 0] - shifted(boxes[:, 2], -1)).clip(0)
    space = np.log(lines.runs.sum(gaps).clip(0.1) / (count - 1).clip(1) / lines.size)
    size, width, endings = (
        np.log(lines.size / leaves.zoom / font.size),
        (lines.x1 - lines.x0) / leaves.zoom / font.measure,
        lines.mean(words.ending),
    )
    in_body = np.repeat(lines.prose * (np.abs(size) < 0.05), count)
    beside = np.where(lines.space_left < lines.space_right, lines.left, lines.right)
    return {
        "size": np.tanh(2 * size),
        "size, closely": np.tanh(8 * size),
        "other size": np.tanh(8 * size) ** 2,
        "size on the leaf": np.tanh(6 * np.log(leaves.scale)),
        "bold": lines.bold - font.bold,
        "italic": lines.italic - font.italic,
        "underlined": lines.mean(leaves.segments.underlined),
        "width": width.clip(0, 1.6),
        "full": np.exp(-((width - 1) ** 2) * 200),
        "words": np.tanh(count / 6),
        "word width": np.tanh(lines.runs.mean(boxes[:, 2] - boxes[:, 0]) / lines.size / 6),
        "space": np.tanh(space - np.average(space, weights=lines.prose + 1e-6)) * (count > 1),
        "widest gap": np.tanh(lines.runs.max(gaps) / lines.size / 4),
        "uneven baseline": np.tanh(
            4 * lines.runs.mean(np.abs(words.baseline[lines.rows] - np.repeat(lines.baseline, count))) / font.size
        ),
        **{f"{kind.name} words": leaves.openings[:, kind] for kind in Opening},
        "closed": lines.closed,
        "periods": np.tanh(3 * endings[:, Ending.PERIOD]),
        "commas": np.tanh(3 * endings[:, Ending.COMMA]),
        "common words": np.tanh(2 * lines.mean(np.maximum(_commonest(words), among(words.cue, PROSE_WORDS)))),
        "familiar words": lines.runs.mean(np.bincount(term, in_body)[term] - in_body > 1),
        "initials": np.tanh(5 * lines.mean(words.cue == Cue.INITIAL)),
        "addresses": np.tanh(lines.runs.sum(among(words.cue, (Cue.AFFILIATION, Cue.IMPRINT))[lines.rows])),
        "declarations": np.tanh(lines.runs.sum(among(words.cue, (Cue.DECLARATION, Cue.AUTHOR))[lines.rows])),
        "crowded": np.exp(-np.minimum(lines.space_left, lines.space_right).clip(0) / font.size / 12)
        * (width[beside] < 0.5),
    }


def _start(segments: Segmentation, pitch: Floats) -> Features:
    lines, words = segments.lines, segments.lines.words
    second, third = (lines.rows[np.minimum(lines.runs.first + step, lines.runs.last)] for step in (1, 2))
    opening, short = words.opening[lines.first].T, lines.runs.lengths <= 4
    narrow = words.box[lines.first, 2] - lines.x0 < 3 * lines.size
    numbered = (opening[: Opening.DIGIT].sum(axis=0) < 0.5) | narrow
    lead = np.where(numbered & ~among(words.cue[lines.first], PROSE_WORDS), second, lines.first)
    cues = np.array([words.cue[lines.first], words.cue[lead], words.cue[second] * short, words.cue[third] * short])
    stands_out = np.maximum(words.bold[lead] - segments.font.bold, words.italic[lead] - segments.font.italic)
    return {
        **{f"opens {kind.name}": opening[kind] for kind in Opening},
        **{f"leads {name}": found for name, found in zip(LEADS, LEADS_OF_CUES[:, cues].max(axis=1), strict=True)},
        "first word stands out": np.maximum(stands_out, words.opening[lead, Opening.CAPITALS]),
        "first is narrow": narrow,
        "first ends PERIOD": words.ending[lines.first, Ending.PERIOD],
        "first ends COLON": np.maximum(words.ending[lines.first, Ending.COLON], words.ending[second, Ending.COLON]),
        "second opens DIGIT": words.opening[second, Opening.DIGIT],
        "indent": np.tanh(segments.indent / 4),
        "space above": _space(lines.space_above / pitch),
        "nothing above": lines.above == NONE,
    }


def _end(segments: Segmentation, pitch: Floats) -> Features:
    lines, ending = segments.lines, segments.lines.words.ending[segments.lines.last].T
    return {
        **{f"ends {kind.name}": ending[kind] for kind in Ending},
        "ends in a number": lines.words.opening[lines.last, Opening.DIGIT],
        "shortfall": np.tanh(segments.shortfall / 10),
        "space below": _space(lines.space_below / pitch),
        "nothing below": lines.below == NONE,
    }


def _space(pitches: Floats) -> Floats:
    return np.tanh(1.5 * np.log(pitches.clip(0.1)))


def _pooled(looks: Features, weighted: Floats, runs: Runs, leaves: Leaves) -> Features:
    """For each line, the looks of its run. `weighted` has a row for each look, times the words of each line."""
    lines, segments = leaves.lines, leaves.segments
    means = np.add.reduceat(weighted, runs.first, axis=1) / runs.sum(lines.runs.lengths)
    pitch = (lines.baseline[runs.last] - lines.baseline[runs.first]) / (runs.lengths - 1).clip(1) / segments.font.pitch
    return dict(zip(looks, means[:, runs.index], strict=True)) | {
        "opens": runs.opens,
        "lines": np.tanh(np.log(runs.lengths) / 2)[runs.index],
        "pitch": (np.tanh(6 * (pitch / leaves.zoom[runs.first] - 1)) * (runs.lengths > 1))[runs.index],
        "indented lines": runs.mean(segments.indent > 1)[runs.index],
    }
