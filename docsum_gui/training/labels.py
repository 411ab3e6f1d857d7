"""NAME.labels.json: what a reader made of a summary, by page and box, so that any later analysis finds it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from docsum_gui.core.atomic import replacing
from docsum_gui.core.errors import ExportError, TrainingError, cause_of
from docsum_gui.core.marking.anchors import Anchor, anchor_from_json, anchor_of
from docsum_gui.core.marking.marks import Mark, MarkKind, Marks
from docsum_gui.summary.models import parse_versioned
from docsum_gui.summary.summarize import Summary

FORMAT = 2
LABELS_SUFFIX = ".labels.json"
MAX_FILE_BYTES = 16 << 20  # some ten thousand sentences
JUDGEMENTS = ("pinned", "rejected", "left")
STRUCTURE = (MarkKind.START, MarkKind.END, MarkKind.PART_START, MarkKind.PART_JOIN, MarkKind.PART_GENRE)


@dataclass(frozen=True)
class Labels:
    pinned: tuple[Anchor, ...]  # sentences that the reader chose
    rejected: tuple[Anchor, ...] = ()
    left: tuple[Anchor, ...] = ()  # picks of the model that the reader let stand
    structure: Marks = frozenset()  # the reader's bounds, parts and genres


def save_labels(path: Path, summary: Summary) -> None:
    """Record the pins and rejections, and the other picks unless they answer a query."""
    document = summary.document

    def anchors(sentences: Iterable[int]) -> list[Anchor]:
        return [anchor_of(document.layout, document.sentences[index].words) for index in sorted(sentences)]

    left = set() if summary.query else set(summary.chosen) - summary.pinned
    if not (summary.pinned or left):
        raise ExportError("There are no sentences to learn from: pin those that belong in the summary")
    stored = {
        "format": FORMAT,
        "structure": [{"kind": mark.kind, "place": mark.anchor, "text": mark.text} for mark in _structure(summary)],
        **dict(zip(JUDGEMENTS, map(anchors, (summary.pinned, summary.rejected, left)), strict=True)),
    }
    try:
        with replacing(path) as draft:
            draft.write_text(json.dumps(stored), "utf-8")
    except OSError as error:
        raise ExportError(f"{path} cannot be written: {cause_of(error)}") from error


def read_labels(path: Path) -> Labels:
    try:
        with path.open("rb") as stream:
            labels = _labels(parse_versioned(stream.read(MAX_FILE_BYTES + 1), FORMAT, MAX_FILE_BYTES))
    except OSError as error:
        raise TrainingError(f"{path.name} cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise TrainingError(f"{path.name} holds no usable labels: {error}") from error
    if not (labels.pinned or labels.left):
        raise TrainingError(f"{path.name} holds no usable labels: no sentence is marked")
    return labels


def _structure(summary: Summary) -> Iterator[Mark]:
    """The marks that make the document again as the reader saw it."""
    document, edits = summary.document, summary.document.edits
    places: list[tuple[MarkKind, int | None, str]] = [
        (MarkKind.START, edits.bounds.first, ""),
        (MarkKind.END, edits.bounds.last, ""),
        *((MarkKind.PART_START, row, "") for row in sorted(edits.starts)),
        *((MarkKind.PART_JOIN, row, "") for row in sorted(edits.joins)),
    ]
    for part, ranked in zip(document.parts, summary.ranking.parts, strict=True):
        if ranked.genre and ranked.genre != ranked.detected:
            places.append((MarkKind.PART_GENRE, part.first, ranked.genre.value))
    for kind, row, text in places:
        if row is not None:
            yield Mark(kind, anchor_of(document.layout, np.array([row])), text)


def _labels(stored: Any) -> Labels:
    match stored:
        case {"format": 1, "sentences": list(sentences)}:
            ends = ((MarkKind.START, stored.get("first")), (MarkKind.END, stored.get("last")))
            bounds = frozenset(Mark(kind, anchor_from_json(place)) for kind, place in ends if place is not None)
            return Labels(tuple(map(anchor_from_json, sentences)), structure=bounds)
        case {"format": 2, "structure": list(marks)} if all(isinstance(stored.get(name), list) for name in JUDGEMENTS):
            pinned, rejected, left = (tuple(map(anchor_from_json, stored[name])) for name in JUDGEMENTS)
            return Labels(pinned, rejected, left, frozenset(map(_mark, marks)))
    raise ValueError("it lacks the format or the sentences that “Save as training pair” writes")


def _mark(stored: Any) -> Mark:
    match stored:
        case {"kind": kind, "place": place, "text": str(text)} if kind in STRUCTURE:
            return Mark(MarkKind(kind), anchor_from_json(place), text)
    raise ValueError(f"a mark of the structure needs a place, a text and one of the kinds {', '.join(STRUCTURE)}")
