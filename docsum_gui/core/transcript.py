"""The spelling of a layout's words, for search and quotation. Ranking never sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.layout import Layout
from docsum_gui.core.packed import PackedWords
from docsum_gui.core.quoting.hyphenation import Hyphenation
from docsum_gui.core.words import Bools, Floats

Speller = Literal["layer", "ocr layer", "recognizer", "tesseract"]

DOUBTFUL = 0.8  # confidence; below it a word is wrong often enough to be pointed out
UNCHECKED = 0.9 * DOUBTFUL  # that of a word which nothing in its document bears out


@dataclass(frozen=True)
class Transcript:
    """One entry for each row of a layout's `Words`: the word as printed.

    An empty text that is doubtful could not be spelled. One that is not is a speck, or the rest of the word before it.
    """

    text: Sequence[str]
    confidence: Floats  # the chance that each is right
    source: Speller
    warnings: tuple[str, ...] = ()
    other_readings: Mapping[int, str] = field(default_factory=dict)  # by row, where a text layer and the pixels differ
    extra: Layout | None = None  # further words with their text: the layout's own extra, and what spelling found
    lacks_pack: bool = False  # Tesseract could spell more once a language is installed, so this is not to be kept

    @classmethod
    def of_layer(cls, text: Sequence[str]) -> Self:
        """The transcript of words that came with their spellings."""
        return cls(text, np.ones(len(text), np.float32), "layer")

    @classmethod
    def of_layout(cls, layout: Layout) -> Self | None:
        """The transcript that a layout carries itself: its text on the text route, and none on the image route."""
        if layout.route == "image":
            return None
        source: Speller = "ocr layer" if layout.ocr_layer else "layer"
        return replace(cls.of_layer(layout.words.text or ()), source=source, extra=layout.extra)

    @property
    def machine_read(self) -> bool:
        return self.source != "layer"

    @cached_property
    def doubtful(self) -> Bools:
        return self.confidence < DOUBTFUL

    @cached_property
    def hyphenation(self) -> Hyphenation:
        """Takes a third of a second for a long book, so the window has a worker ask first."""
        return Hyphenation(self.text)

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """For whoever quotes the same words again and again, as the window does at each step of its slider."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        text = self.text if isinstance(self.text, PackedWords) else PackedWords(self.text)
        return vars(self) | {"text": text, "memo": {}}


def with_extra_words(document: Document, transcript: Transcript) -> tuple[Document, Transcript]:
    """Both with the extra words as further rows, for whatever gives or searches all the text of a page."""
    if (extra := transcript.extra) is None:
        return document, transcript
    sureness = np.array([1 if leaf.route == "text" else UNCHECKED for leaf in extra.leaves], np.float32)
    text, confidence = (
        [*transcript.text, *(extra.words.text or ())],
        np.append(transcript.confidence, sureness[extra.words.leaf]),
    )
    document = replace(document, layout=document.layout.followed_by(extra))
    return document, replace(transcript, text=text, confidence=confidence, extra=None)
