"""The reader's corrections and notes, each as a change to a document's marks that can be undone."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from docsum_gui.app.ranked_document import RankedDocument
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
    page_anchor,
    turns_of,
    with_marks,
)
from docsum_gui.core.metadata import Metadata

PART_VALUES = (MarkKind.PART_NAME, MarkKind.PART_GENRE, MarkKind.PART_VERDICT)  # which end with their part


class UndoStep(NamedTuple):
    label: str
    removed: Marks
    added: Marks


class MarkEditor:
    """Sentences, words and parts go by their indices in the document on view. Without one, only undo has an effect."""

    def __init__(
        self, ranked: Callable[[], RankedDocument | None], marks: Callable[[], Marks], save: Callable[[Marks], object]
    ) -> None:
        self._ranked, self._marks, self._save = ranked, marks, save
        self._done: list[UndoStep] = []
        self._undone: list[UndoStep] = []

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def undo(self) -> None:
        if self._done:
            self._undone.append(step := self._done.pop())
            self._save(with_marks(self._marks() - step.added, *step.removed))

    def redo(self) -> None:
        if self._undone:
            self._done.append(step := self._undone.pop())
            self._save(with_marks(self._marks() - step.removed, *step.added))

    def pin(self, sentence: int) -> None:
        self._mark_sentence("Pin Sentence", sentence, MarkKind.PIN)

    def reject(self, sentence: int) -> None:
        self._mark_sentence("Reject Sentence", sentence, MarkKind.REJECT)

    def unmark(self, sentence: int) -> None:
        self._mark_sentence("Clear Mark", sentence, None)

    def start_at(self, row: int) -> None:
        self._set_bound("Leave Out All Before", row, MarkKind.START)

    def end_at(self, row: int) -> None:
        self._set_bound("Leave Out All After", row, MarkKind.END)

    def clear_bounds(self, *kinds: MarkKind) -> None:
        self._apply("Take In What Was Left Out", self._of_kind(*kinds or BOUNDS))

    def start_part(self, row: int) -> None:
        """Begin a part at the line of that word, and drop a join that was made there."""
        if ranked := self._ranked():
            document = ranked.summary.document
            line = np.flatnonzero(document.words.line == document.words.line[row])
            if not any(part.first in line for part in document.parts):
                joins = self._on_line(document, row, MarkKind.PART_JOIN)
                self._apply("Start a Part", joins, [Mark(MarkKind.PART_START, _anchor(document, line[0]))])

    def join_part(self, part: int) -> None:
        """Join a part to the one before. Its name, kind and verdict go with it, and its note stays."""
        if (ranked := self._ranked()) and part > 0 and (first := ranked.summary.document.parts[part].first) is not None:
            document = ranked.summary.document
            removed = self._on_line(document, first, MarkKind.PART_START) + self._of_part(ranked, part, *PART_VALUES)
            self._apply("Join Parts", removed, [Mark(MarkKind.PART_JOIN, _anchor(document, first))])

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
        ranked = self._ranked()
        assert ranked, "the commands are disabled without a document"
        document = ranked.summary.document
        if span is not None:
            return Mark(MarkKind.HIGHLIGHT, _anchor(document, span))
        first = None if part is None else document.parts[part].first
        return Mark(MarkKind.NOTE) if first is None else Mark(MarkKind.PART_NOTE, _anchor(document, first))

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

    def set_detail(self, kind: MarkKind, text: str | None) -> None:
        """Set the title, the authors, the date or the source. None brings back the printed one."""
        self._apply(
            "Edit Details", self._of_kind(kind), [] if text is None else [Mark(kind, (), " ".join(text.split()))]
        )

    def correct_words(self, texts: Mapping[int, str]) -> None:
        """Spell those rows so. An empty text brings back what was read."""
        if ranked := self._ranked():
            document = ranked.summary.document
            new = [Mark(MarkKind.SPELLING, _anchor(document, row), text) for row, text in texts.items() if text]
            self._apply("Correct Word", self._on_rows(document, texts, MarkKind.SPELLING), new)

    def number_page(self, page: int, number: str) -> None:
        """Give a page its printed number, from which its run is counted. An empty one brings back what was read."""
        new = Mark(MarkKind.PAGE_NUMBER, page_anchor(page), number)
        old = [mark for mark in self._of_kind(MarkKind.PAGE_NUMBER) if mark.slot == new.slot]
        self._apply("Correct Page Number", old, [new] if number else [])

    def end_sentence(self, row: int, ends: bool) -> None:
        """Have a sentence end at that word, or go on after it. Either takes back the other."""
        if ranked := self._ranked():
            document, kind = ranked.summary.document, MarkKind.SENTENCE_END if ends else MarkKind.SENTENCE_JOIN
            old = self._on_rows(document, [row], *SENTENCE_ENDS)
            new = [] if any(mark.kind is not kind for mark in old) else [Mark(kind, _anchor(document, row))]
            self._apply("End Sentence" if ends else "Join Sentences", old, new)

    def turn_page(self, page: int, quarters: int) -> None:
        """Turn a page clockwise from how it is shown. It is then read that way."""
        ranked = self._ranked()
        leaves = ranked.summary.document.layout.leaves if ranked else ()
        found = next((leaf.quarter_turns for leaf in leaves if leaf.page == page), 0)
        turns = (turns_of(self._marks()).get(page, found) + quarters) % 4
        self._apply("Turn Page", (), [Mark(MarkKind.TURN, page_anchor(page), str(turns))])

    def set_language(self, language: str | None) -> None:
        """Have Tesseract read the document in that language. None goes back to docsum's own recognizer."""
        added = [Mark(MarkKind.LANGUAGE, (), language)] if language else []
        self._apply("Read with Tesseract", self._of_kind(MarkKind.LANGUAGE), added)

    def _apply(self, label: str, removed: Iterable[Mark], added: Iterable[Mark] = (), goes_on: bool = False) -> None:
        before = self._marks()
        if (after := with_marks(before.difference(removed), *added)) != before:
            if goes_on and self._done and self._done[-1].added <= before - after:
                step = self._done.pop()
                before = (before - step.added) | step.removed
            self._done.append(UndoStep(label, before - after, after - before))
            self._undone.clear()
            self._save(after)

    def _mark_sentence(self, label: str, sentence: int, kind: MarkKind | None) -> None:
        """A sentence has one mark at most. An older mark that covers others too stays on those."""
        if ranked := self._ranked():
            document, under = ranked.summary.document, ranked.places.sentences
            old = [mark for mark in self._of_kind(*PICKS) if sentence in under([mark])]
            kinds = {index: mark.kind for mark in old for index in under([mark])} | {sentence: kind}
            marks = [Mark(kind, _anchor(document, document.sentences[i].words)) for i, kind in kinds.items() if kind]
            self._apply(label, old, marks)

    def _set_bound(self, label: str, row: int, kind: MarkKind) -> None:
        """A word of a sentence stands for all of it. A start after the end cancels the end, and the reverse."""
        if ranked := self._ranked():
            document, index, starts = ranked.summary.document, ranked.word_index, kind is MarkKind.START
            if (sentence := index.sentence_of(row)) is not None:
                row = int(document.sentences[sentence].words[0 if starts else -1])
            bounds = document.edits.bounds
            first, last = (row, bounds.last) if starts else (bounds.first, row)
            crossed = first is not None and last is not None and index.position[first] > index.position[last]
            self._apply(label, self._of_kind(*BOUNDS) if crossed else (), [Mark(kind, _anchor(document, row))])

    def _set_of_part(self, label: str, part: int, kind: MarkKind, text: str) -> None:
        if (ranked := self._ranked()) and (first := ranked.summary.document.parts[part].first) is not None:
            new = Mark(kind, _anchor(ranked.summary.document, first), text)
            self._apply(label, self._of_part(ranked, part, kind), [new] if text else [])

    def _of_kind(self, *kinds: MarkKind) -> list[Mark]:
        return [mark for mark in self._marks() if mark.kind in kinds]

    def _of_part(self, ranked: RankedDocument, part: int, *kinds: MarkKind) -> list[Mark]:
        return [mark for kind in kinds for index, mark in ranked.places.by_part(self._marks(), kind) if index == part]

    def _on_rows(self, document: Document, rows: Collection[int], *kinds: MarkKind) -> list[Mark]:
        found = ((mark, find_words(document.layout, mark.anchor).tolist()) for mark in self._of_kind(*kinds))
        return [mark for mark, own in found if any(row in rows for row in own)]

    def _on_line(self, document: Document, row: int, kind: MarkKind) -> list[Mark]:
        line = document.words.line
        return [mark for mark in self._of_kind(kind) if line[row] in line[find_words(document.layout, mark.anchor)]]


def _anchor(document: Document, rows: Span | int) -> Anchor:
    return anchor_of(document.layout, np.atleast_1d(rows))
