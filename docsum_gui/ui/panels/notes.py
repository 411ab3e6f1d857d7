"""Highlights and notes: the commands that make them, and their list in the side bar, with the file's own comments."""

from collections.abc import Iterable, Iterator
from textwrap import shorten

from PySide6.QtCore import QPoint, QRect, QRectF, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from docsum_gui.app.session import DocumentSession
from docsum_gui.core.document import Span
from docsum_gui.core.marking.annotations import Note, unplaced_subject
from docsum_gui.core.marking.marks import NOTES, Mark
from docsum_gui.pages.pdf.annotations import Comment
from docsum_gui.search.query import SearchQuery
from docsum_gui.search.tokens import tokens_of
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import counted, smaller
from docsum_gui.ui.dialogs.details import ask_details, edit_note
from docsum_gui.ui.panels.painted_list import PaintedList
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.viewer import Viewer

SIDE, MARGIN = 14, 8  # pixels beside a row's text, and above and below it
WRAP = Qt.TextFlag.TextWordWrap
EXCERPT_WORDS = 14  # of a highlight, in the list and over its note
MAX_LISTED = 400  # characters of a note
MAX_COMMENTS = 500  # listed; all of them show on their pages
MAX_HIGHLIGHT = 3000  # words; more than a few pages is a slip of the hand


