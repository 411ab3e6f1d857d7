"""The list of shortcuts, and the About box."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLayout, QMenu, QMenuBar, QMessageBox, QWidget

from docsum_gui import __version__
from docsum_gui.jobs.logs import log_path
from docsum_gui.ui.commands import key_of, name_of
from docsum_gui.ui.controls import STRETCH, button, column, grid, label, row
from docsum_gui.ui.dialogs.messages import complain, present

ROWS = 21  # of one column of shortcuts, so that the list fits a small screen
POINTER = (
    "Click a word to find it. Double-click a sentence to pin it. Drag to pan, and hold Ctrl to zoom with the wheel."
)
ABOUT = """<h3>docsum {version}</h3>
<p>Finds the key sentences of scanned documents from their page images, without OCR.</p>
<p>After Chen and Bloomberg (1997), and Kupiec, Pedersen and Chen (1995).</p>
<p>Free software under the GNU Affero General Public License, version 3. It comes with no warranty.</p>"""


def show_keys(bar: QMenuBar) -> None:
    """The list is read from the menus, so it cannot fall behind them."""
    dialog = QDialog(bar.window())
    dialog.setWindowTitle("Keyboard Shortcuts")
    keys = grid(18, 3)
    across = down = 0
    for heading in bar.actions():
        menu = heading.menu()
        keyed = [action for action in menu.actions() if key_of(action)] if isinstance(menu, QMenu) else []
        if down + len(keyed) > ROWS:
            keys.setColumnMinimumWidth(across + 2, 12)
            across, down = across + 3, 0
        keys.addWidget(label(name_of(heading), "strong"), down, across)
        for action in keyed:
            down += 1
            keys.addWidget(label(name_of(action)), down, across)
            keys.addWidget(label(key_of(action), "faint"), down, across + 1, Qt.AlignmentFlag.AlignRight)
        keys.addWidget(label(" "), down + 1, across)
        down += 2
    foot = row(label(POINTER, "faint"), STRETCH, button("Close", dialog.accept))
    dialog.setLayout(layout := column(keys, foot, margins=(24, 20, 24, 16)))
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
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
