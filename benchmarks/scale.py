"""A long document beside a short one: the cost of a page, and the memory of the largest process.

    python -m benchmarks.scale [--pages 500] [--keep FOLDER]

Both are scans of generated articles, each in its own typeface and design, bound as one PDF. The short one is every
tenth page of the long one, so that its pages are as dense on average.
"""

import argparse
import tempfile
from itertools import count
from pathlib import Path

import pymupdf

from benchmarks.running import Cost, run_analyze
from workshop.typeset import all_families, random_article, scan

ARTICLE_PAGES = 5
SHORTER = 10  # times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=500, help="of the long document")
    parser.add_argument("--keep", type=Path, help="a folder in which the documents are kept for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        short, long = (folder / f"{pages}.pdf" for pages in (options.pages // SHORTER, options.pages))
        if not long.exists():
            folder.mkdir(parents=True, exist_ok=True)
            bind(options.pages, short, long)
        few, many = run_analyze([short], jobs=1), run_analyze([long], jobs=1)
    for cost in (few, many):
        print(
            f"{cost.pages:4} pages, {cost.sentences:6} sentences: {_each(cost):.1f} ms a page, {cost.peak_mib:.0f} MiB"
        )
    print(f"a page of the long one costs {_each(many) / _each(few):.2f} times one of the short")


def bind(pages: int, short: Path, long: Path) -> None:
    families = all_families()
    with pymupdf.open() as book:
        for seed in count():
            article = scan(random_article(None, seed, ARTICLE_PAGES, families), "office", seed)
            with pymupdf.open(article.save(short)) as part:
                book.insert_pdf(part)
            if len(book) >= pages:
                break
        book.select(range(pages))
        book.save(long)
        book.select(range(0, pages, SHORTER))
        book.save(short, garbage=1)


def _each(cost: Cost) -> float:
    """In CPU time, where the system reports it: unlike the clock, it hardly depends on what else runs."""
    return 1000 * (cost.cpu_seconds or cost.seconds) / cost.pages


if __name__ == "__main__":
    main()
