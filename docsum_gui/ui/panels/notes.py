"""The side bar's list of highlights and notes, with the file's own comments."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from docsum_gui.core.marking.annotations import Note, unplaced_subject
from docsum_gui.core.marking.marks import NOTES, Mark
from docsum_gui.pages.pdf.annotations import Comment
from docsum_gui.ui.commands.editing import MarkCommands
from docsum_gui.ui.controls import counted, offer_menu
from docsum_gui.ui.dialogs.details import edit_note
from docsum_gui.ui.lists import CaptionedList
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.viewer import Viewer

MAX_COMMENTS = 500  # listed; all of them show on their pages


class NotesPanel(CaptionedList):
    """Choosing a row goes there. Enter edits a note, and Delete removes it. Marks that have no place come first."""

    filled = Signal(bool)

    def __init__(self, selection: Selection, viewer: Viewer, marks: MarkCommands, status: Status) -> None:
        super().__init__("Notes and comments")
        self._selection, self._viewer, self._marks, self._status = selection, viewer, marks, status
        self._entries: list[Mark | Note | Comment] = []
        menu = QMenu(self)
        menu.addAction("&Edit Note…", self._edit_current)
        menu.addAction("&Remove", self._remove_current)
        offer_menu(self, menu, lambda _: self._current_mark)
        self.picked.connect(self._go_to)
        self.doubleClicked.connect(self._edit_current)
        selection.picks_changed.connect(self._follow)
        viewer.annotations.changed.connect(self._follow)
        selection.document_changed.connect(self._fill)
        selection.text_changed.connect(self._follow_text)

    def show_next_of(self, notes: list[Note]) -> None:
        """Go to the first of these notes after the current row, or round to the first of all."""
        if rows := [row for row, entry in enumerate(self._entries) if entry in notes]:
            self.set_current(row := next((row for row in rows if row > self.currentIndex().row()), rows[0]))
            self._go_to(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._edit_current()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove_current()
        else:
            super().keyPressEvent(event)

    @property
    def _current_mark(self) -> Mark | None:
        entry = self._entries[row] if (row := self.currentIndex().row()) >= 0 else None
        return entry.mark if isinstance(entry, Note) else entry if isinstance(entry, Mark) else None

    def _edit_current(self) -> None:
        if (mark := self._current_mark) and mark.kind in NOTES and (session := self._selection.session):
            edit_note(self.window(), self.rows[self.currentIndex().row()][0], mark, session.edit)

    def _remove_current(self) -> None:
        if mark := self._current_mark:
            self._marks.remove(mark)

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

    def _follow_text(self) -> None:
        """Quote the highlights anew once their words are spelled."""
        if self._selection.session and not self._selection.session.text.progress:
            self._fill()

    def _fill(self) -> None:
        unplaced = sum(isinstance(entry, Mark) for entry in self._entries)
        current, self._entries = self.currentIndex().row(), self._wanted()
        rows = [(self._caption(entry), entry.text) for entry in self._entries]
        self.set_rows(rows, min(current, len(rows) - 1))
        self.filled.emit(bool(rows))
        if (count := sum(isinstance(entry, Mark) for entry in self._entries)) > unplaced:
            self._status.tell(f"{counted(count, 'mark')} could not be placed in this file: see Notes.")

    def _caption(self, entry: Mark | Note | Comment) -> str:
        if isinstance(entry, Comment):
            return f"p. {self._selection.page_name(entry.page)} · Comment" + f" by {entry.author}" * bool(entry.author)
        return unplaced_subject(entry) if isinstance(entry, Mark) else self._marks.subject(entry.span, entry.part)
