"""A long document beside a short one: the cost of a page, and the memory of the largest process.

    python -m benchmarks.scale [PATH...] [--pages 2000] [--text] [--keep FOLDER]

The long one is the pages of the given scans, or of generated articles, bound as one bilevel PDF and repeated if they
are too few. The short one is ten pages in every hundred of it, so that its pages are as dense on average.
"""

import argparse
import io
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from pathlib import Path

import pymupdf
from PIL import Image

from benchmarks.running import Cost, run_analyze
from docsum_gui.pages.files import open_source
from docsum_gui.pages.walk import find_documents
from workshop.typeset import all_families, random_article, scan

ARTICLE_PAGES = 5
GENERATED = 500  # pages, at most; each takes longer to make than to analyze
SHORTER = 10  # times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", help="scans, or folders of them")
    parser.add_argument("--pages", type=int, default=500, help="of the long document")
    parser.add_argument("--text", action="store_true", help="spell every word too")
    parser.add_argument("--keep", type=Path, help="a folder in which the documents are kept for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        short, long = (folder / f"{pages}.pdf" for pages in (options.pages // SHORTER, options.pages))
        if not long.exists():
            folder.mkdir(parents=True, exist_ok=True)
            bind(_read(options.paths) if options.paths else _generated(), options.pages, short, long)
        few, many = (run_analyze([path], jobs=1, text=options.text) for path in (short, long))
    for cost in (few, many):
        print(
            f"{cost.pages:4} pages, {cost.sentences:6} sentences: {_each(cost):.1f} ms a page, {cost.peak_mib:.0f} MiB"
        )
    print(f"a page of the long one costs {_each(many) / _each(few):.2f} times one of the short")


def bind(scans: Iterator[tuple[Image.Image, float]], pages: int, short: Path, long: Path) -> None:
    """Write both documents, from images and their dpi."""

    def coded(image: Image.Image, dpi: float) -> bytes:
        image.convert("1", dither=Image.Dither.NONE).save(data := io.BytesIO(), "PDF", resolution=dpi)
        return data.getvalue()

    with pymupdf.open() as book:
        for data in islice(cycle(coded(*scanned) for scanned in scans), pages):
            with pymupdf.open("pdf", data) as page:
                book.insert_pdf(page)
        book.save(long)
        book.select([page for page in range(pages) if page // SHORTER % SHORTER == 0])
        book.save(short, garbage=1)


def _read(paths: Sequence[str]) -> Iterator[tuple[Image.Image, float]]:
    for listed in find_documents(paths):
        with open_source(listed.source) as file:
            for raster in map(file.raster, range(len(file.sizes))):
                yield Image.fromarray(raster.pixels), 72 * raster.shape[1] / raster.size.width


def _generated() -> Iterator[tuple[Image.Image, float]]:
    families = all_families()
    articles = (scan(random_article(None, seed, ARTICLE_PAGES, families), "office", seed) for seed in count())
    pages = ((Image.fromarray(image), article.scanner.dpi[0]) for article in articles for image in article.images)
    return islice(pages, GENERATED)


def _each(cost: Cost) -> float:
    """In CPU time, where the system reports it: unlike the clock, it hardly depends on what else runs."""
    return 1000 * (cost.cpu_seconds or cost.seconds) / cost.pages


if __name__ == "__main__":
    main()