class NotesPanel(PaintedList):
    """Choosing a row goes there. Enter edits a note, and Delete removes it. Marks that have no place come first."""

    filled = Signal(bool)

    def __init__(self, selection: Selection, viewer: Viewer, status: Status, do: Commands) -> None:
        super().__init__("Notes and comments", "panel")
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self._rows: list[tuple[str, str]] = []  # what each entry is about, and its text
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._selection, self._viewer, self._status, self._do = selection, viewer, status, do
        self._entries: list[Mark | Note | Comment] = []
        connect(
            {
                do.highlight: self._toggle_highlight,
                do.note: self._note_selection,
                do.note_part: lambda: self._edit(None, selection.part_at(viewer.page)),
                do.note_document: lambda: self._edit(None, None),
                do.details: lambda: ask_details(self.window(), self._session, "Title"),
                do.tags: lambda: ask_details(self.window(), self._session, "Tags"),
            }
        )
        self.picked.connect(self._go_to)
        self.doubleClicked.connect(lambda _: self._edit_current())
        self.customContextMenuRequested.connect(self._offer_menu)
        selection.changed.connect(self._update_commands)
        selection.picks_changed.connect(self._follow)
        viewer.annotations.changed.connect(self._follow)
        selection.document_changed.connect(self._fill)
        selection.text_changed.connect(lambda: None if self._entries and self._session.text.progress else self._fill())

    def show_next_of(self, notes: list[Note]) -> None:
        """Go to the first of these notes after the current row, or round to the first of all."""
        if rows := [row for row, entry in enumerate(self._entries) if entry in notes]:
            self.set_current(row := next((row for row in rows if row > self.currentIndex().row()), rows[0]))
            self._go_to(row)

    def row_height(self, row: int) -> int:
        return sum(self._heights(row)) + 2 * MARGIN

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        room, (subject, text) = rect.adjusted(SIDE, MARGIN, -SIDE, 0), self._rows[row]
        painter.setPen(QColor(colours().ink))
        painter.drawText(room.adjusted(0, self._heights(row)[0], 0, 0), WRAP, text)
        painter.setPen(QColor(colours().faint))
        painter.setFont(smaller(self.font()))
        painter.drawText(room, WRAP, subject)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._edit_current()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove_current()
        else:
            super().keyPressEvent(event)

    def _heights(self, row: int) -> list[int]:
        room = QRect(0, 0, self.viewport().width() - 2 * SIDE, 0)
        pieces = zip((smaller(self.font()), self.font()), self._rows[row], strict=True)
        return [QFontMetrics(font).boundingRect(room, WRAP, text).height() + 2 if text else 0 for font, text in pieces]

    @property
    def _session(self) -> DocumentSession:
        assert self._selection.session, "the commands are disabled and the list is empty without one"
        return self._selection.session

    @property
    def _current_mark(self) -> Mark | None:
        entry = self._entries[row] if (row := self.currentIndex().row()) >= 0 else None
        return entry.mark if isinstance(entry, Note) else entry if isinstance(entry, Mark) else None

    def _toggle_highlight(self) -> None:
        if note := self._selection.note:
            self._remove(note.mark)
        elif self._fits(span := self._selection.span):
            self._session.edit.write_note(self._session.edit.new_note(span), "")
        self._update_commands()

    def _note_selection(self) -> None:
        note = self._selection.note
        if note or self._fits(self._selection.span):
            self._edit(note.span if note else self._selection.span, None, note)

    def _fits(self, span: Span) -> bool:
        if len(span) > MAX_HIGHLIGHT:
            self._status.tell(f"A highlight holds at most {MAX_HIGHLIGHT:,} words. Put a note on the part instead.")
        return len(span) <= MAX_HIGHLIGHT

    def _edit(self, span: Span | None, part: int | None, note: Note | None = None) -> None:
        session = self._session
        if span is None:
            note = next((note for note in session.notes if note.span is None and note.part == part), None)
        mark = note.mark if note else session.edit.new_note(span, part)
        edit_note(self.window(), self._subject(span, part), mark, session.edit)

    def _edit_current(self) -> None:
        if (mark := self._current_mark) and mark.kind in NOTES:
            edit_note(self.window(), self._rows[self.currentIndex().row()][0], mark, self._session.edit)

    def _remove_current(self) -> None:
        if mark := self._current_mark:
            self._remove(mark)

    def _remove(self, mark: Mark) -> None:
        self._session.edit.remove(mark)
        self._status.tell(f"The {'note' if mark.text else mark.kind} was removed. Undo brings it back.")

    def _offer_menu(self, position: QPoint) -> None:
        if self._current_mark:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            connect(
                {menu.addAction("&Edit Note…"): self._edit_current, menu.addAction("&Remove"): self._remove_current}
            )
            menu.popup(self.viewport().mapToGlobal(position))

    def _go_to(self, row: int) -> None:
        entry, document = self._entries[row], self._selection.document
        if isinstance(entry, Comment):
            self._viewer.show_box(entry.page, entry.box)
        elif isinstance(entry, Mark):
            self._status.tell("Its page is not in this file. It is kept, and finds its place if the page comes back.")
        elif entry.span is not None:
            self._selection.go_to(entry.span)
        elif document and entry.part is not None:
            self._viewer.jump(document.parts[entry.part].page)

    def _wanted(self) -> list[Mark | Note | Comment]:
        session, comments = self._selection.session, self._viewer.annotations.comments[:MAX_COMMENTS]
        return [*session.unplaced, *session.notes, *comments] if session else []

    def _follow(self) -> None:
        if self._wanted() != self._entries:
            self._fill()
        self._update_commands()

    def _fill(self) -> None:
        unplaced = sum(isinstance(entry, Mark) for entry in self._entries)
        current, self._entries = self.currentIndex().row(), self._wanted()
        self._rows = []
        for entry in self._entries:
            if isinstance(entry, Comment):
                by = f" by {entry.author}" * bool(entry.author)
                subject = f"p. {self._selection.page_name(entry.page)} · Comment{by}"
            elif isinstance(entry, Mark):
                subject = unplaced_subject(entry)
            else:
                subject = self._subject(entry.span, entry.part)
            text = entry.text if len(entry.text) <= MAX_LISTED else shorten(entry.text, MAX_LISTED, placeholder=" …")
            self._rows.append((subject, text))
        self._texts.setStringList(["\n".join(row).strip() for row in self._rows])
        self.set_current(min(current, len(self._rows) - 1))
        self.filled.emit(bool(self._entries))
        if (count := sum(isinstance(entry, Mark) for entry in self._entries)) > unplaced:
            self._status.tell(f"{counted(count, 'mark')} could not be placed in this file: see Notes.")

    def _subject(self, span: Span | None, part: int | None) -> str:
        """What a note is about."""
        session = self._session
        if span is None or not session.document:
            return "On the document" if part is None else f"On {session.part_names[part]}"
        page = self._selection.page_name(int(session.document.layout.pages_of(span[:1])[0]))
        excerpt = session.text.quote(span[:EXCERPT_WORDS]) if session.text.transcript else ""
        words = f"“{excerpt}{' …' * (len(span) > EXCERPT_WORDS)}”" if excerpt else counted(len(span), "word")
        return f"p. {page} · {words}"

    def _update_commands(self) -> None:
        do, selection, document = self._do, self._selection, self._selection.document
        enable(document and len(selection.span), do.highlight, do.note)
        do.highlight.setChecked(selection.note is not None)
        enable(document, do.note_document, do.details, do.tags)
        enable(document and len(document.parts) > 1, do.note_part)
        enable(self._entries, do.show_notes)


def matching_notes(notes: Iterable[Note], typed: str) -> Iterator[Note]:
    """The notes whose text holds a typed query."""
    phrases = [" ".join(phrase) for phrase in SearchQuery.as_typed(typed).phrases]
    for note in notes if phrases else ():
        text = " ".join(tokens_of(note.text))
        if all(phrase in text for phrase in phrases):
            yield note
