"""The list of shortcuts, and the About box."""

import math

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QDialog, QLabel, QMenu, QMenuBar, QMessageBox, QScrollArea, QWidget

from docsum_gui import __version__
from docsum_gui.jobs.logs import log_path
from docsum_gui.ui.commands.registry import key_of, name_of
from docsum_gui.ui.controls import button, column, frame, grid, label, named, row
from docsum_gui.ui.dialogs.messages import complain, present

COLUMNS = 2  # of shortcuts
SIZE = QSize(860, 760)  # pixels, or as much of it as the window has
POINTER = (
    "Click a word to find it, and drag over words to select them. Double-click a sentence to pin it. "
    "Drag off the text or with the middle button to pan, and hold Ctrl to zoom with the wheel."
)
ABOUT = """<h3>docsum {version}</h3>
<p>Finds the key sentences of scanned documents from their page images, without OCR.</p>
<p>After Chen and Bloomberg (1997), and Kupiec, Pedersen and Chen (1995).</p>
<p>Free software under the GNU Affero General Public License, version 3. It comes with no warranty.</p>"""


def show_keys(bar: QMenuBar) -> None:
    """The list is read from the menus, so it cannot fall behind them."""
    dialog = QDialog(bar.window())
    dialog.setWindowTitle("Keyboard Shortcuts")
    rows = [each for heading in bar.actions() for each in _rows(heading)]
    keys, height = grid(18, 4), math.ceil(len(rows) / COLUMNS)
    for place, (name, key) in enumerate(rows):
        across, down = divmod(place, height)
        keys.addWidget(name, down, 3 * across)
        keys.addWidget(label(key, "faint"), down, 3 * across + 1, Qt.AlignmentFlag.AlignRight)
        keys.setColumnMinimumWidth(3 * across + 2, 8)
    scroller = named(QScrollArea(widgetResizable=True), "Keyboard shortcuts")
    scroller.setFrameShape(QScrollArea.Shape.NoFrame)
    scroller.setWidget(frame(keys))
    foot = row(hint := label(POINTER, "faint", wrap=True), button("Close", dialog.accept))
    foot.setStretchFactor(hint, 1)
    dialog.setLayout(column(scroller, foot, margins=(16, 12, 16, 12)))
    dialog.resize(SIZE.boundedTo(bar.window().size()))
    present(dialog)


def _rows(heading: QAction) -> list[tuple[QLabel, str]]:
    """A menu's name and its commands that have keys, and then the same for its submenus."""
    actions = menu.actions() if isinstance(menu := heading.menu(), QMenu) else []
    keyed = [(label(name_of(action)), key_of(action)) for action in actions if key_of(action)]
    own = [(label(name_of(heading), "strong"), ""), *keyed] if keyed else []
    return own + [each for action in actions for each in _rows(action)]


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
