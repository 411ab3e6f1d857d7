"""A simulated scanner: a printed article becomes page images, and its truth moves with them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pymupdf
from cv2.typing import MatLike
from PIL import Image

from docsum_gui.core.layout import Box, PageSize
from docsum_gui.core.words import Floats
from docsum_gui.pages.raster import Pixels
from workshop.typeset.article import Article
from workshop.typeset.design import Design
from workshop.typeset.printing import Printed
from workshop.typeset.truth import FigurePlace, Truth

GRAIN_TILE = (509, 499)  # pixels; repeating one tile is ten times as fast as drawing noise for a page
MISPLACEMENT = 2.5  # points that the paper may lie off centre, for each degree of greatest skew


@dataclass(frozen=True)
class Scanner:
    dpi: tuple[int, int] = (300, 300)
    skew: float = 0  # degrees at most, drawn anew for each page
    blur: float = 0  # pixels
    noise: float = 0  # grey levels
    threshold: int | None = None  # the higher, the fatter the ink; None keeps the greys
    drift: float = 0  # grey levels by which the exposure varies between pages and across each
    mottle: float = 0  # grey levels by which it varies from letter to letter, as with worn type or a tired ribbon
    dust: int = 0  # specks on a page
    lid: int = 255  # the grey that shows round a skewed page
    paper: int = 255  # its grey
    shadow: float = 0  # share of the light that is lost at the binding
    show_through: float = 0  # share of the darkness of the print on the back
    jpeg: int | None = None  # quality


SCANNERS = {
    "clean": Scanner(threshold=128),
    "office": Scanner(skew=1, blur=0.7, noise=9, threshold=142, drift=7, dust=80),
    "photocopy": Scanner(skew=2.5, blur=1.1, noise=21, threshold=160, drift=8, dust=200, lid=0),
    "grey": Scanner((200, 200), skew=1.5, blur=0.6, noise=5, paper=240, shadow=0.3, show_through=0.04, jpeg=60),
    "fax": Scanner((204, 196), skew=1, blur=0.5, noise=11, threshold=150, drift=7, dust=100),
}


@dataclass(frozen=True)
class Scanned:
    images: tuple[Pixels, ...]
    truth: Truth
    scanner: Scanner

    def save(self, path: Path) -> Path:
        """In the format that the suffix names. PNG and JPEG take the first page only."""
        first, *others = (Image.fromarray(image > 127 if self.scanner.threshold else image) for image in self.images)
        suffix, dpi = path.suffix.lower(), self.scanner.dpi
        if suffix == ".pdf":
            options: dict[str, Any] = {"title": None, "creationDate": None, "modDate": None}  # the same bytes each time
            if self.scanner.threshold is None:
                options["quality"] = self.scanner.jpeg or 90
            first.save(path, save_all=True, append_images=others, dpi=dpi, **options)
        elif suffix in (".tif", ".tiff"):
            compression = "group4" if self.scanner.threshold else "tiff_lzw"
            first.save(path, save_all=True, append_images=others, dpi=dpi, compression=compression)
        else:
            first.save(path, dpi=dpi)
        return path


def random_scanner(seed: int) -> Scanner:
    """One of the named scanners, off its usual settings: from thin, broken print to fat, touching print."""
    rng = np.random.default_rng([seed, 1])
    usual = SCANNERS[rng.choice(["office", "photocopy", "grey", "fax"], p=[0.35, 0.25, 0.22, 0.18])]
    blur, noise = usual.blur * rng.uniform(0.6, 1.25), usual.noise * rng.uniform(0.3, 1.2)
    if usual.threshold is None:
        dpi = int(rng.choice([150, 200, 200, 300]))
        return replace(usual, dpi=(dpi, dpi), blur=blur, noise=noise, paper=int(rng.integers(200, 256)))
    threshold, mottle = usual.threshold + rng.integers(-22, 30), rng.choice([0, 0, 0, 12, 22])
    lightest = 240 - 3.4 * np.hypot(noise, 0.7 * mottle)  # or bare paper would come out speckled
    return replace(usual, blur=blur, noise=noise, threshold=int(min(threshold, lightest)), mottle=float(mottle))


def scan(
    printed: Printed, scanner: Scanner | str = "office", seed: int = 0, pages: Sequence[int] | None = None
) -> Scanned:
    """Scan all pages, or those given, which are then numbered from 0."""
    scanner = SCANNERS[scanner] if isinstance(scanner, str) else scanner
    truth = printed.truth
    pages = range(len(truth.pages)) if pages is None else pages
    images, words, figures = [], [], []
    with pymupdf.open(stream=printed.pdf) as document:
        for index, page in enumerate(pages):
            rng = np.random.default_rng([seed, page])
            width, height = truth.pages[page]
            angle = rng.uniform(-1, 1) * scanner.skew
            placement = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1), float)
            placement[:, 2] += rng.uniform(-1, 1, 2) * MISPLACEMENT * min(scanner.skew, 2)
            images.append(sense(expose(document[page], placement, scanner), scanner, rng))
            for word in (word for word in truth.words if word.page == page):
                baseline = float(placement[1] @ ((word.box.x0 + word.box.x1) / 2, word.baseline, 1))
                words.append(word._replace(page=index, box=_moved(word.box, placement), baseline=baseline))
            figures += [FigurePlace(index, _moved(box, placement)) for its, box in truth.figures if its == page]
    sizes = tuple(truth.pages[page] for page in pages)
    return Scanned(tuple(images), replace(truth, pages=sizes, words=tuple(words), figures=tuple(figures)), scanner)


def scan_pdf(pdf: bytes, scanner: Scanner | str = "office", seed: int = 0) -> Scanned:
    """Scan any PDF. The truth has its pages and no words."""
    with pymupdf.open(stream=pdf) as document:
        truth = Truth(tuple(PageSize(page.rect.width, page.rect.height) for page in document), ())
    return scan(Printed(pdf, truth, Article("", ()), Design()), scanner, seed)


def _moved(box: Box, placement: Floats) -> Box:
    (a, b, c), (d, e, f) = placement.tolist()
    x, y, across, down = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2, (box.x1 - box.x0) / 2, (box.y1 - box.y0) / 2
    x, y, across, down = a * x + b * y + c, d * x + e * y + f, a * across + abs(b) * down, abs(d) * across + e * down
    return Box(x - across, y - down, x + across, y + down)


def expose(page: pymupdf.Page, placement: Floats, scanner: Scanner) -> Pixels:
    """The page as it lies on the glass."""
    scale = np.array(scanner.dpi) / 72
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(*scale), colorspace=pymupdf.csGRAY)
    image: MatLike = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
    if scanner.show_through:
        back = cv2.blur(np.roll(cv2.flip(image, 1), 17, axis=0), (5, 5))
        image = cv2.addWeighted(image, 1, back, scanner.show_through, -255 * scanner.show_through)
    in_pixels = np.diag(scale) @ placement @ np.diag([*1 / scale, 1])
    if scanner.skew:
        image = cv2.warpAffine(image, in_pixels, image.shape[::-1], borderValue=scanner.lid)
    return np.asarray(image, np.uint8)


def sense(image: Pixels, scanner: Scanner, rng: np.random.Generator) -> Pixels:
    """What the scanner makes of it."""
    height, width = image.shape
    if scanner.blur:
        image = np.asarray(cv2.GaussianBlur(image, (0, 0), scanner.blur), np.uint8)
    if scanner.shadow or scanner.paper < 255:
        light = scanner.paper / 255 * (1 - scanner.shadow * np.exp(np.linspace(0, -14, width, dtype=np.float32)))
        image = (image * light[:: rng.choice([1, -1])]).astype(np.uint8)
    grain = rng.normal(0, scanner.noise, GRAIN_TILE).astype(np.int16)
    if scanner.mottle:
        grain += cv2.resize(rng.normal(0, scanner.mottle, (24, 24)), GRAIN_TILE[::-1]).astype(np.int16)
    sensed = np.tile(grain, (height // GRAIN_TILE[0] + 1, width // GRAIN_TILE[1] + 1))[:height, :width] + image
    if scanner.threshold is None:
        image = sensed.clip(0, 255).astype(np.uint8)
    else:
        left, right = rng.uniform(-1, 1, 2) * scanner.drift
        levels = scanner.threshold + np.linspace(left, right, width)
        image = (sensed > levels.astype(np.int16)).view(np.uint8) * np.uint8(255)
    for x, y, across, down in rng.integers(0, (width, height, 3, 3), (scanner.dust, 4)).tolist():
        cv2.ellipse(image, (x, y), (across, down), 0, 0, 360, 0, cv2.FILLED)
    if scanner.jpeg:
        Image.fromarray(image).save(encoded := io.BytesIO(), "JPEG", quality=scanner.jpeg)
        image = np.array(Image.open(encoded))
    return image
