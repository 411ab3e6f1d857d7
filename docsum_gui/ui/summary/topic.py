"""The field for the topic that the summary is turned to. It shows only once a topic is asked for."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from docsum_gui.core.document import Span
from docsum_gui.ui.commands.quoting import text_trouble
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import STRETCH, announce, begin_typing, button, close_button, column, label, named, row
from docsum_gui.ui.selection import Selection

MAX_TOPIC = 30  # words of a selection; a longer one is about too many things


class TopicBar(QFrame):
    """The topic's field and its state. While it is empty, a word that is clicked on the pages becomes the topic."""

    typed = Signal()  # a topic was asked in words

    def __init__(self, selection: Selection, pages: QWidget, do: Commands) -> None:
        super().__init__()
        self._selection, self._pages, self._do = selection, pages, do
        self.field = named(QLineEdit(placeholderText="Type a topic and press Enter, or click a word"), "Topic")
        self.state = label(look="faint", wrap=True)
        entry = row(label("About", "faint"), 4, self.field, close_button("Summarize everything", self.end), spacing=2)
        self.whole_folder = button("Ask the Whole Folder", do.ask_folder.trigger, "link")
        self.setLayout(column(entry, self.state, row(STRETCH, self.whole_folder), margins=(0, 2, 0, 4), spacing=4))
        self.hide()
        self.field.returnPressed.connect(lambda: self.ask(self.field.text()))
        do.topic.bind(self._begin, when=lambda: selection.session)
        do.topic_of_selection.bind(
            lambda: self.ask(selection.phrase), when=lambda: selection.has_words and len(selection.phrase) <= MAX_TOPIC
        )
        do.no_topic.bind(self.end)
        do.ask_folder.enabledChanged.connect(self._follow)
        selection.word_clicked.connect(self._take_word)
        selection.switched.connect(self._carry_over)
        for signal in (selection.picks_changed, selection.text_changed):
            signal.connect(self._follow)

    def ask(self, topic: str | Span) -> None:
        """Turn the summary to typed words, or to words of the document."""
        if isinstance(topic, str) and not topic.strip():
            self.end()
        elif session := self._selection.session:
            self.show()
            self.field.setModified(False)
            session.topic.set(topic)
            self._follow()
            self._pages.setFocus()
            if isinstance(topic, str):
                self.typed.emit()

    def ask_again(self) -> None:
        """Once search by meaning has become possible."""
        if (session := self._selection.session) and session.topic.text:
            session.topic.set(session.topic.text)

    def end(self) -> None:
        if self.isAncestorOf(self.window().focusWidget()):
            self._pages.setFocus()
        self.hide()
        self.field.clear()
        self._selection.topic = ""
        if self._selection.session and self._selection.session.topic:
            self._selection.session.topic.set(None)

    def _begin(self) -> None:
        self.show()
        self._follow()
        begin_typing(self.field)

    def _take_word(self) -> None:
        if not self.isHidden() and not self.field.text():
            self.ask(self._selection.phrase)

    def _carry_over(self) -> None:
        if self._selection.session and self._selection.topic:
            self._selection.session.topic.set(self._selection.topic)
        else:
            self.end()

    def _follow(self) -> None:
        session, summary, state = self._selection.session, self._selection.summary, ""
        if session and session.topic:
            self.show()
            self._selection.topic = session.topic.text
            if not self.field.isModified() and self.field.text() != session.topic.text:
                self.field.setText(session.topic.text)
            if session.topic.pending and session.text.progress and not session.text.transcript:
                state = "Spelling the words first: {:,} of {:,} pages".format(*session.text.progress)
            elif session.topic.lacking:
                state = "By its words so far. Searching by meaning…"
            elif session.topic.pending or (summary and summary.nothing_on_topic):
                state = text_trouble(session)
            if summary and summary.nothing_on_topic and not (state or session.topic.pending):
                state = summary.warnings[-1]
        if state != self.state.text():
            self.state.setText(state)
            if summary and summary.nothing_on_topic:
                announce(self, state)
        self.state.setVisible(bool(state))
        self.whole_folder.setVisible(self._do.ask_folder.isEnabled() and bool(self._selection.topic))
