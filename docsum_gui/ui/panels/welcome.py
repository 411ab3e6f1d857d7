"""The empty window: what to do, the sample, and the recent files."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton

from docsum_gui.app.application import Application
from docsum_gui.pages.source import Source
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import STRETCH, button, column, label, plain_caption, plain_tip, row
from docsum_gui.ui.images import application_icon

TITLE = "Find the key sentences in a scan"
INVITATION = "Drop a PDF, a scan or a whole folder here.\nNo OCR is needed, and nothing leaves this computer."
RECENT = 5  # files
LEAST_HEIGHT, EMBLEM_HEIGHT = 280, 520  # pixels: of the whole, and from which it has room for the emblem
NAME_WIDTH = 420  # pixels


class Welcome(QFrame):
    chosen = Signal(object)  # a recent Source

    def __init__(self, application: Application, do: Commands) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self._application = application
        self._emblem = label(centred=True)
        self._emblem.setPixmap(application_icon().pixmap(96))
        texts = label(TITLE, "title", centred=True), label(INVITATION, "faint", centred=True)
        self._heading = label("Recent", "faint", centred=True)
        self.sample = button("Try the Sample", do.open_sample.trigger)
        document = button("Open a Document…", do.open.trigger, "primary")
        self.recent = [self._link(place) for place in range(RECENT)]
        links = column(self._heading, 4, *(row(STRETCH, link, STRETCH) for link in self.recent), spacing=0)
        offers = row(STRETCH, document, button("Open a Folder…", do.open_folder.trigger), self.sample, STRETCH)
        self.setLayout(column(STRETCH, self._emblem, *texts, 10, offers, 22, links, STRETCH, spacing=12))
        self.setMinimumHeight(LEAST_HEIGHT)
        self.setFocusProxy(document)
        application.changed.connect(self._list_recent)
        self._list_recent()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._emblem.setVisible(self.height() >= EMBLEM_HEIGHT)
        self._list_recent()

    def _link(self, place: int) -> QPushButton:
        return button("", lambda: self.chosen.emit(self._application.recent[place]), "link")

    def _list_recent(self) -> None:
        recent = self._application.recent[: RECENT if self.height() >= EMBLEM_HEIGHT else 2]
        self._heading.setVisible(bool(recent))
        for place, link in enumerate(self.recent):
            link.setVisible(place < len(recent))
            if place < len(recent):
                name = self.fontMetrics().elidedText(name_of(recent[place]), Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
                link.setText(plain_caption(name))
                link.setToolTip(plain_tip(str(recent[place].paths[0])))


def name_of(source: Source) -> str:
    more = len(source.paths) - 1
    return f"{source.name} and {more:,} more" if more else source.name
