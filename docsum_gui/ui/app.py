"""Starts the window."""

import gc
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from docsum_gui.jobs.pool import Pool
from docsum_gui.ui.controls import delayed
from docsum_gui.ui.window import Window

# How long a background thread may keep the interpreter. A painting gives it up at each call into Qt, so the usual
# 5 ms add up to a stall.
SWITCH_SECONDS = 0.0002
FULL_COLLECTION_EVERY = 10_000  # young collections
COLLECTION_MS = 20_000  # so that a quick reader of a folder pays for one collection in dozens of verdicts
NICENESS = 10  # of the analysis, which would otherwise take its turn on the cores with painting
GATHER_MS = 100  # between files that were opened together
SIGNAL_MS = 200  # Python acts on Ctrl-C only while it runs, and an idle window runs none
PLAIN_FAMILIES = ["Inter", "Noto Sans", "Roboto", "Open Sans", "Sans Serif"]


class FileOpener(QObject):
    """Opens the files that macOS hands over from the Finder or the Dock. Several at once come as an event each."""

    def __init__(self, application: QCoreApplication) -> None:
        super().__init__(application)
        self._paths: list[Path] = []
        self._soon = delayed(self, GATHER_MS, self._open)
        application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_file := event.type() == QEvent.Type.FileOpen:
            self._paths.append(Path(cast(QFileOpenEvent, event).file()))
            self._soon.start()
        return is_file

    def _open(self) -> None:
        paths, self._paths, window = self._paths, [], Window.opened[-1]
        window.open_another(paths) if window.selection.session else window.opening.open(paths)


def prepare(application: QApplication) -> None:
    application.setApplicationName("docsum")
    application.setDesktopFileName("docsum")
    application.setStyle("Fusion")  # the one style that takes our colours on every system
    font = application.font()
    if font.family() == "Sans Serif":  # the desktop has named no face of its own
        font.setFamilies(PLAIN_FAMILIES)
        font.setPointSize(max(font.pointSize(), 10))
        application.setFont(font)


@contextmanager
def open_window(paths: Sequence[Path], join: bool = False) -> Iterator[Window]:
    """Show a window on these paths. On leaving, the marks are saved and every worker is ended."""
    sys.setswitchinterval(SWITCH_SECONDS)
    with Pool(niceness=NICENESS) as analysis, Pool(1) as rendering:
        window = Window(analysis, rendering)
        window.opening.open(paths, join)
        window.show()
        _collect_between_documents(window)
        try:
            yield window
        finally:
            for each in list(Window.opened):
                each.shut_down()


def _collect_between_documents(window: Window) -> None:
    """Collect garbage in full only some time after the document changes: walking a book or a pile takes 50 ms."""
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], FULL_COLLECTION_EVERY)
    timer = delayed(window, COLLECTION_MS, gc.collect)
    window.selection.switched.connect(lambda: None if timer.isActive() else timer.start())


def run(paths: Sequence[Path], join: bool) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    if sys.platform == "darwin":  # elsewhere no such event comes, and the filter would slow all others
        FileOpener(application)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: QTimer.singleShot(0, lambda: application.exit(128 + number)))
    pulse = QTimer(interval=SIGNAL_MS)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    with open_window(paths, join):
        return application.exec()
