"""Tesseract, if it is installed, reads the same words in a language of the user's choice."""

import io
import os
import shutil
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from docsum_gui.core.errors import DocsumError
from docsum_gui.core.layout import Layout, Leaf
from docsum_gui.core.packed import PackedWords
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, Floats, Words
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.recognize.images import WordPicture
from docsum_gui.recognize.overlay import lay_over
from docsum_gui.recognize.page import LeafSpelling

X_HEIGHT = 20  # pixels; that of ten-point type at 300 dpi, which Tesseract reads best
LONGEST_SIDE = 8000  # pixels; bounds the memory that a broadsheet takes
GRID = 16  # pixels between the points of a leaf that are mapped to its page exactly
SPACE, BORDER = 26, 30  # pixels: a clear gap between words, and the white that Tesseract wants around a line
LINE_WORDS = 40  # keeps a line well under Tesseract's limit of 32,767 pixels
WHOLE_PAGE, ONE_LINE = "3", "7"  # its modes of page segmentation


class TesseractError(DocsumError):
    """Tesseract or one of its languages is missing, or it failed."""


class Found(NamedTuple):
    text: list[str]
    boxes: Floats
    confidence: Floats


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def languages() -> list[str]:
    """The codes of the installed languages, such as "deu"; none if Tesseract is not installed."""
    listed = _run(["--list-langs"]).splitlines()[1:] if is_installed() else []
    return sorted(set(listed) - {"osd", "equ"})


def check_language(language: str) -> None:
    """Refuse "deu+eng" unless both are installed. Tesseract itself would go on with those that it has."""
    if not is_installed():
        raise TesseractError("Tesseract is not installed")
    installed = languages()
    if missing := [code for code in language.split("+") if code not in installed]:
        names = " or ".join(f'"{code}"' for code in missing)
        raise TesseractError(f"Tesseract has no language {names}. Installed: {', '.join(installed) or 'none'}")


def read_leaf(raster: Raster, leaf: Leaf, words: Words, language: str) -> LeafSpelling:
    """Read a whole leaf, and give each of its words what Tesseract found there."""
    paper, scale = straightened(raster, leaf, words)
    (found,) = read([paper], language, WHOLE_PAGE)
    text, confidence = lay_over(words.box * scale, found.boxes, found.text, found.confidence)
    return LeafSpelling(PackedWords(text), confidence, {})


def transcribe(layout: Layout, leaves: Sequence[LeafSpelling]) -> Transcript:
    """`leaves` come from `read_leaf`, and hold the layout's words in order."""
    words, spelled = layout.words, (word for leaf in leaves for word in leaf.text)
    text = [GAP if covered else word for word, covered in zip(spelled, words.covered.tolist(), strict=True)]
    confidence = np.concatenate([np.empty(0, np.float32), *(leaf.sureness for leaf in leaves)])
    confidence[words.covered] = 1
    return Transcript(text, confidence, "tesseract")


def read_images(images: Sequence[WordPicture], language: str) -> Transcript:
    """One row for each image. One call reads them all, since starting Tesseract is slow."""
    check_language(language)
    lines = [_set_line(images[first : first + LINE_WORDS]) for first in range(0, len(images), LINE_WORDS)]
    text, confidence = [], [np.empty(0, np.float32)]
    pages = read([picture for picture, _ in lines], language, ONE_LINE) if lines else []
    for (_, boxes), found in zip(lines, pages, strict=True):
        words, own = lay_over(boxes, found.boxes, found.text, found.confidence)
        text += words
        confidence.append(own)
    return Transcript(text, np.concatenate(confidence), "tesseract")


def straightened(raster: Raster, leaf: Leaf, words: Words) -> tuple[Pixels, float]:
    """The leaf along its axes, black on white, at the size that Tesseract likes; and the pixels to its unit."""
    scale = min(X_HEIGHT / float(np.median(words.size)), LONGEST_SIDE / max(leaf.width, leaf.height))
    across, down = (int(side * scale / GRID) + 1 for side in (leaf.width, leaf.height))
    knots = (np.dstack(np.meshgrid(np.arange(across), np.arange(down))) + 0.5) * GRID / scale
    pixels = raster.pixels
    if (shrink := scale * raster.size.width / pixels.shape[1]) < 0.7:  # or sampling would skip pixels
        pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    places = leaf.to_page(knots) * pixels.shape[::-1] / raster.size - 0.5
    places = cv2.resize(places.astype(np.float32), None, fx=GRID, fy=GRID)
    pixels = 255 - pixels if leaf.negative else pixels
    return cv2.remap(pixels, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderValue=255), scale


def _set_line(images: Sequence[WordPicture]) -> tuple[Pixels, Floats]:
    """The words side by side on one baseline, and the box of each."""
    drops = [round(baseline) for _, baseline, *_ in images]
    boxes, x = [], BORDER
    for (pixels, *_), drop in zip(images, drops, strict=True):
        top = BORDER + max(drops) - drop
        boxes.append((x, top, x + pixels.shape[1], top + len(pixels)))
        x += pixels.shape[1] + SPACE
    paper = np.full((max(box[3] for box in boxes) + BORDER, x + BORDER), 255, np.uint8)
    for (pixels, *_), (x0, y0, x1, y1) in zip(images, boxes, strict=True):
        paper[y0:y1, x0:x1] = pixels
    return paper, np.array(boxes, float)


def read(pictures: Sequence[Pixels], language: str, mode: str) -> list[Found]:
    """The words of each picture."""
    first, *others = map(Image.fromarray, pictures)
    first.save(tiff := io.BytesIO(), "TIFF", save_all=True, append_images=others)
    # The "tsv" configuration would do the same, but it is a file that not every installation has.
    options = ["-l", language, "--psm", mode, "--dpi", "300", "-c", "tessedit_create_tsv=1"]
    pages: list[list[list[str]]] = [[] for _ in pictures]
    for row in _run(["stdin", "stdout", *options], tiff.getvalue()).split("\n")[1:]:
        if len(cells := row.split("\t")) == 12 and cells[-1].strip():
            pages[int(cells[1]) - 1].append(cells[6:])
    return [_found(rows) for rows in pages]


def _found(rows: list[list[str]]) -> Found:
    left, top, width, height, percent = np.array([row[:5] for row in rows], float).reshape(-1, 5).T
    boxes = np.column_stack([left, top, left + width, top + height])
    return Found([row[5].strip() for row in rows], boxes, percent.clip(0, 100) / 100)


def _run(arguments: list[str], given: bytes = b"") -> str:
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}  # our workers already fill the cores
    done = subprocess.run(["tesseract", *arguments], input=given, capture_output=True, env=one_thread)
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split()) or f"it ended with status {done.returncode}"
        raise TesseractError(f"Tesseract failed: {cause}")
    return done.stdout.decode(errors="replace")
