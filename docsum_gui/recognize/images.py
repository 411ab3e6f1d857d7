"""Spelling words that were already cut from their pages, as those of a sheet are."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from docsum_gui.model.transcript import Transcript
from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.context import WordLinks
from docsum_gui.recognize.document import UNREAD, spell_words
from docsum_gui.recognize.network import shipped_recognizer
from docsum_gui.recognize.page import MARGIN, spell_columns
from docsum_gui.vision.spaces import ColumnRuns
from docsum_gui.vision.strip import BASELINE, ROWS, X_HEIGHT

BATCH = 500  # words at a time, about a page


class WordPicture(NamedTuple):
    pixels: Pixels  # black on white
    baseline: float  # pixels from the top
    x_height: float  # pixels


def spell_images(images: Sequence[WordPicture]) -> Transcript:
    """One row for each image. If their script cannot be spelled, every text is "" and a warning says so."""
    spellings = []
    for first in range(0, len(images), BATCH):
        words = [_as_strip(*image) for image in images[first : first + BATCH]]
        lengths = np.array([len(word) for word in words])
        ends = np.cumsum(lengths)
        columns = ColumnRuns(ends - lengths + MARGIN, ends - MARGIN)
        spellings.append(spell_columns(np.concatenate(words), columns, shipped_recognizer()))
    text, confidence, unread = spell_words(WordLinks.apart(len(images)), spellings)
    return Transcript(text, confidence, "recognizer", (f"The script {UNREAD}",) if len(unread) else ())


def _as_strip(pixels: Pixels, baseline: float, x_height: float) -> Pixels:
    """(columns, rows) at the strip's size, ink white, with a margin on either side."""
    scale = X_HEIGHT / x_height
    width, height = (max(round(side * scale), 1) for side in pixels.shape[::-1])
    ink = cv2.resize(255 - pixels, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    shift = np.array([[1, 0, MARGIN], [0, 1, BASELINE - baseline * height / len(pixels)]])
    return cv2.transpose(cv2.warpAffine(ink, shift, (width + 2 * MARGIN, ROWS)))
