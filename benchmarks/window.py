"""Drives the real window, and prints how long it stalls, how fast it answers and how much memory it takes.

    python -m benchmarks.window [ARTICLE.pdf] [--pages 500]

The article is the sample unless one is named, and the long document is that article over and over. It needs a
display (`xvfb-run -a -s "-screen 0 1920x1080x24"` will do), and uses a store of its own.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from docsum_gui.sheet.passages import PassageKind
from docsum_gui.ui import app
from docsum_gui.ui.commands.opening import SAMPLE
from docsum_gui.ui.window import Window

FRAME_MS = 16  # between steps of scrolling
DRAG_MS = 40  # between steps of the slider: a brisk drag
LONGEST_SUMMARY = 30  # sentences
REOPENINGS, RESTARTS = 7, 3
PATIENCE = 600  # seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("article", type=Path, nargs="?", default=SAMPLE)
    parser.add_argument("--pages", type=int, default=500, help="of the long document")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DOCSUM_HOME"] = scratch
        long = Path(scratch, "long.pdf")
        with ProcessPoolExecutor(1) as binder:
            binder.submit(repeat, options.article, options.pages, long).result()
        app.prepare(QApplication([]))
        with app.open_window([]) as window:
            measure(window, options.article, options.pages, long)
        print(f"reopening after a restart:     {spread([first_reopening(options.article) for _ in range(RESTARTS)])}")


def measure(window: Window, article: Path, pages: int, long: Path) -> None:
    pause(1000)  # the reader takes at least this long to choose a file
    with Stalls() as short_stalls:
        read_through(window, article)
    steps = slider_steps(window)
    reopenings = [reopening(window, article) for _ in range(REOPENINGS)]
    with Stalls() as long_stalls:
        peak = read_through(window, long)
    print(f"window of {window.width()} by {window.height()} pixels; {article.name}")
    print(f"longest stall, the article:    {short_stalls}")
    print(f"longest stall, {pages:4} pages:     {long_stalls}")
    print(f"slider step, both views:       {spread(steps)}")
    print(f"reopening, to highlights:      {spread(reopenings)}")
    print(f"memory, through {pages:4} pages:    {peak / 2**20:.0f} MiB at most")


def repeat(article: Path, pages: int, long: Path) -> None:
    import pymupdf  # in a process of its own, so as not to count towards the window's memory

    with pymupdf.open() as book:
        while len(book) < pages:
            with pymupdf.open(article) as part:  # afresh, so that no page shares its image with another
                book.insert_pdf(part)
        book.select(range(pages))
        book.save(long)


def read_through(window: Window, path: Path) -> int:
    """Open a document, scroll while it is analyzed, then look at every page. Returns the peak of resident bytes."""
    viewer, process, peak = window.viewer, psutil.Process(), 0
    window.opening.open([path])
    until(lambda: viewer.is_sharp)
    while not window.summary.sheet.is_whole:
        check(window)
        viewer.bar.setValue((viewer.bar.value() + 3 * viewer.bar.singleStep()) % (viewer.bar.maximum() + 1))
        pause(FRAME_MS)
    for top in range(0, viewer.bar.maximum() + viewer.bar.pageStep(), viewer.bar.pageStep()):
        viewer.bar.setValue(top)
        pause(FRAME_MS)
        until(lambda: viewer.is_sharp)
        peak = max(peak, process.memory_info().rss)
    return peak


def slider_steps(window: Window) -> list[float]:
    """Each from the slider's move until the pages and the sheet are painted with that many sentences."""
    slider, sheet = window.summary.slider, window.summary.sheet
    window.do.next_pick.trigger()
    window.do.deselect.trigger()
    slider.setValue(1)
    pause(1000)
    views = Paintings(window.viewer.viewport()), Paintings(sheet.viewport())
    longest, times = min(LONGEST_SUMMARY, slider.maximum()), []
    for length in (*range(2, longest + 1), *range(longest - 1, 0, -1)):
        start = time.perf_counter()
        slider.setValue(length)
        while sum(passage.kind is PassageKind.SENTENCE for passage in sheet.passages) != length:
            QApplication.processEvents()
        ready = time.perf_counter()
        while min(view.last for view in views) < start or views[1].last < ready:
            QApplication.processEvents()
        times.append(time.perf_counter() - start)
        pause(DRAG_MS)
    return times


def reopening(window: Window, article: Path) -> float:
    """From the order to open until sharp pages are painted with their highlights."""
    window.opening.open([])
    pause(300)
    start = time.perf_counter()
    window.opening.open([article])
    until(lambda: window.selection.document)
    window.viewer.viewport().repaint()
    until(lambda: window.viewer.is_sharp)
    seconds = time.perf_counter() - start
    until(lambda: window.summary.sheet.is_whole)
    return seconds


def first_reopening(article: Path) -> float:
    """In a new window with new workers, so that the analysis comes from the cache on disk and not from memory."""
    with app.open_window([]) as window:
        pause(1500)
        return reopening(window, article)


class Stalls(QTimer):
    """The longest wait of a timer that is due every millisecond, by the clock and in this process's CPU time."""

    def __enter__(self) -> "Stalls":
        self.clock = self.cpu = 0.0
        self._last = time.perf_counter(), time.process_time()
        self.setTimerType(Qt.TimerType.PreciseTimer)
        self.timeout.connect(self._tick)
        self.start(1)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __str__(self) -> str:
        return f"{1000 * self.clock:.0f} ms ({1000 * self.cpu:.0f} ms of CPU time)"

    def _tick(self) -> None:
        (clock, cpu), self._last = self._last, (time.perf_counter(), time.process_time())
        self.clock, self.cpu = max(self.clock, self._last[0] - clock), max(self.cpu, self._last[1] - cpu)


class Paintings(QObject):
    """When a widget last began to paint. It has finished by the time that anyone can ask."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__()
        self.last = 0.0
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.last = time.perf_counter()
        return False


def check(window: Window) -> None:
    if window.selection.session and window.selection.session.error:
        raise SystemExit(str(window.selection.session.error))


def spread(seconds: list[float]) -> str:
    return f"median {1000 * statistics.median(seconds):.1f} ms, longest {1000 * max(seconds):.1f} ms"


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(milliseconds)
    loop.exec()


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("The window did not get there.")
        pause(1)


if __name__ == "__main__":
    main()
