"""Spelling words that were already cut from their pages, as those of a sheet are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from docsum_gui.core.transcript import Transcript
from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.context import WordLinks
from docsum_gui.recognize.document import spell_words
from docsum_gui.recognize.networks import SHIPPED
from docsum_gui.recognize.page import MARGIN, spell_columns
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT
from docsum_gui.vision.words.spaces import ColumnRuns

BATCH = 500  # words at a time, about a page


class WordPicture(NamedTuple):
    pixels: Pixels  # black on white
    baseline: float  # pixels from the top
    x_height: float  # pixels
    gap: float = math.inf  # x-heights of white before it, if it follows the last picture on one printed line


def spell_images(images: Sequence[WordPicture]) -> Transcript:
    """One row for each image. If they cannot be spelled, every text is "" and a warning says so."""
    spellings = []
    for first in range(0, len(images), BATCH):
        batch = [WordPicture(*image) for image in images[first : first + BATCH]]
        gaps = [round(min(max(image.gap, 0) * X_HEIGHT, 2 * MARGIN)) for image in batch]
        words = [_as_strip(image, gap) for image, gap in zip(batch, gaps, strict=True)]
        lengths = np.array([len(word) for word in words])
        columns = ColumnRuns(np.cumsum(lengths) - lengths + gaps, np.cumsum(lengths))
        spellings.append(spell_columns(np.concatenate(words), columns, SHIPPED))
    text, confidence, unread = spell_words(WordLinks.apart(len(images)), spellings)
    return Transcript(text, confidence, "recognizer", tuple(message.format("") for message in unread))


def _as_strip(image: WordPicture, gap: int) -> Pixels:
    """(columns, rows) at the strip's size, ink white, after that many blank columns."""
    scale = X_HEIGHT / image.x_height
    span = (
        2 * int(0.35 / scale) + 1
    )  # pixels that are averaged, so that sampling loses no hairline; odd, to stay centred
    ink = cv2.blur(255 - image.pixels, (span, span), borderType=cv2.BORDER_CONSTANT)
    centre = (scale - 1) / 2  # where the middle of the first pixel goes
    placing = np.array([[0, scale, BASELINE - image.baseline * scale + centre], [scale, 0, gap + centre]])
    return cv2.warpAffine(ink, placing, (ROWS, gap + max(round(ink.shape[1] * scale), 1)))
