"""What the classifiers know of a line. All is relative to the document's own body font and columns."""

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import PROSE_WORDS, Cue, among
from docsum_gui.core.words import NO_TERM, Ending, Floats, Opening, Words
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.lines import NONE, WordLines
from docsum_gui.structure.roles.classifiers import Features, prefixed
from docsum_gui.structure.roles.page_features import column_features, graphic_features, margin_features

COMMONEST = 12  # terms; in any language these are function words
SECTIONS = (Cue.METHODS, Cue.RESULTS, Cue.DISCUSSION, Cue.CONCLUSION, Cue.SUMMARY)
LEADS = {
    "abstract": (Cue.ABSTRACT,),
    "keywords": (Cue.KEYWORDS,),
    "introduction": (Cue.INTRODUCTION, Cue.BACKGROUND),
    "section": SECTIONS,
    "conclusion": (Cue.DISCUSSION, Cue.CONCLUSION),
    "thanks": (Cue.ACKNOWLEDGEMENTS,),
    "declaration": (Cue.DECLARATION, Cue.AUTHOR, Cue.APPENDIX),
    "references": (Cue.REFERENCES,),
    "imprint": (Cue.IMPRINT,),
    "caption": (Cue.FIGURE, Cue.TABLE),
}
OF_NEIGHBOURS = ("size", "bold", "italic", "width", "LOWER words", "common words")


def line_features(segments: Segmentation) -> Features:
    """A line's own looks, then those of its passage, its block and their neighbours."""
    lines, passages = segments.lines, segments.passages
    looks, start, end = _looks(segments), _start(segments), _end(segments)
    passage, block = _pooled(looks, passages, segments), _pooled(looks, segments.blocks, segments)
    passage |= {name: column[passages.first] for name, column in start.items()}
    passage |= {name: column[passages.last] for name, column in end.items()}
    near = (*OF_NEIGHBOURS, "lines", "leads caption", "space above", "space below", "ends PERIOD", "opens LOWER")
    features = looks | start | end | column_features(segments) | margin_features(segments) | graphic_features(segments)
    features |= {f"passage {name}": column[passages.index] for name, column in passage.items()}
    features |= {f"block {name}": column[segments.blocks.index] for name, column in block.items()}
    features["block leads caption"] = start["leads caption"][segments.blocks.first][segments.blocks.index]
    for side, by in (("previous", -1), ("next", 1)):
        features |= prefixed(f"{side} line", {name: shifted(looks[name], by) for name in OF_NEIGHBOURS})
        features |= prefixed(f"{side} passage", {name: shifted(passage[name], by)[passages.index] for name in near})
    features["previous line ends PERIOD"] = shifted(end["ends PERIOD"], -1)
    features["previous line shortfall"] = shifted(end["shortfall"], -1)
    features["next line opens LOWER"] = shifted(start["opens LOWER"], 1)
    features["next line indent"] = shifted(start["indent"], 1)
    features["spelled"] = np.full(len(lines), float(segments.layout.route == "text"))
    return features


def _commonest(words: Words) -> Floats:
    """Whether each word is one of the document's most frequent terms."""
    counts = np.bincount(words.term - NO_TERM, words.opening[:, Opening.LOWER])
    counts[0] = 0
    return (counts >= max(np.sort(counts)[-COMMONEST:][0], 2))[words.term - NO_TERM].astype(np.float32)


