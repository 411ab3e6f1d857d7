"""NAME.labels.json: the sentences that a reader marked, by page and box, so that any later analysis finds them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from docsum_gui.model.anchors import Anchor, anchor_from_json, anchor_of, find_words
from docsum_gui.model.atomic import replacing
from docsum_gui.model.document import Bounds, Document
from docsum_gui.model.errors import ExportError, TrainingError
from docsum_gui.model.layout import Layout

FORMAT = 1
LABELS_SUFFIX = ".labels.json"
MAX_FILE_BYTES = 16 << 20  # some ten thousand sentences
WHOLE = Bounds()


@dataclass(frozen=True)
class Labels:
    sentences: tuple[Anchor, ...]
    first: Anchor | None = None  # the body's first word, if the reader gave it
    last: Anchor | None = None

    def bounds(self, layout: Layout) -> Bounds:
        return Bounds(_row(layout, self.first), _row(layout, self.last))


def write_labels(path: Path, document: Document, sentences: Iterable[int], bounds: Bounds = WHOLE) -> None:
    layout = document.layout
    first, last = (None if row is None else anchor_of(layout, np.array([row])) for row in (bounds.first, bounds.last))
    anchors = [anchor_of(layout, document.sentences[index].words) for index in sorted(sentences)]
    try:
        with replacing(path) as draft:
            draft.write_text(
                json.dumps({"format": FORMAT, "first": first, "last": last, "sentences": anchors}), "utf-8"
            )
    except OSError as error:
        raise ExportError(f"{path} cannot be written: {error.strerror}") from error


def read_labels(path: Path) -> Labels:
    try:
        with path.open("rb") as stream:
            return parse_labels(stream.read(MAX_FILE_BYTES + 1), path.name)
    except OSError as error:
        raise TrainingError(f"{path.name} cannot be read: {error.strerror}") from error


def parse_labels(content: bytes, name: str) -> Labels:
    if len(content) > MAX_FILE_BYTES:
        raise TrainingError(f"{name} is too large: the limit for labels is {MAX_FILE_BYTES >> 20} MiB")
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise TrainingError(f"{name} holds no labels: it is not JSON, or is cut short") from error
    try:
        return _labels(stored)
    except ValueError as error:
        raise TrainingError(f"{name} holds no usable labels: {error}") from error


def _row(layout: Layout, anchor: Anchor | None) -> int | None:
    return next(iter(find_words(layout, anchor).tolist()), None) if anchor else None


def _labels(stored: Any) -> Labels:
    match stored:
        case {"format": int(version)} if version > FORMAT:
            raise ValueError(f"it has format {version}, from a newer docsum. Upgrade docsum to use it")
        case {"format": 1, "sentences": list(sentences)}:
            if not sentences:
                raise ValueError("no sentence is marked")
            ends = (None if stored.get(end) is None else anchor_from_json(stored[end]) for end in ("first", "last"))
            return Labels(tuple(map(anchor_from_json, sentences)), *ends)
    raise ValueError("it lacks the format or the sentences that “Save as training pair” writes")
