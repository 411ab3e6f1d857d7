"""The text that a scan carries from some earlier OCR, as a second opinion on the words that we read in its pixels.

It may be wrong, or out of place. So it settles only a doubtful word that it lies on and resembles, and supplies only
what is in a script that the recognizer lacks.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Self

import cv2
import numpy as np

from docsum_gui.core.layout import Layout
from docsum_gui.core.transcript import DOUBTFUL, UNCHECKED, Transcript
from docsum_gui.core.words import GAP, Bools, Floats
from docsum_gui.recognize.lexicon import COMMON, lexicon_for
from docsum_gui.recognize.overlay import LEAST_OVERLAP, lay_over, overlaps

if TYPE_CHECKING:
    import pymupdf

AGREED = 0.99  # the confidence of a word that both readings spell alike
ALIKE = 0.6  # the share of two readings' letters that match, if they are of one word
TOUCHING = 0.1  # of a word's box; with more under a bar, some of its letters may be
IN_PLACE = 0.7  # of a page's words must each lie under one of the layer's, for it to supply their script
FARTHEST, SLACK = 40, 5  # points by which a layer may be out of place, and by which its words may differ in that
SAMPLE, FEWEST_VOTES = 100, 8  # words that are asked for that offset, and that must agree on it
MARKS = re.compile(r"[\W_]")
OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f]")


@dataclass(frozen=True)
class LayerReading:
    """The words of a page's text layer, shown or not."""

    text: list[str]
    boxes: Floats  # (n, 4) on the page

    def moved_onto(self, words: Floats) -> Self:
        return replace(self, boxes=self.boxes + np.tile(self.offset_to(words), 2))

    def offset_to(self, words: Floats) -> Floats:
        """The shift that most often leads from one of its words to one of those boxes; zero if there is no such."""
        sample = words[:: len(words) // SAMPLE + 1]
        offsets = ((sample[:, :2] + sample[:, 2:])[:, None] - (self.boxes[:, :2] + self.boxes[:, 2:])) / 2
        offsets = offsets[(np.abs(offsets) < FARTHEST).all(axis=2)]
        cells = np.histogram2d(offsets[:, 0], offsets[:, 1], np.arange(-FARTHEST, FARTHEST + 1))[0]
        votes = cv2.boxFilter(cells, -1, (SLACK, SLACK), normalize=False, borderType=cv2.BORDER_CONSTANT)
        if votes.max() < max(len(sample) / 2, FEWEST_VOTES):
            return np.zeros(2)
        return np.add(np.unravel_index(votes.argmax(), votes.shape), 0.5 - FARTHEST)

    def has_words_under(self, bars: Floats) -> bool:
        """Whether it holds what those boxes cover. A lone letter is OCR's reading of the bar itself."""
        return any(len(_bare(self.text[row])) > 1 for row in np.flatnonzero(self._under(bars, LEAST_OVERLAP)))

    def clear_of(self, bars: Floats) -> Self:
        rows = np.flatnonzero(~self._under(bars, TOUCHING))
        return type(self)([self.text[row] for row in rows], self.boxes[rows])

    def _under(self, bars: Floats, share: float) -> Bools:
        return overlaps(self.boxes, bars, share).sum(axis=1) > 0


def read_layer(page: "pymupdf.Page") -> LayerReading | None:
    import pymupdf

    words = page.get_text("words", flags=pymupdf.TEXT_IGNORE_ACTUALTEXT | pymupdf.TEXT_MEDIABOX_CLIP)
    a, b, c, d, e, f = page.rotation_matrix
    corners = np.array([word[:4] for word in words]).reshape(-1, 2, 2) @ [[a, b], [c, d]] + (e, f)
    return LayerReading([word[4] for word in words], np.sort(corners, axis=1).reshape(-1, 4)) if words else None


def with_layer(layout: Layout, transcript: Transcript, layers: Mapping[int, LayerReading]) -> Transcript:
    """The transcript, helped by the layers of those pages. Where both readings are possible, search gets the other."""
    if not layers:
        return transcript
    text, confidence, disputed = list(transcript.text), transcript.confidence.copy(), {}
    for number, leaf in enumerate(layout.leaves):
        if not (layer := layers.get(leaf.page)):
            continue
        rows = np.arange(*np.searchsorted(layout.words.leaf, [number, number + 1]))
        rows = rows[~layout.words.covered[rows]]
        theirs, _ = lay_over(leaf.bounds(layout.words.box[rows]), layer.boxes, layer.text, np.ones(len(layer.text)))
        in_place = sum(bool(word) and " " not in word for word in theirs) > IN_PLACE * len(rows)
        foreign = in_place and 2 * sum(bool(OTHER_SCRIPT.search(word)) for word in theirs) > len(rows)
        for row, word in zip(rows.tolist(), theirs, strict=True):
            if word == text[row]:
                confidence[row] = max(confidence[row], AGREED * bool(word))
            elif (
                in_place
                and text[row] in ("", GAP)
                and confidence[row] < DOUBTFUL
                and (foreign or OTHER_SCRIPT.search(word))
            ):
                text[row], confidence[row] = word, UNCHECKED * bool(word)
            elif _resembles(_bare(word), _bare(text[row])):
                disputed[row] = word

    known = _known(transcript, [*disputed.values(), *(text[row] for row in disputed)])
    for row, word in disputed.items():
        if confidence[row] < DOUBTFUL and word in known and text[row] not in known:
            text[row], confidence[row], disputed[row] = word, UNCHECKED, text[row]
    lacking = 2 * text.count("") > sum(not word for word in transcript.text)
    warnings = transcript.warnings if lacking else ()  # they tell of a script that could not be spelled
    return replace(transcript, text=text, confidence=confidence, warnings=warnings, other_readings=disputed)


def _resembles(one: str, other: str) -> bool:
    return bool(one) and one != other and SequenceMatcher(None, one, other).ratio() >= ALIKE


def _known(transcript: Transcript, words: list[str]) -> set[str]:
    """Those of the words that are in the document's language, or that we read surely elsewhere in it."""
    sure = [_bare(word) for word, doubtful in zip(transcript.text, transcript.doubtful, strict=True) if not doubtful]
    listed, elsewhere = lexicon_for(sure).frequencies([_bare(word) for word in words]) > COMMON, set(sure)
    return {word for word, is_listed in zip(words, listed, strict=True) if is_listed or _bare(word) in elsewhere}


def _bare(word: str) -> str:
    return MARKS.sub("", word).casefold()
