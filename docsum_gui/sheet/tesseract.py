"""Has Tesseract read words that were already chosen and cut. It plays no part in choosing them."""

import io
import os
import shutil
import subprocess
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from PIL import Image

from docsum_gui.model.errors import ExportError
from docsum_gui.sheet.content import PassageKind
from docsum_gui.sheet.word_images import RESOLUTION, SheetImages, WordImage

SPACE, BORDER = 26, 30  # pixels: a clear gap between words, and the white that Tesseract wants around a line
LINE_WORDS = 40  # keeps a line well under Tesseract's limit of 32,767 pixels


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def with_text(clippings: SheetImages, language: str) -> SheetImages:
    """The same clippings, their words with text. One call reads them all, since starting Tesseract is slow."""
    spans = [
        span for passage, cut in clippings.items() if passage.kind is not PassageKind.FIGURES for span in cut.spans
    ]
    lines = [span[start : start + LINE_WORDS] for span in spans for start in range(0, len(span), LINE_WORDS)]
    texts = _read(lines, language) if lines else {}
    return {
        passage: replace(
            clipping,
            spans=tuple(tuple(replace(word, text=texts.get(word, "")) for word in span) for span in clipping.spans),
        )
        for passage, clipping in clippings.items()
    }


def _read(lines: Sequence[Sequence[WordImage]], language: str) -> dict[WordImage, str]:
    """Each line is a page of one TIFF, and each word that is read goes to the cutout under its middle."""
    pages, tiff = [_picture(line) for line in lines], io.BytesIO()
    pages[0].save(tiff, "TIFF", save_all=True, append_images=pages[1:])
    ends = [list(accumulate(word.pixels.shape[1] + SPACE for word in line)) for line in lines]
    texts: dict[WordImage, str] = {}
    for row in _run(tiff.getvalue(), language).splitlines()[1:]:
        _, page, *_, left, _, width, _, _, text = row.split("\t")
        if text.strip():
            line = int(page) - 1
            place = bisect(ends[line][:-1], int(left) + int(width) / 2 - BORDER + SPACE / 2)
            word = lines[line][place]
            texts[word] = f"{texts.get(word, '')} {text}".strip()
    return texts


def _picture(line: Sequence[WordImage]) -> Image.Image:
    baseline = BORDER + max(word.baseline for word in line)
    height = baseline + max(len(word.pixels) - word.baseline for word in line) + BORDER
    paper = np.full((height, sum(word.pixels.shape[1] + SPACE for word in line) + 2 * BORDER), 255, np.uint8)
    x = BORDER
    for word in line:
        down, across = word.pixels.shape
        paper[baseline - word.baseline :][:down, x : x + across] = word.pixels
        x += across + SPACE
    return Image.fromarray(paper)


def _run(tiff: bytes, language: str) -> str:
    if not is_installed():
        raise ExportError("Tesseract is not installed, so the chosen sentences cannot be read as text")
    one_line_a_page = ["--psm", "7", "--dpi", str(72 * RESOLUTION)]
    command = ["tesseract", "stdin", "stdout", "-l", language, *one_line_a_page, "tsv"]
    done = subprocess.run(command, input=tiff, capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split()) or f"it ended with status {done.returncode}"
        raise ExportError(f"Tesseract could not read the chosen sentences: {cause}")
    return done.stdout.decode(errors="replace")
