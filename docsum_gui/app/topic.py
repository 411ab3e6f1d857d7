"""The topic that an open document's summary is turned to."""

import string
from collections.abc import Callable
from concurrent.futures import Future

from docsum_gui.app.background import Background, Priority
from docsum_gui.app.document_text import DocumentText
from docsum_gui.core.document import Span
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.transcript import Transcript
from docsum_gui.summary.answer import Answer
from docsum_gui.summary.query import clicked_query, typed_query
from docsum_gui.summary.summarize import Summary

PUNCTUATION = f"{string.punctuation}“”‘’"


class Topic:
    """Typed words wait for the transcript; clicked ones need none. `changed` is called when there is more to show."""

    def __init__(self, background: Background, text: DocumentText, changed: Callable[[], object]) -> None:
        self.answer: Answer | None = None  # that of the topic before, while another is pending
        self.pending = False
        self._background, self._text, self._changed = background, text, changed
        self._asked: str | Span | None = None
        self._summary: Summary | None = None
        self._task: Future[Answer | None] | None = None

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
        self._asked = self._asked if isinstance(self._asked, str) else None
        self._ask()

    def _ask(self) -> None:
        def done(answer: Answer | None) -> None:
            if self._task is task:
                self.answer, self.pending = answer, False
                self._changed()

        def failed(error: DocsumError) -> None:
            self._background.report(error)
            done(None)

        if self._task:
            self._task.cancel()
        self._task, self.pending = None, bool(self)
        if self._asked is None:
            self.answer = None
        elif isinstance(self._asked, str) and not self._text.transcript:
            self._text.hurry()
        elif self._summary:
            arguments = (self._summary, self._asked, self.text, self._text.transcript)
            self._task = task = self._background.run(
                answer_topic, *arguments, done=done, failed=failed, priority=Priority.WATCHED
            )


def answer_topic(summary: Summary, asked: str | Span, text: str, transcript: Transcript | None) -> Answer | None:
    """Rank the sentences for a topic, on a worker."""
    if not isinstance(asked, str):
        return summary.about(clicked_query(summary.document, asked, text)).answer
    assert transcript
    return summary.about(typed_query(asked, summary.document, transcript)).answer
