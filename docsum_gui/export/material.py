"""What the formats draw on for one document: its passages, with their pictures and their text."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any, TypeVar

import numpy as np

from docsum_gui.core.document import Document, Part, Span
from docsum_gui.core.metadata import Metadata, metadata_of
from docsum_gui.core.spellings import respelled
from docsum_gui.core.transcript import Transcript
from docsum_gui.recognize.images import WordPicture, spell_images
from docsum_gui.recognize.tesseract import read_images
from docsum_gui.sheet.content import passages
from docsum_gui.sheet.cutting import Cutter
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.passages import Passage, PassageKind, passage_of

Owner = TypeVar("Owner", Document, Part)


class Material:
    """Shared by all the formats of one export, so that no word is cut or spelled twice.

    A scan that comes with no transcript has only the words spelled that an export shows.
    """

    def __init__(self, extract: Extract, options: Options) -> None:
        layout = extract.document.layout
        transcript = extract.transcript or Transcript.of_layout(layout)
        if options.read_text and transcript and transcript.source == "recognizer":
            transcript = None
        self.extract, self.options = replace(extract, transcript=transcript), options
        self.cutter = Cutter(extract.source, layout)
        self._spelled: set[int] | None = set() if transcript is None else None  # None if all rows are

    def spelled(self, make: Callable[[Extract], Sequence[Passage]]) -> Sequence[Passage]:
        """The passages that `make` takes from the extract, with their text."""
        if self._spelled is not None:
            self._spell(make(self.extract), self._spelled)
        return make(self.extract)

    def quotations(self, kind: PassageKind, spans: Sequence[Span]) -> Sequence[Passage]:
        """A passage for each span, with its text."""
        return self.spelled(
            lambda extract: [passage_of(kind, extract.document, [s], extract.transcript) for s in spans]
        )

    def transcript_of(self, spans: Sequence[Span]) -> Transcript | None:
        """One that spells at least those words."""
        if self._spelled is not None:
            self.quotations(PassageKind.SENTENCE, spans)
        return self.extract.transcript

    @cached_property
    def sheet(self) -> Sequence[Passage]:
        return self.spelled(lambda extract: passages(extract, self.options.figures))

    @cached_property
    def byline(self) -> Sequence[Passage]:
        """The printed title, authors and date: the file's, and then the part's."""
        document, part = self.extract.document, self.extract.part
        owners: list[Document | Part] = [document] if part is None else [document, document.parts[part]]
        titles = [one.title for one in owners if one.title is not None]
        others = [span for one in owners for span in (one.authors, one.date) if span is not None]
        return [*self.quotations(PassageKind.TITLE, titles), *self.quotations(PassageKind.AUTHORS, others)]

    @cached_property
    def metadata(self) -> Metadata:
        """With the reader's corrections, and without what is illegible."""
        illegible = {passage.spans[0] for passage in self.byline if not passage.texts[0]}
        extract = self.extract

        def legible(owner: Owner) -> Owner:
            spans = {name: getattr(owner, name) for name in ("title", "authors", "date")}
            lost: dict[str, Any] = {name: None for name, s in spans.items() if s is not None and tuple(s) in illegible}
            return replace(owner, **lost)

        document = replace(legible(extract.document), parts=tuple(map(legible, extract.document.parts)))
        return metadata_of(document, extract.marks, extract.transcript, extract.part)

    @property
    def machine_read(self) -> bool:
        transcript = self.extract.transcript
        return transcript is not None and transcript.machine_read and any(transcript.text)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Of the spelling, such as that the script is unknown."""
        return self.extract.transcript.warnings if self.extract.transcript else ()

    def _spell(self, wanted: Sequence[Passage], spelled: set[int]) -> None:
        missing = [one for one in wanted if not all(map(spelled.issuperset, one.spans))]
        pictures = {row: one for row, one in sorted(self.cutter.as_printed(missing).items()) if row not in spelled}
        spelled.update(row for passage in missing for span in passage.spans for row in span)
        if not pictures:
            return
        words = [
            WordPicture(one.pixels, one.baseline, one.x_height, one.gap / one.x_height if row - 1 in pictures else inf)
            for row, one in pictures.items()
        ]
        read = read_images(words, self.options.tesseract_language) if self.options.read_text else spell_images(words)
        count = len(self.extract.document.words)
        known = self.extract.transcript or Transcript([""] * count, np.zeros(count, np.float32), read.source)
        text, confidence = list(known.text), known.confidence.copy()
        for row, spelling in zip(pictures, read.text, strict=True):
            text[row] = spelling
        confidence[list(pictures)] = read.confidence
        warnings = tuple(dict.fromkeys(known.warnings + read.warnings))
        known, layout = Transcript(text, confidence, read.source, warnings), self.extract.document.layout
        self.extract = replace(self.extract, transcript=respelled(known, layout, self.extract.marks))


def doubtful_words(quoted: Sequence[Passage]) -> list[str]:
    """Each once, in order."""
    words = (word for passage in quoted for span in passage.quoted for word in span)
    return list(dict.fromkeys(word.text for word in words if word.doubtful))
