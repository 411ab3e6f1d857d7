"""Moving the selection from the keyboard: by highlight, sentence, word or search hit."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from docsum_gui.core.document import Span
from docsum_gui.ui.commands.base import CommandSet
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.selection import Selection


class Navigation(CommandSet):
    """Steps from the selection if that is on view, and otherwise from where the reader has scrolled to."""

    escaped = Signal()  # Esc was pressed outside any field

    def _bind(self, do: Commands, selection: Selection) -> None:
        def has_sentences() -> object:
            return selection.document and selection.document.sentences

        def has_words() -> object:
            return selection.document and len(selection.document.words)

        for step, pick, sentence, word, hit in (
            (+1, do.next_pick, do.next_sentence, do.next_word, do.next_hit),
            (-1, do.previous_pick, do.previous_sentence, do.previous_word, do.previous_hit),
        ):
            pick.bind(partial(self._step_sentence, step, picks_only=True), when=lambda: selection.chosen)
            sentence.bind(partial(self._step_sentence, step, picks_only=False), when=has_sentences)
            word.bind(partial(self._step_word, step), when=has_words)
            hit.bind(partial(self.step_hit, step), when=lambda: selection.hits)
        for step, by_word, by_line in ((+1, do.extend_right, do.extend_down), (-1, do.extend_left, do.extend_up)):
            by_word.bind(partial(self._extend, step, by_line=False), when=has_words)
            by_line.bind(partial(self._extend, step, by_line=True), when=has_words)
        do.deselect.bind(self._escape)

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
        document, current = self._document, self._selection.sentence
        indices = self._selection.chosen if picks_only else range(len(document.sentences))
        if current is None or not self._viewer.is_heading_for(document.sentences[current].words):
            place = self._first_on_view([document.sentences[index].words for index in indices], step)
        else:
            place = bisect_right(indices, current) if step > 0 else bisect_left(indices, current) - 1
        self._selection.go_to(document.sentences[indices[place % len(indices)]].words)

    def _step_word(self, step: int) -> None:
        document, index, word = self._document, self._selection.word_index, self._selection.word
        assert index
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
        selection, document, index = self._selection, self._document, self._selection.word_index
        assert index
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
