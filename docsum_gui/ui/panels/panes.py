"""Shares the window's width among the side bar, the pages and the summary. In a narrow window the pages come first."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from docsum_gui.app.application import Application
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.panels.sidebar import Sidebar
from docsum_gui.ui.preferences import recall, remember

SUMMARY_WIDTH = 460  # pixels, until the reader drags the divide
PAGE_SHARE = 0.5  # of the width, which the panes leave to the pages as far as they can shrink
NARROW = 1200  # pixels; in a narrower window the side bar shows only when it is asked for


class Panes(QSplitter):
    def __init__(
        self, application: Application, sidebar: Sidebar, pages: QWidget, summary: QWidget, do: Commands
    ) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1, opaqueResize=True)
        self._application, self._sidebar, self._summary = application, sidebar, summary
        for pane in (sidebar, pages, summary):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._remember)
        self._pages, self._summary_only = pages, do.summary_only
        sidebar.rearranged.connect(self._share)
        do.summary_only.toggled.connect(self._show_summary_only)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._sidebar.set_cramped(self.width() < NARROW or self._summary_only.isChecked())
        self._share()

    def _show_summary_only(self, alone: bool) -> None:
        self._pages.setVisible(not alone)
        self._sidebar.set_cramped(self.width() < NARROW or alone)
        self._share()
        (self._summary if alone else self._pages).setFocus()

    def _share(self) -> None:
        """Each pane gets the width that it wants, or both shrink alike towards their least."""
        sidebar, summary = self._sidebar, self._summary
        least = [0 if sidebar.isHidden() else sidebar.minimumWidth(), summary.minimumWidth()]
        wanted = [
            0 if sidebar.isHidden() else sidebar.wanted_width,
            max(recall(self._application, "summary_width", SUMMARY_WIDTH), least[1]),
        ]
        room = self.width() * (1 - PAGE_SHARE) if self.width() < NARROW else self.width() - NARROW * PAGE_SHARE
        share = min(max(room - sum(least), 0) / max(sum(wanted) - sum(least), 1), 1)
        left, right = (round(low + share * (high - low)) for low, high in zip(least, wanted, strict=True))
        self.setSizes([left, max(self.width() - left - right - 2 * self.handleWidth(), 1), right])

    def _remember(self, position: int, handle: int) -> None:
        if handle == 1:
            self._sidebar.wanted_width = self._sidebar.width()
        else:
            remember(self._application, summary_width=self._summary.width())
