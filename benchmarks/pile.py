"""Measures the triage of a pile.

    python -m benchmarks.pile order FOLDER          how much is read before the wanted documents are found
    python -m benchmarks.pile verdicts [--files N]  how soon a verdict shows, among 5,000 files
    python -m benchmarks.pile search FOLDER WORD... how soon a query is answered, over 5,000 pages

For `order`, each subfolder of Markdown files is the wanted set in turn. The other two drive the real window: they need
a display (`xvfb-run -a` will do), and use a store of their own.
"""

import argparse
import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from math import ceil
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.window import Paintings, Stalls, pause, spread, until
from docsum_gui.app.folder.fingerprint import Fingerprint
from docsum_gui.app.folder.relevance import Rocchio
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.ui import app
from docsum_gui.ui.commands.opening import SAMPLE
from docsum_gui.ui.window import Window

RECALL = 0.95
VERDICTS, VERDICT_MS = 60, 250  # a quick reader
WATCH_MS = 10_000  # over which the window's own share of a core is taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["order", "verdicts", "search"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("queries", nargs="*")
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--pages", type=int, default=5000)
    options = parser.parse_args()
    if options.measure != "verdicts" and not options.folder:
        parser.error("name a folder")
    if options.measure == "order":
        measure_order(options.folder)
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DOCSUM_HOME"] = scratch
        app.prepare(QApplication([]))
        with app.open_window([]) as window:
            if options.measure == "verdicts":
                measure_verdicts(window, Path(scratch, "pile"), options.files)
            else:
                measure_search(window, options.folder, options.pages, options.queries)


def measure_order(folder: Path) -> None:
    """The method was chosen on the first, third, fifth… subfolder, so the others are reported apart."""
    files = sorted(folder.glob("*/*.md"))
    rocchio, rng = Rocchio[Path](), np.random.default_rng(0)
    for file in files:
        rocchio.add(file, Fingerprint.of(file.read_text("utf-8")))
    groups = sorted({file.parent for file in files})
    for name, own in (("tuned on", groups[::2]), ("held out", groups[1::2])):
        piles = [([files[index] for index in rng.permutation(len(files))], group) for group in own]
        for way, learner in (("most promising first", rocchio), ("random order", None)):
            shares = [100 * share_read(pile, group, learner) for pile, group in piles]
            figures = f"mean {statistics.mean(shares):.1f}%, median {statistics.median(shares):.1f}%"
            print(f"{len(own)} groups {name}, {len(files)} documents, {way}: {figures}", flush=True)


def share_read(pile: list[Path], wanted: Path, rocchio: Rocchio[Path] | None) -> float:
    """From no verdict at all. As in the window, a verdict opens the row below, and then sorts those after that."""
    rest, verdicts = list(pile), dict[Path, Verdict]()
    missing = ceil(RECALL * sum(file.parent == wanted for file in pile))
    while missing:
        file = rest.pop(0)
        verdicts[file] = Verdict.KEEP if file.parent == wanted else Verdict.SKIP
        missing -= file.parent == wanted
        if rocchio and (relevance := rocchio.learn(verdicts)):
            rest[1:] = sorted(rest[1:], key=lambda other, scores=relevance.scores: -scores.get(other, 0))  # type: ignore[misc]
    return len(verdicts) / len(pile)


def stamp_copies(folder: Path, count: int) -> None:
    """Copies of the sample, each with a number, since those that look the same share their verdict."""
    import pymupdf

    for number in range(count):
        with pymupdf.open(SAMPLE) as copy:
            copy[0].insert_text((20, 20), str(number))
            copy.save(folder / f"{number}.pdf")


def measure_verdicts(window: Window, folder: Path, count: int) -> None:
    """Each from the key until the list is painted, while the rest of the folder is analyzed."""
    folder.mkdir()
    with ProcessPoolExecutor(1) as stamper:  # so that PyMuPDF stays out of the window's process
        stamper.submit(stamp_copies, folder, count).result()
    panel = window.folder
    window.opening.open([folder])
    until(lambda: panel.queue and panel.queue.entries and panel.queue.entries[-1].content_hash)
    clock, cpu = time.perf_counter(), time.process_time()
    pause(WATCH_MS)
    share = (time.process_time() - cpu) / (time.perf_counter() - clock)
    print(f"{count:,} files; the window's process takes {share:.0%} of a core")
    painted = Paintings(panel.list.viewport())
    for order in ("By name", "Most promising first"):
        panel.order.setCurrentText(order)
        times, cpu_times = [], []
        for number in range(VERDICTS):
            start, cpu = time.perf_counter(), time.thread_time()
            (window.do.skip if number % 3 else window.do.keep).trigger()
            while painted.last < start:
                QApplication.processEvents()
            times.append(time.perf_counter() - start)
            cpu_times.append(time.thread_time() - cpu)
            pause(VERDICT_MS)
        print(f"a verdict, {order.lower()}: {spread(times)}; in CPU time {spread(cpu_times)}")


def measure_search(window: Window, folder: Path, pages: int, queries: list[str]) -> None:
    """Each from the query until the rows are painted with their counts, once that many pages are in the index."""
    panel = window.folder
    window.opening.open([folder])
    until(lambda: panel.queue and panel.queue.entries)
    queue = panel.queue
    assert queue
    panel.search("index")  # which has the texts read first

    def indexed_pages() -> int:
        return sum(entry.pages or 0 for entry in queue.entries if entry.content_hash in queue.indexer.indexed)

    while indexed_pages() < pages and (queue.search.results is None or queue.search.coverage.waiting):
        pause(1000)
    print(f"{indexed_pages():,} pages of {len(queue.indexer.indexed):,} documents are in the index")
    painted = Paintings(panel.list.viewport())
    for query in queries:
        panel.finder.field.clear()
        pause(500)
        with Stalls() as stalls:
            start, cpu = time.perf_counter(), time.process_time()
            panel.search(query)
            until(lambda: panel.list.search)
            answered = time.perf_counter()
            until(lambda: painted.last > answered - 0.002)  # noqa: B023
            took = (
                f"{1000 * (time.perf_counter() - start):.0f} ms ({1000 * (time.process_time() - cpu):.0f} of CPU time)"
            )
            pause(1500)  # while the hits are cut
        print(f"{query}: {len(panel.list.entries):,} documents in {took}; longest stall {stalls}")


if __name__ == "__main__":
    main()
