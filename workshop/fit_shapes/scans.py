"""The pages that are fitted on: journals and type specimens, through scanners of every quality."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import cv2
import numpy as np
import pymupdf

from docsum_gui.core.cues import GENERAL_CUES, GENRE_CUES
from docsum_gui.core.layout import PageSize
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.vision.lines.strip import BASELINE, ROWS, Strip
from workshop.fit_shapes.labelled_strips import LabelledStrip, label_strip
from workshop.fit_shapes.specimens import cue_words, specimen
from workshop.fit_shapes.truth import TrueWord, read_truth
from workshop.holdout import is_held_out
from workshop.typeset.faces import BUILT_IN, all_families
from workshop.typeset.scanner import Scanner, expose, random_scanner, sense

SPECIMEN_PAGES = 3  # to a document, so that a word meets itself on darker and paler pages
MARKUP = str.maketrans("#_^", "   ")
COMMON_WORDS, LOOK_ALIKES = 12_000, 12  # the words among which a cue's likes are sought, and how many it gets
COARSE_FAX = (204, 98)  # dpi


def journal_strips(folder: Path, scans: int) -> Iterator[LabelledStrip]:
    """Each article that is not held out, through that many scanners."""
    articles = [article for article in sorted(folder.glob("*.pdf")) if not is_held_out(article)]
    for seed, article in enumerate(articles * scans):
        pages = [(page, list(read_truth(page))) for page in pymupdf.open(article)]
        yield from scan_strips(pages, seed, complete=False)


def specimen_strips(pairs: Path, documents: int) -> Iterator[LabelledStrip]:
    texts = sorted(pairs.rglob("*.md"))
    families = [*all_families(), *BUILT_IN, *BUILT_IN]  # most real pages are in Times, Helvetica or Courier
    for seed in range(1000, 1000 + documents):
        rng = random.Random(seed)
        prose = rng.choice(texts).read_text("utf-8").translate(MARKUP).split()
        family, size = families[seed % len(families)], rng.uniform(8.5, 12)
        pages = [specimen(family, size, prose, cue_words(GENERAL_CUES), rng) for _ in range(SPECIMEN_PAGES)]
        yield from scan_strips(pages, seed, complete=True)


def genre_strips(genres: Path, seeds: range) -> Iterator[LabelledStrip]:
    """Specimens of the genre cues, among the words that look most like them and the prose of judgments and books."""
    texts = [path.read_text("utf-8").translate(MARKUP) for path in sorted(genres.rglob("*.md"))[::4]]
    vocabulary = [word for word, _ in Counter(re.findall("[a-z]+", " ".join(texts).lower())).most_common(COMMON_WORDS)]
    cues = cue_words(GENRE_CUES)
    alike = [word for cue in sorted(set(cues)) for word in get_close_matches(cue, vocabulary, LOOK_ALIKES)]
    families = [*all_families(), *BUILT_IN, *BUILT_IN]
    for seed in seeds:
        rng = random.Random(seed)
        prose = [rng.choice(rng.choice(([word], [word], cues, alike))) for word in rng.choice(texts).split()[:2000]]
        page = specimen(families[seed % len(families)], rng.uniform(8.5, 12), prose, cues, rng)
        yield from scan_strips([page], seed, complete=True)


def scan_strips(pages: list[tuple[pymupdf.Page, list[TrueWord]]], seed: int, complete: bool) -> Iterator[LabelledStrip]:
    rng = np.random.default_rng(seed)
    scanner = replace(random_scanner(seed), skew=0.5, drift=12)
    if rng.random() < 0.2:  # a copy of a copy: letters swell and run together
        scanner = Scanner(skew=0.5, blur=rng.uniform(1, 1.6), noise=7, threshold=int(rng.integers(165, 205)), dust=150)
    elif rng.random() < 0.07:
        scanner = Scanner(COARSE_FAX, skew=0.5, blur=0.4, noise=8, threshold=int(rng.integers(135, 185)))
    # Narrower and wider cuts of each face stand in for the faces that we do not have.
    stretch, wear = rng.uniform(0.88, 1.1), rng.choice([0, 0, 0.15, 0.3])
    for page, truth in pages:
        placement = cv2.getRotationMatrix2D((page.rect.width / 2, page.rect.height / 2), rng.uniform(-1, 1), 1)
        placement[0] = stretch * placement[0] + (0, 0, (1 - stretch) * page.rect.width / 2)
        pixels = sense(_worn(expose(page, placement, scanner), wear, rng), scanner, rng)
        raster = Raster(0, PageSize(page.rect.width, page.rect.height), pixels, scanner.threshold is not None)
        if scan := label_strip(raster, placement, truth, str(seed), complete):
            yield replace(scan, strip=_misjudged(scan.strip, rng))


def _misjudged(strip: Strip, rng: np.random.Generator) -> Strip:
    """As if the x-height, the baseline and the contrast had been found a little wrong, as on real pages they are."""
    rows = np.arange(ROWS)
    source = BASELINE + (rows - BASELINE) * rng.normal(1, 0.04) + rng.normal(0, 0.3)
    blend = np.maximum(1 - np.abs(rows[:, None] - source), 0).astype(np.float32)
    pixels = strip.pixels @ blend * np.float32(rng.uniform(0.9, 1.3))
    return replace(strip, pixels=pixels.clip(0, 255).astype(np.uint8))


def _worn(image: Pixels, wear: float, rng: np.random.Generator) -> Pixels:
    """The blotchy inking of letterpress and of typewriter ribbons."""
    if not wear:
        return image
    blotches = np.clip(128 * (1.1 + wear * rng.standard_normal(np.array(image.shape) // 4, np.float32)), 0, 255)
    inking = cv2.resize(blotches.astype(np.uint8), image.shape[::-1])
    return 255 - cv2.multiply(cv2.blur(255 - image, (2, 2)), inking, scale=1 / 128)
