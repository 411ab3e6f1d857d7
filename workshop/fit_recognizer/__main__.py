"""python -m workshop.fit_recognizer CORPUS: rebuild models/recognizer.npz and recognizer-words.npz.

It needs about two hours on one core that has bfloat16 instructions, and 8 GB of memory.
"""

import argparse
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pymupdf
import torch

from docsum_gui.pages.files import keep_open
from docsum_gui.pages.raster import Raster
from docsum_gui.pages.source import Source as File
from docsum_gui.recognize.context import WordLinks
from docsum_gui.recognize.network import Recognizer
from docsum_gui.recognize.page import spell_classes
from docsum_gui.vision.gather import gather
from docsum_gui.vision.page import see_page_and_strips
from workshop.fit_recognizer.books import HELD_OUT_BOOK, page_phrases, proofread_pages
from workshop.fit_recognizer.calibration import Judged, calibration_error, fit_calibration, judged
from workshop.fit_recognizer.journals import journal_phrases, scanned
from workshop.fit_recognizer.phrases import Phrase, Phrases
from workshop.fit_recognizer.synthetic import synthetic_phrases
from workshop.fit_recognizer.training import TINY, Model, Source, train
from workshop.fit_recognizer.word_lists import word_lists
from workshop.holdout import is_held_out

MODELS = Path(__file__).parents[2] / "models"
PRINTED_LINES, TYPED_LINES = 110_000, 25_000
JOURNAL_SCANS = 4  # of each article
# Steps, learning rate, and the probability below which a phrase is left out. The first round labels the books' lines.
FIRST_ROUND, LATER_ROUNDS = (2400, 3e-3, TINY), ((8000, 2e-3, TINY), (9000, 1.3e-3, 1e-5))
FEWEST_STEPS = 250  # of the first round, even in a trial: a network that reads nothing can label nothing
SHARES = 0.55, 0.25, 0.2  # of a batch: synthetic lines, journals, books
SPARED_EVERY, SPARED_PAGE = 8, 5  # these pages of each book are kept for calibration
CALIBRATION_SEED = 9000  # and so are other scans of the journals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with books, journals, pairs and genres")
    parser.add_argument("--out", type=Path, default=MODELS, help="the folder to write to")
    parser.add_argument("--share", type=float, default=1, help="do only this share of the work, as a trial")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.manual_seed(0)
    torch.set_flush_denormal(True)

    def part(count: int) -> int:
        return max(round(count * options.share), 1)

    corpus = options.corpus
    books = [book for book in sorted((corpus / "books").glob("*.tif")) if book.stem != HELD_OUT_BOOK]
    articles = [article for article in sorted((corpus / "journals").glob("*.pdf")) if not is_held_out(article)]
    scans = (articles * JOURNAL_SCANS)[: part(len(articles) * JOURNAL_SCANS)]
    np.savez(options.out / "recognizer-words.npz", **word_lists())  # type: ignore[arg-type]
    printed, typed = (
        synthetic_phrases(corpus, part(PRINTED_LINES), 0),
        synthetic_phrases(corpus, part(TYPED_LINES), 1, typed=True),
    )
    synthetic = Phrases.of(chain(printed, typed))
    journals = Phrases.of(phrase for seed, article in enumerate(scans) for phrase in journal_phrases(article, seed))

    model = Model()
    _train(model, (synthetic, journals), max(part(FIRST_ROUND[0]), FEWEST_STEPS), *FIRST_ROUND[1:], seed=0)
    every = max(round(1 / options.share), 1)
    real = Phrases.of(phrase for book in books for phrase in _book_phrases(book, _recognizer(model), every))
    for seed, (steps, rate, least) in enumerate(LATER_ROUNDS, 1):
        _train(model, (synthetic, journals, real), part(steps), rate, least, seed)
    recognizer = _recognizer(model)
    calibration = fit_calibration(_spared(books, articles[: part(len(articles))], recognizer))
    np.savez(options.out / "recognizer.npz", calibration=calibration, **model.arrays())  # type: ignore[arg-type]
    held_out = [article for article in sorted((corpus / "journals").glob("*.pdf")) if is_held_out(article)]
    unseen = _spared([corpus / "books" / f"{HELD_OUT_BOOK}.tif"], held_out[: part(len(held_out))], recognizer)
    logging.info("calibration error on held-out pages: %.4f", calibration_error(unseen, calibration))


def _train(model: Model, phrases: Sequence[Phrases], steps: int, rate: float, least: float, seed: int) -> None:
    sources = [Source(each, share, True) for each, share in zip(phrases, SHARES, strict=False)]
    for _ in train(model, sources, steps, rate, seed, least):
        pass


def _recognizer(model: Model) -> Recognizer:
    return Recognizer.of(model.arrays() | {"calibration": np.empty(0)})


def _rasters(book: Path) -> Iterator[Raster]:
    file = File((book,))
    pages = keep_open(file, file.version())
    return map(pages.raster, range(len(pages.sizes)))


def _book_phrases(book: Path, recognizer: Recognizer, every: int) -> Iterator[Phrase]:
    for raster, truth in zip(_rasters(book), proofread_pages(book), strict=False):
        if raster.page % SPARED_EVERY != SPARED_PAGE and raster.page % every == 0:
            for strip in filter(None, see_page_and_strips(raster)[1]):
                yield from page_phrases(strip, truth, recognizer)


def _spared(books: Sequence[Path], articles: Sequence[Path], recognizer: Recognizer) -> Iterator[Judged]:
    for book in books:
        rasters = (raster for raster in _rasters(book) if raster.page % SPARED_EVERY == SPARED_PAGE)
        yield _judged(rasters, proofread_pages(book), recognizer)
    for seed, article in enumerate(articles, CALIBRATION_SEED):
        pages = list(pymupdf.open(article))
        truth = [page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP) for page in pages]
        yield _judged((scanned(page, seed)[0] for page in pages[1:3]), truth, recognizer)


def _judged(rasters: Iterable[Raster], truth: Sequence[str], recognizer: Recognizer) -> Judged:
    sights, leaves = [], []
    for raster in rasters:
        sight, strips = see_page_and_strips(raster)
        sights.append(sight)
        leaves += [spell_classes(strip, recognizer) for strip in strips if strip]
    layout = gather(sights, ())
    pages = layout.pages_of(np.arange(len(layout.words)))
    return judged(WordLinks.of(layout.words), leaves, pages, dict(enumerate(truth)))


if __name__ == "__main__":
    main()
