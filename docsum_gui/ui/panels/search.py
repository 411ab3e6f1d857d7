"""Find: the field and the count in the tool bar, and the strip that shows above the pages during a search."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy, QWidget

from docsum_gui.app.background import State
from docsum_gui.core.marking.annotations import Note
from docsum_gui.search.query import SearchQuery
from docsum_gui.search.tokens import tokens_of
from docsum_gui.ui.commands.navigation import Navigation
from docsum_gui.ui.commands.quoting import is_being_spelled, text_trouble
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import (
    STRETCH,
    action_button,
    announce,
    begin_typing,
    button,
    column,
    frame,
    label,
    named,
    progress_bar,
    row,
)
from docsum_gui.ui.images import icon
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import MID_GREY

ROOMY = 1000  # pixels of the window; in less, the strip leaves out the offers that have keys
FIELD_WIDTHS = 14, 28  # letters: the least and the most


class SearchBar(QWidget):
    """The field and the count. A query stays from one document to the next, so a folder can be checked for a word.

    The field always takes the keys, even where there is no text to search: else its letters would act as verdicts.
    """

    def __init__(self, selection: Selection, navigation: Navigation, do: Commands) -> None:
        super().__init__()
        self._selection, self._navigation = selection, navigation
        self._when_found: Callable[[], object] | None = None
        self.field = named(QLineEdit(placeholderText="Find"), "Find")
        self.field.setMinimumWidth(self.fontMetrics().averageCharWidth() * FIELD_WIDTHS[0])
        self.field.setMaximumWidth(self.fontMetrics().averageCharWidth() * FIELD_WIDTHS[1])
        self.field.addAction(icon("search", MID_GREY), QLineEdit.ActionPosition.LeadingPosition)
        self.count = label(look="faint")
        buttons = action_button(do.previous_hit), action_button(do.next_hit)
        self.setLayout(row(STRETCH, self.count, 6, self.field, *buttons, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.field.textEdited.connect(self._find)
        self.field.returnPressed.connect(self._step)
        do.find.bind(lambda: begin_typing(self.field))
        navigation.escaped.connect(self.field.clear)
        for signal in (selection.changed, selection.text_changed, selection.state_changed):
            signal.connect(self._show_count)
        selection.switched.connect(self._stay)
        selection.document_changed.connect(self._follow_document)
        selection.found.connect(self._go_on)

    def seek(self, query: str, page: int) -> None:
        """Go to a folder's query on that page. It means whole words anywhere, which this field spells with quotes."""
        self.field.setText(" ".join(f'"{" ".join(phrase)}"' for phrase in SearchQuery.parse(query).phrases))
        self._when_found = lambda: self._go_to_hit_on(page)
        self._selection.find_text(self.field.text())

    def _find(self) -> None:
        self._when_found = lambda: self._navigation.step_hit(+1)
        self._selection.find_text(self.field.text())

    def _step(self) -> None:
        if not self._selection.searching:
            backwards = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
            self._navigation.step_hit(-1 if backwards else +1)

    def _go_to_hit_on(self, page: int) -> None:
        selection = self._selection
        assert selection.places
        for near in (False, True):
            hits = selection.near if near else selection.exact
            pages = selection.places.pages_of(np.array([hit[0] for hit in hits], int))
            if page in pages:
                selection.step_through_near(near)
                selection.go_to_hit(int(np.argmax(pages == page)))
                return
        selection.go_to_hit(0)

    def _stay(self) -> None:
        """In another document the query is counted, and the view stays where the reader left it."""
        self._when_found = None

    def _go_on(self) -> None:
        step, self._when_found = self._when_found, None
        if step:
            step()
            announce(self, self.count.text())

    def _follow_document(self) -> None:
        if self.field.text():
            self._selection.find_text(self.field.text())

    def _show_count(self) -> None:
        self.count.setText(self._count())

    def _count(self) -> str:
        selection, session, count = self._selection, self._selection.session, len(self._selection.hits)
        if count:
            near = " near" * (selection.hits is selection.near)
            if selection.hit is None:
                return f"{count:,}{near or ' found'}"
            return f"{selection.hit + 1:,} of {count:,}{near}"
        if not (session and SearchQuery.as_typed(selection.query)):
            return ""
        if selection.searching and (session.text.error or session.state in (State.FAILED, State.CANCELLED)):
            return "Not searched"
        if selection.searching or is_being_spelled(session):  # a quick search keeps the count, which would flicker
            return "Searching…" if session.text.progress or not session.document else self.count.text()
        return "Not all was read" if text_trouble(session) else "Not found"


