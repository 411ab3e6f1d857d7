"""Fits each word's confidence, on pages that the networks did not learn from."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pymupdf
from sklearn.linear_model import LogisticRegression

from docsum_gui.core.words import Bools, Floats
from docsum_gui.pages.raster import Raster
from docsum_gui.recognize.context import WordLinks
from docsum_gui.recognize.document import evidence, settle_leaves
from docsum_gui.recognize.networks import Networks
from docsum_gui.recognize.page import spell_leaf
from docsum_gui.vision.gather import gather
from docsum_gui.vision.page import segment_page
from workshop.fit_recognizer.books import SPARED_EVERY, SPARED_PAGE, proofread_pages, rasters
from workshop.fit_recognizer.journals import scanned

CAUTION = 3  # a mistake that goes unmarked costs as much as so many needless marks
FIRST_SEED = 9000  # of the journals' scans, which are not those that were trained on


def fit_confidence(books: Sequence[Path], articles: Sequence[Path], networks: Networks) -> dict[str, float]:
    """The weight of each piece of evidence."""
    documents = []
    for book in books:
        spared = (raster for raster in rasters(book) if raster.page % SPARED_EVERY == SPARED_PAGE)
        documents.append(_judged(spared, proofread_pages(book), networks))
    for seed, article in enumerate(articles, FIRST_SEED):
        pages = list(pymupdf.open(article))
        truth = [page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP) for page in pages]
        documents.append(_judged((scanned(page, seed)[0] for page in pages[1:3]), truth, networks))
    names = list(documents[0][0])
    features = np.vstack([np.column_stack(list(columns.values())) for columns, _ in documents])
    right = np.concatenate([right for _, right in documents])
    fitted = LogisticRegression(fit_intercept=False, max_iter=500, class_weight={False: CAUTION, True: 1}).fit(
        features, right
    )
    return dict(zip(names, fitted.coef_[0].astype(float).round(4).tolist(), strict=True))


def _judged(pages: Iterable[Raster], truth: Sequence[str], networks: Networks) -> tuple[dict[str, Floats], Bools]:
    """The evidence for the words of a document, and whether each is right, which it is if its page's text has it."""
    contents, leaves = [], []
    for raster in pages:
        content, strips = segment_page(raster)
        contents.append(content)
        leaves += [spell_leaf(strip, networks) for strip in strips if strip]
    layout = gather(contents, ())
    words = WordLinks.of(layout.words)
    settled, true = settle_leaves(words, leaves), [set(_runs(text)) for text in truth]
    runs, on_page = list(map(_runs, settled.text)), layout.pages_of(np.arange(len(layout.words))).tolist()
    right = np.array([true[page].issuperset(own) for own, page in zip(runs, on_page, strict=True)])
    # The truth has broken words whole, and lacks running heads and what is in pictures.
    broken = words.continues | np.array([word.endswith("-") for word in settled.text])
    others_right = np.bincount(words.line, right)[words.line] - right
    in_truth = others_right >= np.maximum(0.5 * (np.bincount(words.line)[words.line] - 1), 1)
    opens_leaf = words.line == words.line[np.searchsorted(words.leaf, words.leaf)]
    kept = in_truth & ~broken & ~opens_leaf & np.array([bool(own) for own in runs])
    return {name: column[kept] for name, column in evidence(settled, words).items()}, right[kept]


def _runs(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
