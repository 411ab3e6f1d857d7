"""The reader's corrections and notes, each as a change to a document's marks that can be undone."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from docsum_gui.app.ranked_document import RankedDocument
from docsum_gui.app.record_cache import RecordCache
from docsum_gui.core.document import Document, Span
from docsum_gui.core.genre import Genre
from docsum_gui.core.marking.anchors import Anchor, anchor_of, find_words
from docsum_gui.core.marking.marks import (
    BOUNDS,
    PICKS,
    SENTENCE_ENDS,
    Mark,
    MarkKind,
    Marks,
    Verdict,
    of_kind,
    page_anchor,
    turns_of,
    with_marks,
)
from docsum_gui.core.metadata import Metadata

PART_VALUES = (MarkKind.PART_NAME, MarkKind.PART_GENRE, MarkKind.PART_VERDICT)  # which end with their part


class UndoStep(NamedTuple):
    label: str
    changes: dict[str, tuple[Marks, Marks]]  # by a document's hash: the marks that were removed, and those added


class MarkHistory:
    """Changes the marks of documents, with undo. A step takes back only its own, whatever else has changed since."""

    def __init__(self, records: RecordCache) -> None:
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        self._records = records

    def change(self, label: str, marks: Mapping[str, Marks], goes_on: bool = False) -> None:
        """Give those documents those marks, as one step. With `goes_on` it joins a step whose marks it replaces."""
        changes = {}
        for document, after in marks.items():
            if (before := self._records[document].marks) != after:
                if goes_on and self.done and self.done[-1].changes[document][1] <= before - after:
                    removed, added = self.done.pop().changes[document]
                    before = (before - added) | removed
                changes[document] = before - after, after - before
        if changes:
            self.done.append(UndoStep(label, changes))
            self.undone.clear()
        for document in changes:
            self._records.change(document, marks=marks[document])

    def undo(self) -> None:
        if self.done:
            self.undone.append(step := self.done.pop())
            for document, (removed, added) in step.changes.items():
                self._exchange(document, added, removed)

    def redo(self) -> None:
        if self.undone:
            self.done.append(step := self.undone.pop())
            for document, (removed, added) in step.changes.items():
                self._exchange(document, removed, added)

    def _exchange(self, document: str, old: Marks, new: Marks) -> None:
        self._records.change(document, marks=with_marks(self._records[document].marks - old, *new))


class MarkEditor(MarkHistory):
    """Edits one document. Sentences, words and parts go by their indices in `ranked`, which its session sets."""

    def __init__(self, records: RecordCache, content_hash: str | None) -> None:
        super().__init__(records)
        self.ranked: RankedDocument | None = None
        self._hash = content_hash

    def mark_sentence(self, sentence: int, kind: MarkKind | None) -> None:
        """Pin or reject a sentence, or with None clear it. An older mark that covers others too stays on those."""
        under, sentences = self._ranked.places.sentences, self._document.sentences
        old = [mark for mark in self._of_kind(*PICKS) if sentence in under([mark])]
        kinds = {index: mark.kind for mark in old for index in under([mark])} | {sentence: kind}
        marks = [Mark(kind, self._anchor(sentences[index].words)) for index, kind in kinds.items() if kind]
        self._apply(f"{kind.capitalize()} Sentence" if kind else "Clear Mark", old, marks)

    def set_bound(self, row: int, kind: MarkKind) -> None:
        """Have the text start or end at a word's sentence. A start after the end cancels the end, and the reverse."""
        document, index, starts = self._document, self._ranked.word_index, kind is MarkKind.START
        if (sentence := index.sentence_of(row)) is not None:
            row = int(document.sentences[sentence].words[0 if starts else -1])
        bounds = document.edits.bounds
        first, last = (row, bounds.last) if starts else (bounds.first, row)
        crossed = first is not None and last is not None and index.position[first] > index.position[last]
        label = "Leave Out All Before" if starts else "Leave Out All After"
        self._apply(label, self._of_kind(*BOUNDS) if crossed else (), [Mark(kind, self._anchor(row))])

    def clear_bound(self, kind: MarkKind) -> None:
        self._apply("Take In What Was Left Out", self._of_kind(kind))

    def start_part(self, row: int) -> None:
        """Begin a part at the line of that word, and drop a join that was made there."""
        line = np.flatnonzero(self._document.words.line == self._document.words.line[row])
        if not any(part.first in line for part in self._document.parts):
            joins = self._on_line(row, MarkKind.PART_JOIN)
            self._apply("Start a Part", joins, [Mark(MarkKind.PART_START, self._anchor(line[0]))])

    def join_part(self, part: int) -> None:
        """Join a part to the one before. Its name, kind and verdict go with it, and its note stays."""
        if part > 0 and (first := self._document.parts[part].first) is not None:
            removed = self._on_line(first, MarkKind.PART_START) + self._of_part(part, *PART_VALUES)
            self._apply("Join Parts", removed, [Mark(MarkKind.PART_JOIN, self._anchor(first))])

    def rename_part(self, part: int, name: str) -> None:
        """An empty name brings back the printed one."""
        self._set_of_part("Rename Part", part, MarkKind.PART_NAME, " ".join(name.split()))

    def set_genre(self, part: int, genre: Genre | None) -> None:
        """Overrule what a part was taken for. None leaves it to docsum again."""
        self._set_of_part("Change Kind", part, MarkKind.PART_GENRE, genre.value if genre else "")

    def set_part_verdict(self, part: int, verdict: Verdict | None) -> None:
        self._set_of_part("Part’s Verdict", part, MarkKind.PART_VERDICT, verdict.value if verdict else "")

    def new_note(self, span: Span | None = None, part: int | None = None) -> Mark:
        """An empty note for `write_note`: on some words, else on a part, else on the document."""
        if span is not None:
            return Mark(MarkKind.HIGHLIGHT, self._anchor(span))
        first = None if part is None else self._document.parts[part].first
        return Mark(MarkKind.NOTE) if first is None else Mark(MarkKind.PART_NOTE, self._anchor(first))

    def write_note(self, note: Mark, text: str, goes_on: bool = False) -> Mark:
        """Give a note another text, and return it. With `goes_on` this is one step of undo with the change before.

        Words stay highlighted without a text. For a part or the document, no text means no note.
        """
        new = replace(note, text=text.strip())
        is_kept = new.text or new.kind is MarkKind.HIGHLIGHT
        self._apply("Note" if new.text or note.text else "Highlight", [note], [new] if is_kept else [], goes_on)
        return new

    def add(self, marks: Marks) -> None:
        self._apply("Take Over Marks", (), marks)

    def remove(self, mark: Mark) -> None:
        self._apply("Remove Note" if mark.text else f"Remove {mark.kind.capitalize()}", [mark])

    def set_details(self, metadata: Metadata, tags: Iterable[str], shown: Metadata, kind: str = "") -> None:
        """Set the tags, and the fields that differ from those `shown`. The others go on following the document."""
        changed = (item for item in metadata._asdict().items() if item[1] != getattr(shown, item[0]))
        added = [Mark(MarkKind(name), (), " ".join(text.split())) for name, text in changed]
        added += [Mark(MarkKind.TYPE, (), kind)] if kind else []
        spellings = {tag.casefold(): tag for tag in reversed([" ".join(tag.split()) for tag in tags]) if tag}
        added += [Mark(MarkKind.TAG, (), tag) for tag in spellings.values()]
        self._apply("Edit Details", self._of_kind(MarkKind.TAG), added)

    def correct_words(self, texts: Mapping[int, str]) -> None:
        """Spell those rows so. An empty text brings back what was read."""
        new = [Mark(MarkKind.SPELLING, self._anchor(row), text) for row, text in texts.items() if text]
        self._apply("Correct Word", self._on_rows(texts, MarkKind.SPELLING), new)

    def number_page(self, page: int, number: str) -> None:
        """Give a page its printed number, from which its run is counted. An empty one brings back what was read."""
        new = Mark(MarkKind.PAGE_NUMBER, page_anchor(page), number)
        old = [mark for mark in self._of_kind(MarkKind.PAGE_NUMBER) if mark.slot == new.slot]
        self._apply("Correct Page Number", old, [new] if number else [])

    def end_sentence(self, row: int, ends: bool) -> None:
        """Have a sentence end at that word, or go on after it. Either takes back the other."""
        kind = MarkKind.SENTENCE_END if ends else MarkKind.SENTENCE_JOIN
        old = self._on_rows([row], *SENTENCE_ENDS)
        new = [] if any(mark.kind is not kind for mark in old) else [Mark(kind, self._anchor(row))]
        self._apply("End Sentence" if ends else "Join Sentences", old, new)

    def turn_page(self, page: int, quarters: int) -> None:
        """Turn a page clockwise from how it is shown, also before it has been analyzed. It is then read that way."""
        leaves = self._document.layout.leaves if self.ranked else ()
        found = next((leaf.quarter_turns for leaf in leaves if leaf.page == page), 0)
        turns = (turns_of(self._marks).get(page, found) + quarters) % 4
        self._apply("Turn Page", (), [Mark(MarkKind.TURN, page_anchor(page), str(turns))])

    def set_language(self, language: str | None) -> None:
        """Have Tesseract read the document in that language. None goes back to docsum's own recognizer."""
        added = [Mark(MarkKind.LANGUAGE, (), language)] if language else []
        self._apply("Read with Tesseract", self._of_kind(MarkKind.LANGUAGE), added)

    @property
    def _marks(self) -> Marks:
        return self._records[self._hash].marks

    @property
    def _ranked(self) -> RankedDocument:
        assert self.ranked, "the commands are disabled without a document"
        return self.ranked

    @property
    def _document(self) -> Document:
        return self._ranked.summary.document

    def _apply(self, label: str, removed: Iterable[Mark], added: Iterable[Mark] = (), goes_on: bool = False) -> None:
        if self._hash:
            self.change(label, {self._hash: with_marks(self._marks.difference(removed), *added)}, goes_on)

    def _set_of_part(self, label: str, part: int, kind: MarkKind, text: str) -> None:
        if (first := self._document.parts[part].first) is not None:
            self._apply(label, self._of_part(part, kind), [Mark(kind, self._anchor(first), text)] if text else [])

    def _of_kind(self, *kinds: MarkKind) -> Marks:
        return of_kind(self._marks, *kinds)

    def _of_part(self, part: int, *kinds: MarkKind) -> list[Mark]:
        return [mark for index, mark in self._ranked.places.by_part(self._of_kind(*kinds)) if index == part]

    def _on_rows(self, rows: Collection[int], *kinds: MarkKind) -> list[Mark]:
        found = ((mark, find_words(self._document.layout, mark.anchor).tolist()) for mark in self._of_kind(*kinds))
        return [mark for mark, own in found if any(row in rows for row in own)]

    def _on_line(self, row: int, kind: MarkKind) -> list[Mark]:
        line = self._document.words.line
        return self._on_rows(np.flatnonzero(line == line[row]).tolist(), kind)

    def _anchor(self, rows: Span | int) -> Anchor:
        return anchor_of(self._document.layout, np.atleast_1d(rows))
