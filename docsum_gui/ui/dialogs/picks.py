"""One document's picks by the current model and by the new one, side by side."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtWidgets import QTextBrowser, QWidget
from shiboken6 import isValid

from docsum_gui.app.background import Background
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.training.evaluation import Comparison, picks_of
from docsum_gui.ui.controls import choice, column, named
from docsum_gui.ui.theme import colours


class PicksBeforeAndAfter(QWidget):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._comparison: Comparison | None = None
        self._documents: Sequence[Path] = ()
        self._job: Future[list[list[str]]] | None = None
        self.document, self.picks = choice("Document", ()), named(QTextBrowser(), "Picks before and after")
        self.setLayout(column(self.document, self.picks, margins=(0, 8, 0, 0)))
        self.document.currentIndexChanged.connect(self._read)

    def show_documents(self, comparison: Comparison, documents: Sequence[Path]) -> None:
        self._comparison, self._documents = comparison, documents
        self.document.clear()
        self.document.addItems([path.name for path in documents])

    def _read(self, index: int) -> None:
        if self._job:
            self._job.cancel()
        if self._comparison and index >= 0:
            self.picks.setPlainText("Reading…")
            request = Request(Source((self._documents[index],)), text=True)
            models = self._comparison.current, self._comparison.model
            self._job = job = start(self._background.pool, request, partial(picks_of, models))
            self._background.watch(
                job,
                lambda picks: self._show(job, _table(*picks)),
                lambda error: self._show(job, escape(str(error))),
            )

    def _show(self, job: object, html: str) -> None:
        if isValid(self) and job is self._job:
            self.picks.setHtml(html)


def _table(before: list[str], after: list[str]) -> str:
    """The picks that both models make are faint, so that the changes stand out."""

    def cell(picks: list[str], others: list[str], change: str) -> str:
        kept = f"<p style='color: {colours().faint}'>"
        lines = ((kept if pick in others else f"<p><b>{change}:</b> ") + escape(pick) + "</p>" for pick in picks)
        return f"<td width='50%'>{''.join(lines)}</td>"

    head = "<tr><th align='left'>Before</th><th align='left'>After</th></tr>"
    cells = cell(before, after, "Dropped") + cell(after, before, "New")
    return f"<table width='100%' cellpadding='6'>{head}<tr>{cells}</tr></table>"
