"""Documents with known truth, read by either route."""

import gzip
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import pymupdf

from docsum_gui.core.layout import Layout, Route
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source
from docsum_gui.pages.text import layer
from docsum_gui.vision.gather import gather
from docsum_gui.vision.page import segment_page
from workshop.fit_structure.labels import Example, labelled
from workshop.typeset import all_families, random_article, random_scanner, read_article, scan
from workshop.typeset.papers import random_paper
from workshop.typeset.scanner import scan_pdf

KINDS = {
    "article": 40,
    "manual": 16,
    "contract": 13,
    "judgment": 16,
    "mathematics": 6,
    "story": 5,
    "bulletin": 4,
}  # percent


def published(document: Path, route: Route) -> Example:
    """A document that has a NAME.truth.json.gz beside it."""
    return labelled(read_layout(document, route), _truth_of(document))


def scanned(document: Path, seed: int) -> Example:
    """The same through a random scanner, which lays it straight so that its truth stays in place."""
    images = scan_pdf(document.read_bytes(), replace(random_scanner(seed), skew=0), seed)
    with tempfile.TemporaryDirectory() as folder:
        return labelled(read_layout(images.save(Path(folder) / "article.tif"), "image"), _truth_of(document))


def _truth_of(document: Path) -> Any:
    return json.loads(gzip.decompress(document.with_suffix(".truth.json.gz").read_bytes()))


def typeset(corpus: Path, seed: int, route: Route) -> Example:
    """One of the corpus's texts as an article or as another paper, in a random design, and scanned for that route."""
    dice = Random(seed)
    kind, pages = dice.choices(list(KINDS), list(KINDS.values()))[0], dice.choice([2, 3, 3, 4])
    legal = kind == "judgment" or (kind == "contract" and dice.random() < 0.5)
    texts = (
        "genres/judgments*" if legal else "pairs" if kind == "article" or dice.random() < 0.4 else "genres/textbook*"
    )
    source = read_article(dice.choice(sorted(corpus.glob(f"{texts}/**/*.md"))))
    if kind == "article":
        made = random_article(source, seed, pages, all_families())
    else:
        made = random_paper(source, seed, kind, pages, all_families())
    paper = scan(made, random_scanner(seed), seed) if route == "image" else made
    with tempfile.TemporaryDirectory() as folder:
        document = paper.save(Path(folder) / ("article.pdf" if route == "text" else "article.tif"))
        paper.truth.save(document)
        return published(document, route)


def read_layout(document: Path, route: Route) -> Layout:
    with open_source(Source((document,))) as pages:
        if route == "image":
            return gather([segment_page(pages.raster(page))[0] for page in range(len(pages.sizes))], pages.sizes)
        with pymupdf.open(document) as pdf:
            return layer.gather([layer.read_page(page) for page in pdf], pages.sizes)
