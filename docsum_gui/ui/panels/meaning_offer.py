"""Offers the model for search by meaning, the first time that a question is asked."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from docsum_gui.app.application import Application
from docsum_gui.core.errors import DocsumError
from docsum_gui.store.meaning import MEGABYTES, download, has_model
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import announce, button, label, row
from docsum_gui.ui.preferences import recall, remember

DOWNLOAD_SECONDS = 3600  # enough for a telephone line
OFFER = (
    f"A question can also find passages that put it in other words. That takes a model of {MEGABYTES} MB, "
    "fetched once from Hugging Face. Your documents and questions stay on this computer."
)


class MeaningOffer(QFrame):
    fetched = Signal()

    def __init__(self, application: Application, do: Commands) -> None:
        super().__init__()
        self._application, self._command = application, do.fetch_meaning
        self.text = label(wrap=True)
        self.accept = button(f"Download ({MEGABYTES} MB)", self._fetch, "primary")
        self.decline = button("No, Thanks", self._decline)
        layout = row(self.text, self.accept, self.decline, margins=(14, 8, 10, 8))
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.setProperty("look", "notice")
        self.hide()
        connect({self._command: lambda: self._offer()})

    def offer_once(self) -> None:
        if self.isHidden() and not has_model() and not recall(self._application, "meaning_declined", False):
            self._offer()

    def _offer(self, text: str = OFFER, can_choose: bool = True) -> None:
        self.text.setText(text)
        self.accept.setVisible(can_choose)
        self.decline.setVisible(can_choose)
        enable(can_choose, self._command)
        self.show()
        announce(self, text)

    def _decline(self) -> None:
        remember(self._application, meaning_declined=True)
        self.hide()

    def _fetch(self) -> None:
        def done(_: bool) -> None:
            self.hide()
            enable(True, self._command)
            self.fetched.emit()

        def failed(error: DocsumError) -> None:
            self._offer(f"{error}. Questions are still answered by their words.")

        self._offer(f"Downloading the model for search by meaning ({MEGABYTES} MB)…", can_choose=False)
        background = self._application.background
        background.watch(background.pool.submit(download, seconds=DOWNLOAD_SECONDS), done, failed)