def _looks(segments: Segmentation) -> Features:
    lines, font, words = segments.lines, segments.font, segments.lines.words
    boxes, count = words.box[lines.rows], lines.runs.lengths
    gaps = np.where(lines.runs.opens, 0, boxes[:, 0] - shifted(boxes[:, 2], -1)).clip(0)
    size = np.log(lines.size / font.size)
    openings, endings = lines.mean(words.opening), lines.mean(words.ending)
    in_body = np.repeat(lines.prose * (np.abs(size) < 0.05), count)
    familiar = np.bincount(words.term[lines.rows] - NO_TERM, in_body)[words.term[lines.rows] - NO_TERM] - in_body
    return {
        "size": np.tanh(2 * size),
        "size, closely": np.tanh(8 * size),
        "other size": np.tanh(8 * size) ** 2,
        "bold": lines.bold - font.bold,
        "italic": lines.italic - font.italic,
        "width": ((lines.x1 - lines.x0) / font.measure).clip(0, 1.6),
        "full": np.exp(-(((lines.x1 - lines.x0) / font.measure - 1) ** 2) * 200),
        "words": np.tanh(count / 6),
        "word width": np.tanh(lines.runs.mean(boxes[:, 2] - boxes[:, 0]) / lines.size / 6),
        "widest gap": np.tanh(lines.runs.max(gaps) / lines.size / 4),
        "uneven baseline": np.tanh(
            4 * lines.runs.mean(np.abs(words.baseline[lines.rows] - np.repeat(lines.baseline, count))) / font.size
        ),
        **{f"{kind.name} words": openings[:, kind] for kind in Opening},
        "periods": np.tanh(3 * endings[:, Ending.PERIOD]),
        "commas": np.tanh(3 * endings[:, Ending.COMMA]),
        "common words": np.tanh(2 * lines.mean(np.maximum(_commonest(words), among(words.cue, PROSE_WORDS)))),
        "familiar words": lines.runs.mean(familiar > 1),
        "initials": np.tanh(5 * lines.mean(words.cue == Cue.INITIAL)),
        "addresses": np.tanh(lines.runs.sum(among(words.cue, (Cue.AFFILIATION, Cue.IMPRINT))[lines.rows])),
        "declarations": np.tanh(lines.runs.sum(among(words.cue, (Cue.DECLARATION, Cue.AUTHOR))[lines.rows])),
        "crowded": np.exp(-np.minimum(lines.space_left, lines.space_right).clip(0) / font.size / 12)
        * (_width_beside(lines) < 0.5 * font.measure),
    }


def _width_beside(lines: WordLines) -> Floats:
    return (lines.x1 - lines.x0)[np.where(lines.space_left < lines.space_right, lines.left, lines.right)]


def _start(segments: Segmentation) -> Features:
    lines, words = segments.lines, segments.lines.words
    second, third = (lines.rows[np.minimum(lines.runs.first + step, lines.runs.last)] for step in (1, 2))
    numbered = words.opening[lines.first, Opening.LOWER : Opening.DIGIT].sum(axis=1) < 0.5
    numbered |= words.box[lines.first, 2] - lines.x0 < 3 * lines.size
    lead, short = (
        np.where(numbered & ~among(words.cue[lines.first], PROSE_WORDS), second, lines.first),
        lines.runs.lengths <= 4,
    )
    cues = np.array([words.cue[lines.first], words.cue[lead], words.cue[second] * short, words.cue[third] * short])
    stands_out = np.maximum(words.bold[lead] - segments.font.bold, words.italic[lead] - segments.font.italic)
    return {
        **{f"opens {kind.name}": words.opening[lines.first, kind] for kind in Opening},
        **{f"leads {name}": among(cues, kinds).any(axis=0).astype(np.float32) for name, kinds in LEADS.items()},
        "first word stands out": np.maximum(stands_out, words.opening[lead, Opening.CAPITALS]),
        "first ends PERIOD": words.ending[lines.first, Ending.PERIOD],
        "first ends COLON": np.maximum(words.ending[lines.first, Ending.COLON], words.ending[second, Ending.COLON]),
        "second opens DIGIT": words.opening[second, Opening.DIGIT],
        "indent": np.tanh(segments.indent / 4),
        "space above": _space(lines.space_above / segments.font.pitch),
        "nothing above": (lines.above == NONE).astype(np.float32),
    }


def _end(segments: Segmentation) -> Features:
    lines = segments.lines
    return {
        **{f"ends {kind.name}": lines.words.ending[lines.last, kind] for kind in Ending},
        "shortfall": np.tanh(segments.shortfall / 10),
        "space below": _space(lines.space_below / segments.font.pitch),
        "nothing below": (lines.below == NONE).astype(np.float32),
    }


def _space(pitches: Floats) -> Floats:
    return np.tanh(1.5 * np.log(pitches.clip(0.1)))


def _pooled(looks: Features, runs: Runs, segments: Segmentation) -> Features:
    lines = segments.lines
    means = runs.mean(np.array(list(looks.values()), np.float32).T, lines.runs.lengths)
    pitch = (lines.baseline[runs.last] - lines.baseline[runs.first]) / (runs.lengths - 1).clip(1) / segments.font.pitch
    return dict(zip(looks, means.T, strict=True)) | {
        "lines": np.tanh(np.log(runs.lengths) / 2),
        "pitch": np.where(runs.lengths > 1, np.tanh(6 * (pitch - 1)), 0),
        "indented lines": runs.mean(segments.indent > 1),
    }
