"""What the formats draw on for one document: its passages, with their pictures and their text."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any, TypeVar

import numpy as np

from docsum_gui.core.document import Document, Part, Span
from docsum_gui.core.imprint import front_lines, outer_sentences
from docsum_gui.core.marking.spellings import respelled
from docsum_gui.core.metadata import Reference, reference_of
from docsum_gui.core.transcript import Transcript
from docsum_gui.recognize.images import WordPicture, spell_images
from docsum_gui.recognize.other_scripts import read_rows
from docsum_gui.recognize.tesseract import read_images
from docsum_gui.sheet.content import passages
from docsum_gui.sheet.cutting import Cutter
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.pages import cite
from docsum_gui.sheet.passages import Passage, PassageKind, passage_of

Owner = TypeVar("Owner", Document, Part)

MACHINE_READ = "The text is machine-read from the page images, and may hold mistakes."


class Material:
    """An extract, with its words cut and spelled on demand.

    It is shared by all the formats of one export, so that no word is cut or spelled twice. Of a scan that comes with no
    transcript, only the words that an export shows are spelled.
    """

    def __init__(self, extract: Extract, options: Options) -> None:
        layout = extract.document.layout
        transcript = extract.transcript or Transcript.of_layout(layout)
        if options.read_text and transcript and transcript.source == "recognizer":
            transcript = None
        self.extract, self.options = replace(extract, transcript=transcript), options
        self.cutter = Cutter(extract.source, layout)
        self._spelled: set[int] | None = set() if transcript is None else None  # None if all rows are
        self._references: dict[int | None, Reference] = {}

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
        """A transcript that spells at least those words."""
        if self._spelled is not None:
            self.quotations(PassageKind.SENTENCE, spans)
        return self.extract.transcript

    @cached_property
    def sheet(self) -> Sequence[Passage]:
        return self.spelled(lambda extract: passages(extract, self.options.figures))

    @cached_property
    def key_sentences(self) -> Sequence[Passage]:
        sentences = self.extract.document.sentences
        return self.quotations(PassageKind.SENTENCE, [sentences[index].words for index in self.extract.chosen])

    def with_page(self, passage: Passage) -> str:
        """A quotation in quotation marks with its page, or only its page if it is not spelled."""
        document = self.extract.document
        page = cite(document, document.layout.pages_of(np.array(passage.spans[0])).tolist())
        return f"“{passage.texts[0]}” ({page})" if passage.texts[0] else f"({page})"

    def notes_as_text(self) -> list[str]:
        """The reader's notes and highlights, in order."""
        notes = self.extract.notes
        spans = [note.span for note in notes if note.span is not None]
        quoted = map(self.with_page, self.quotations(PassageKind.HIGHLIGHT, spans))
        return [
            self.extract.worded(note) if note.span is None else ": ".join(filter(None, (next(quoted), note.text)))
            for note in notes
        ]

    def reference(self, part: int | None) -> Reference:
        """The reference of the file or of a part: with the reader's corrections, and without what is illegible."""
        if part not in self._references:
            document = self.extract.document
            owners = [document] if part is None else [document, document.part(part)]
            self.transcript_of([span for one in owners for span in (*front_lines(one), *outer_sentences(one))])
            illegible = {passage.spans[0] for passage in self.byline(part) if not passage.texts[0]}

            def legible(owner: Owner) -> Owner:
                spans = ((name, getattr(owner, name)) for name in ("title", "authors", "date"))
                lost: dict[str, Any] = {name: None for name, s in spans if s is not None and tuple(s) in illegible}
                return replace(owner, **lost)

            document = replace(legible(document), parts=tuple(map(legible, document.parts)))
            self._references[part] = reference_of(document, self.extract.marks, self.extract.transcript, part)
        return self._references[part]

    @property
    def machine_read(self) -> bool:
        transcript = self.extract.transcript
        return transcript is not None and transcript.machine_read and any(transcript.text)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Of the spelling, such as that the script is unknown."""
        return self.extract.transcript.warnings if self.extract.transcript else ()

    def byline(self, part: int | None) -> Sequence[Passage]:
        """The printed title, authors and date: the file's, and then the part's."""
        document = self.extract.document
        owners: list[Document | Part] = [document] if part is None else [document, document.parts[part]]
        titles = [one.title for one in owners if one.title is not None]
        others = [span for one in owners for span in (one.authors, one.date) if span is not None]
        return [*self.quotations(PassageKind.TITLE, titles), *self.quotations(PassageKind.AUTHORS, others)]

    def _spell(self, wanted: Sequence[Passage], spelled: set[int]) -> None:
        """Add to the transcript those of the passages' words that are not `spelled` yet."""
        missing = [one for one in wanted if not all(map(spelled.issuperset, one.spans))]
        words = self.extract.document.words
        rows = np.array(sorted({row for one in missing for span in one.spans for row in span} - spelled), int)
        if len(caseless := rows[words.take(rows).caseless]):
            chosen = self.options.tesseract_language if self.options.read_text else None
            self._add(caseless.tolist(), read_rows(self.extract.source, self.extract.document.layout, caseless, chosen))
            spelled.update(caseless.tolist())
        missing = [one for one in missing if not all(map(spelled.issuperset, one.spans))]
        pictures = {row: one for row, one in sorted(self.cutter.as_printed(missing).items()) if row not in spelled}
        spelled.update(rows.tolist())
        if pictures:
            cut = [
                WordPicture(
                    one.pixels, one.baseline, one.x_height, one.gap / one.x_height if row - 1 in pictures else inf
                )
                for row, one in pictures.items()
            ]
            read = read_images(cut, self.options.tesseract_language) if self.options.read_text else spell_images(cut)
            self._add(list(pictures), read)

    def _add(self, rows: list[int], read: Transcript) -> None:
        count = len(self.extract.document.words)
        known = self.extract.transcript or Transcript([""] * count, np.zeros(count, np.float32), read.source)
        text, confidence = list(known.text), known.confidence.copy()
        for row, spelling in zip(rows, read.text, strict=True):
            text[row] = spelling
        confidence[rows] = read.confidence
        warnings = tuple(dict.fromkeys(known.warnings + read.warnings))
        known, layout = Transcript(text, confidence, read.source, warnings), self.extract.document.layout
        self.extract = replace(self.extract, transcript=respelled(known, layout, self.extract.marks))


def doubtful_words(quoted: Sequence[Passage]) -> list[str]:
    """The words of the passages that may be misread: each once, in order."""
    words = (word for passage in quoted for span in passage.quoted for word in span)
    return list(dict.fromkeys(word.text for word in words if word.doubtful))
