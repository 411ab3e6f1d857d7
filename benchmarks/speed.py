"""Time per stage, peak memory, the gain from all cores, and the ratio to Tesseract.

    python -m benchmarks.speed [PATH...]

With no path it scans a few generated articles. docsum's time is the whole process, start-up and output included;
Tesseract's is recognition alone, of pages that are already decoded. Both are held to one core.
"""

import argparse
import io
import os
import pickle
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from benchmarks.running import one_core, run_analyze
from docsum_gui.export.report import report
from docsum_gui.jobs.merging import join_display_text
from docsum_gui.jobs.pool import Pool, core_count
from docsum_gui.jobs.scanning import ScannedPage, spell_display_words
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source
from docsum_gui.pages.walk import find_documents
from docsum_gui.structure.build import build_document
from docsum_gui.summary.summarize import summarize
from docsum_gui.vision.gather import gather
from docsum_gui.vision.page import segment_leaves
from docsum_gui.vision.scripts.detection import find_leaves

GENERATED = 12  # articles of about six pages
OCR_EVERY = 8  # pages; Tesseract is too slow to be given them all
OCR_DPI, OCR_SIDE = 300, 3600  # and at most this many pixels, in case a page's size is nonsense


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", help="scans, or folders of them")
    parser.add_argument("--stages", action="store_true", help="only the time per stage")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = [listed.source.paths[0] for listed in find_documents(options.paths)] or _generated(Path(scratch))
        print_stages(paths)
        if not options.stages:
            print_totals(paths)


def print_stages(paths: Sequence[Path]) -> None:
    from benchmarks import speed  # a worker cannot find a function of __main__

    with Pool(1) as pool:
        pages, stages = pool.submit(speed.time_stages, paths).result()
    print(f"{len(paths)} documents, {pages} pages\n\n{'stage':32}ms of CPU a page")
    for stage, seconds in [*stages.items(), ("all", sum(stages.values()))]:
        print(f"{stage:32}{1000 * seconds / pages:6.1f}")


def print_totals(paths: Sequence[Path]) -> None:
    together = run_analyze(paths)
    with one_core():
        alone = run_analyze(paths, jobs=1)
        theirs = tesseract_seconds(paths) if shutil.which("tesseract") else None
    ours = alone.seconds / alone.pages
    print(f"\none core: {1000 * ours:.1f} ms a page by the clock, {alone.peak_mib:.0f} MiB in the largest process")
    print(f"{core_count()} cores: {alone.seconds / together.seconds:.2f} times one core")
    print(f"Tesseract: {1000 * theirs:.0f} ms a page, {theirs / ours:.1f} times ours" if theirs else "no Tesseract")


def time_stages(paths: Sequence[Path]) -> tuple[int, dict[str, float]]:
    """On a fresh worker, so that what it has spent so far is its start-up."""
    stages = defaultdict(float, {"start-up and imports": time.process_time()})

    def timed(stage: str, function: Callable[..., Any], *arguments: Any) -> Any:
        started = time.process_time()
        result = function(*arguments)
        stages[stage] += time.process_time() - started
        return result

    pages = 0
    for path in paths:
        with timed("open", open_source, Source((path,))) as file:
            found = []
            for page in range(len(file.sizes)):
                leaves = timed("find lines and script", find_leaves, timed("decode", file.raster, page))
                content, strips = timed("find and class words", segment_leaves, leaves)
                display_text = timed("spell display words", spell_display_words, content, strips)
                result = ScannedPage(content, display_text, [], None, False)
                found.append(timed("pickle", pickle.loads, timed("pickle", pickle.dumps, result)))
        layout = timed("merge classes", gather, [page.content for page in found], file.sizes)
        layout = replace(layout, display_text=join_display_text(found))
        document = timed("structure", build_document, layout)
        summary = timed("rank", summarize, document)
        timed("JSON", report, path.name, summary)
        pages += len(found)
    return pages, dict(stages)


def tesseract_seconds(paths: Sequence[Path]) -> float:
    """For a page, on average."""
    times, count = [], 0
    for path in paths:
        with open_source(Source((path,))) as file:
            for page in range(-count % OCR_EVERY, len(file.sizes), OCR_EVERY):
                pixels, image = file.render(page, min(OCR_DPI / 72, OCR_SIDE / max(file.sizes[page]))), io.BytesIO()
                Image.fromarray(pixels).convert("L").save(image, "PPM")
                command, started = ["tesseract", "-", "-", "--dpi", str(OCR_DPI)], time.perf_counter()
                one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
                subprocess.run(command, input=image.getvalue(), capture_output=True, check=True, env=one_thread)
                times.append(time.perf_counter() - started)
            count += len(file.sizes)
    return sum(times) / len(times)


def _generated(folder: Path) -> list[Path]:
    from workshop.typeset import random_article, scan

    articles = (scan(random_article(None, seed, pages=6), "office", seed) for seed in range(GENERATED))
    return [article.save(folder / f"{seed}.pdf") for seed, article in enumerate(articles)]


if __name__ == "__main__":
    main()
