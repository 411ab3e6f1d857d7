"""The topic that an open document's summary is turned to."""

import string
from collections.abc import Callable
from functools import partial

from docsum_gui.app.background import Background, Priority, Tasks
from docsum_gui.app.document_text import DocumentText
from docsum_gui.core.document import Span
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.words import Ints
from docsum_gui.jobs.questions import ask_at_once, make_vectors
from docsum_gui.store.passages import Block
from docsum_gui.summary.answer import Answer
from docsum_gui.summary.summarize import Summary

PUNCTUATION = f"{string.punctuation}“”‘’"


class Topic:
    """A question to the open document, and its answer.

    Typed words wait for the transcript; clicked ones need none. `changed` is called when there is more to show.
    A typed topic is answered by its words at once, and again by meaning when the vectors have been made.
    `may_keep` tells whether those may be stored.
    """

    def __init__(
        self, background: Background, text: DocumentText, changed: Callable[[], object], may_keep: Callable[[], bool]
    ) -> None:
        self.answer: Answer | None = None  # that of the topic before, while another is pending
        self.pending = False
        self.lacking: list[Block] = []  # the blocks of sentences whose vectors are still to be made
        self._background, self._tasks = background, Tasks(background)
        self._text, self._changed, self._may_keep = text, changed, may_keep
        self._asked: str | Span | None = None
        self._summary: Summary | None = None
        self._vectors: dict[Block, Ints] = {}

    def __bool__(self) -> bool:
        return self._asked is not None

    @property
    def text(self) -> str:
        """The topic in words. It is empty if there is none, or if clicked words are not spelled yet."""
        if self._asked is None or isinstance(self._asked, str):
            return self._asked or ""
        return (self._text.quote(self._asked) or "").strip(PUNCTUATION)

    def set(self, asked: str | Span | None) -> None:
        """Turn the summary to typed words or to words of the document. None or blank turns it back."""
        self._asked = (" ".join(asked.split()) or None) if isinstance(asked, str) else asked
        self._ask()
        self._changed()

    def follow(self, summary: Summary) -> None:
        """Answer again, for another ranking or another transcript."""
        if summary is not self._summary:
            self._summary, self.answer = summary, None
        self._ask()

    def stop(self) -> None:
        """A typed topic stays for the next reading of the file."""
        self._summary = self.answer = None
        self._asked, self._vectors = self._asked if isinstance(self._asked, str) else None, {}
        self._ask()

    def _ask(self) -> None:
        self._tasks.cancel()
        self.pending, self.lacking = bool(self), []
        run = partial(self._tasks.run, failed=self._fail, priority=Priority.WATCHED)
        if self._asked is None:
            self.answer = None
        elif isinstance(self._asked, str) and not self._text.transcript:
            self._text.hurry()
        elif self._summary and isinstance(self._asked, str):
            arguments = (self._summary, self._asked, self._text.transcript, self._may_keep(), self._vectors)
            run(ask_at_once, *arguments, done=lambda found: self._show(*found))
        elif self._summary:
            run(self._summary.answer_click, self._asked, self.text, done=self._show)

    def _show(self, answer: Answer | None, lacking: list[Block] | None = None) -> None:
        self.answer, self.pending, self.lacking = answer, False, lacking or []
        if self.lacking:
            self._make_vectors()
        self._changed()

    def _make_vectors(self) -> None:
        def done(vectors: Ints) -> None:
            self._vectors = self._vectors | {self.lacking.pop(): vectors}
            self._make_vectors() if self.lacking else self._ask()

        step = partial(make_vectors, self.lacking[-1], self._may_keep())
        self._tasks.run(step, done=done, failed=self._fail, priority=Priority.TEXT)

    def _fail(self, error: DocsumError) -> None:
        self._background.report(error)
        self._show(None if self.pending else self.answer)
