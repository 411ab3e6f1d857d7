"""Moving the selection from the keyboard: by highlight, sentence, word or search hit."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit

from docsum_gui.core.document import Span
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.viewer import Viewer


class Navigation(QObject):
    """Steps from the selection if that is on view, and otherwise from where the reader has scrolled to."""

    escaped = Signal()  # Esc was pressed outside any field

    def __init__(self, selection: Selection, viewer: Viewer, do: Commands) -> None:
        super().__init__(viewer)
        self._selection, self._viewer, self._do = selection, viewer, do
        connect(
            {
                do.next_pick: lambda: self._step_sentence(+1, picks_only=True),
                do.previous_pick: lambda: self._step_sentence(-1, picks_only=True),
                do.next_sentence: lambda: self._step_sentence(+1, picks_only=False),
                do.previous_sentence: lambda: self._step_sentence(-1, picks_only=False),
                do.next_word: lambda: self._step_word(+1),
                do.previous_word: lambda: self._step_word(-1),
                do.extend_right: lambda: self._extend(+1, by_line=False),
                do.extend_left: lambda: self._extend(-1, by_line=False),
                do.extend_down: lambda: self._extend(+1, by_line=True),
                do.extend_up: lambda: self._extend(-1, by_line=True),
                do.next_hit: lambda: self.step_hit(+1),
                do.previous_hit: lambda: self.step_hit(-1),
                do.deselect: self._escape,
            }
        )
        selection.picks_changed.connect(self._update_commands)
        selection.changed.connect(self._update_commands)

    def step_hit(self, step: int) -> None:
        hits, hit = self._selection.hits, self._selection.hit
        if hits:
            self._selection.go_to_hit(self._first_on_view(hits, step) if hit is None else hit + step)

    def _escape(self) -> None:
        """Give the keys back to the pages if a field has them, or else end the search, the selection or the topic."""
        if isinstance(self._viewer.window().focusWidget(), QLineEdit):
            self._viewer.setFocus()
        elif self._selection.word is None and not (self._selection.query or self._viewer.annotations.focused):
            self.escaped.emit()
            self._do.no_topic.trigger()
        else:
            self.escaped.emit()
            self._viewer.focus_link(None)
            self._selection.dismiss()

    def _step_sentence(self, step: int, picks_only: bool) -> None:
        session, document, current = self._selection.session, self._selection.document, self._selection.sentence
        if not (session and document):
            return
        indices = session.chosen if picks_only else range(len(document.sentences))
        if current is None or not self._viewer.is_heading_for(document.sentences[current].words):
            place = self._first_on_view([document.sentences[index].words for index in indices], step)
        else:
            place = bisect_right(indices, current) if step > 0 else bisect_left(indices, current) - 1
        self._selection.go_to(document.sentences[indices[place % len(indices)]].words)

    def _step_word(self, step: int) -> None:
        session, document, word = self._selection.session, self._selection.document, self._selection.word
        if not (session and document and (index := session.word_index)):
            return
        if word is None or not self._viewer.is_heading_for(self._selection.span):
            order = np.argsort(index.position)
            row = int(order[self._first_on_view(order[:, None], step)])
        else:
            rows = np.concatenate([*(sentence.words for sentence in document.sentences), [word]])[:-1]
            place = np.flatnonzero(rows == word)
            row = rows[(place[0] + step) % len(rows)] if len(place) else index.word_after(word, step)
        span = np.array([row])
        self._selection.find_like(span)
        self._selection.reveal_requested.emit(span)

    def _extend(self, step: int, by_line: bool) -> None:
        """Move the selection's free end by a word, or to the far end of a line."""
        selection, document = self._selection, self._selection.document
        if not (document and selection.session and (index := selection.session.word_index)):
            return
        if selection.word is None:
            self._step_word(+1)
        fixed, moving = selection.ends or (int(selection.phrase[0]), int(selection.phrase[-1]))
        moving = index.word_after(moving, step)
        if by_line:
            line = np.flatnonzero(document.words.line == document.words.line[moving])
            moving = int(line[-1 if step > 0 else 0])
        selection.select_between(fixed, moving)
        selection.reveal_requested.emit(np.array([moving]))

    def _first_on_view(self, spans: Sequence[Span] | Span, step: int) -> int:
        """The first that starts below the view's top, or going back the last above its bottom. Both wrap round."""
        starts = spans[:, 0] if isinstance(spans, np.ndarray) else np.array([span[0] for span in spans])
        tops, area = np.array(self._viewer.tops_of(starts)), self._viewer.area
        if step > 0:
            return int(np.argmax(tops >= area.top()))
        return len(spans) - 1 - int(np.argmax(tops[::-1] <= area.bottom()))

    def _update_commands(self) -> None:
        do, selection, document = self._do, self._selection, self._selection.document
        extending = do.extend_right, do.extend_left, do.extend_down, do.extend_up
        enable(selection.session and selection.session.chosen, do.next_pick, do.previous_pick)
        enable(document and document.sentences, do.next_sentence, do.previous_sentence)
        enable(document and len(document.words), do.next_word, do.previous_word, *extending)
        enable(selection.hits, do.next_hit, do.previous_hit)