class SearchStrip(QFrame):
    """How far the search has come, what stands in its way, and the other places to take the query."""

    notes_requested = Signal(list)
    topic_requested = Signal(str)
    folder_requested = Signal(str)

    def __init__(self, selection: Selection, navigation: Navigation, do: Commands) -> None:
        super().__init__()
        self.setProperty("look", "head")
        self._selection, self._navigation, self._do = selection, navigation, do
        self.state, self.bar = label(look="faint"), progress_bar("Search progress")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # it never widens the pages
        self.bar.setFixedWidth(70)
        self.other = button("Near Matches", do.near_hits.trigger, "link")
        self.notes = button("In Notes", lambda: self.notes_requested.emit(self._notes()), "link")
        self.topic = button("Summarize on This", lambda: self.topic_requested.emit(selection.query), "link")
        self.folder = button("Find in Folder", lambda: self.folder_requested.emit(selection.query), "link")
        self.trouble = label(wrap=True)
        tesseract = button("Read with Tesseract…", do.tesseract.trigger)
        self._remedy = frame(row(self.trouble, tesseract, margins=(0, 2, 4, 6), grow=self.trouble))
        offers = row(self.state, 4, self.bar, self.other, self.notes, STRETCH, self.folder, self.topic, spacing=2)
        self.setLayout(column(offers, self._remedy, margins=(12, 1, 4, 1), spacing=0))
        do.near_hits.bind(self._switch, when=lambda: selection.exact and selection.near)
        for signal in (selection.changed, selection.text_changed, selection.state_changed, selection.picks_changed):
            signal.connect(self._follow)

    def _notes(self) -> list[Note]:
        """Those whose text holds the query."""
        phrases = [" ".join(phrase) for phrase in SearchQuery.as_typed(self._selection.query).phrases]
        texts = ((note, " ".join(tokens_of(note.text))) for note in self._selection.notes)
        return [note for note, text in texts if phrases and all(phrase in text for phrase in phrases)]

    def _switch(self) -> None:
        self._selection.step_through_near(self._selection.hits is not self._selection.near)
        self._navigation.step_hit(+1)

    def _follow(self) -> None:
        selection, session = self._selection, self._selection.session
        on_near, both = bool(selection.near) and selection.hits is selection.near, selection.exact and selection.near
        self.setVisible(bool(session and selection.query.strip()))
        if not session or self.isHidden():
            return
        progress = session.progress if session.state is State.ANALYZING else session.text.progress
        done, total = progress or (0, 0)
        if progress:
            doing = "Spelling" if is_being_spelled(session) else "Reading"
            self.state.setText(f"{doing} page {min(done + 1, total):,} of {total:,}" if total else "Reading")
        else:
            self.state.setText("No exact match, only near ones" if on_near and not both else "")
        self.state.setVisible(bool(self.state.text()))
        self.bar.setVisible(bool(progress))
        self.bar.setRange(0, total + 1)
        self.bar.setValue(done)
        others = len(selection.exact if on_near else selection.near)
        self.other.setText(f"{others:,} {'Exact' if on_near else 'Near'} Match{'es' * (others != 1)}")
        self.other.setVisible(bool(both))
        notes = len(self._notes())
        self.notes.setText(f"In {notes:,} Note{'s' * (notes != 1)}")
        self.notes.setVisible(notes > 0)
        roomy = self.window().width() >= ROOMY
        self.folder.setVisible(roomy and self._do.find_in_folder.isEnabled())
        self.topic.setVisible(roomy)
        self.trouble.setText(text_trouble(session))
        self._remedy.setVisible(bool(self.trouble.text()))
