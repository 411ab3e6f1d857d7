"""The guide, the list of shortcuts, the log and the About box."""

import math
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from docsum_gui import __version__
from docsum_gui.jobs.logs import log_path
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import STRETCH, button, column, frame, grid, label, named, row, scrolling
from docsum_gui.ui.dialogs.messages import complain, fitted, present

MANUAL = Path(str(files("docsum_gui.docs")))
COLUMNS = 2  # of shortcuts
SIZE = QSize(860, 760)  # pixels, or as much of it as the screen has
PICTURE_MARGIN = 70  # pixels of the guide's width, for its margins and scroll bar
POINTER = (
    "Click a word to find it, and drag over words to select them. Double-click a sentence to pin it. "
    "Drag off the text or with the middle button to pan, and hold Ctrl to zoom with the wheel."
)
ABOUT = """<h3>docsum {version}</h3>
<p>Finds the key sentences of scanned documents from their page images, without OCR.</p>
<p>After Chen and Bloomberg (1997), and Kupiec, Pedersen and Chen (1995).</p>
<p>Free software under the GNU Affero General Public License, version 3. It comes with no warranty.</p>"""


class Manual(QTextBrowser):
    """Shows the manual's Markdown, with its pictures fitted to the width."""

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        ratio, width = self.devicePixelRatioF(), self.window().width() - PICTURE_MARGIN
        picture = QImage(str(MANUAL / "images" / QUrl(name).fileName()))
        picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


def show_guide(parent: QWidget) -> None:
    """Open the guide in a window of its own, which can stay beside the document."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("docsum Guide")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(fitted(SIZE, dialog))
    manual = named(Manual(openExternalLinks=True), "Guide")
    manual.document().setDocumentMargin(20)
    back = button("Back", manual.backward)
    back.setEnabled(False)
    manual.backwardAvailable.connect(back.setEnabled)
    foot = row(back, STRETCH, button("Close", dialog.accept), margins=(12, 0, 12, 10))
    dialog.setLayout(column(manual, foot))
    manual.setSource(QUrl.fromLocalFile(MANUAL / "guide.md"))
    dialog.show()


def show_keys(parent: QWidget, do: Commands) -> None:
    """The list is read from the commands, so it cannot fall behind them."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keyboard Shortcuts")
    rows = []
    for group, actions in do.groups.items():
        rows += [(label(group, "strong"), ""), *((label(one.name), one.key) for one in actions if one.key)]
    keys, height = grid(18, 4), math.ceil(len(rows) / COLUMNS)
    for place, (name, key) in enumerate(rows):
        across, down = divmod(place, height)
        keys.addWidget(name, down, 3 * across)
        keys.addWidget(label(key, "faint"), down, 3 * across + 1, Qt.AlignmentFlag.AlignRight)
        keys.setColumnMinimumWidth(3 * across + 2, 8)
    scroller = scrolling(frame(keys), "Keyboard shortcuts")
    foot = row(hint := label(POINTER, "faint", wrap=True), button("Close", dialog.accept), grow=hint)
    dialog.setLayout(column(scroller, foot, margins=(16, 12, 16, 12)))
    dialog.resize(SIZE)
    present(dialog)


def open_log(parent: QWidget) -> None:
    """Hand the log to the desktop's viewer of text, or else say where it is."""
    if not log_path().is_file():
        complain(parent, f"Nothing has been logged yet. The log will be\n{log_path()}")
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(log_path())):
        complain(parent, f"No program is set to open the log, which is\n{log_path()}")


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent, text=ABOUT.format(version=__version__))
    box.setWindowTitle("About docsum")
    box.setIconPixmap(parent.windowIcon().pixmap(72))
    present(box)
