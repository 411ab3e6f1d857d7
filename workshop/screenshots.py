"""Takes the manual's pictures of the window, on the sample: python -m workshop.screenshots. It needs a display."""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.window import pause, until
from docsum_gui.ui import app
from docsum_gui.ui.opening import SAMPLE
from docsum_gui.ui.window import Window

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE = (1440, 920)  # pixels
SETTLE_MS = 1500  # for the thumbnails


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["DOCSUM_HOME"] = home
        app.prepare(QApplication([]))
        with app.open_window([SAMPLE]) as window:
            window.resize(*SIZE)
            window.theme.use("light")
            take(window, "window.png")
            window.theme.use("dark")
            for command in (window.do.skim, window.do.next_pick, window.do.next_pick, window.do.pin):
                command.trigger()
            take(window, "skim.png")


def take(window: Window, name: str) -> None:
    until(lambda: window.viewer.is_sharp and window.summary.sheet.is_whole)
    pause(SETTLE_MS)
    window.grab().save(str(IMAGES / name))


if __name__ == "__main__":
    main()
