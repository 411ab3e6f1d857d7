"""Phrases from real lines with their transcriptions, which are laid out on pages and cut into strips as any scan is."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from docsum_gui.core.layout import PageSize
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.vision.page import segment_page
from workshop.fit_recognizer.phrases import TRAILING_COLUMNS, Phrase, cut_phrases

LINES_TO_A_PAGE = 30
PITCH, MARGIN, PAGE_WIDTH = 100, 100, 2500  # pixels; the pictures of lines are 50 high
WHOLE = 0.93  # share of a picture's inked width that vision must find as one line
NARROW_MARKS = "iljtfrſI.,;:!'’()-"  # half as wide as other characters, unless they are typed
J_FOR_I = re.compile("J(?=[cdhlmnſt])")  # Fraktur has one capital for both, which some transcribe as J
GAP_WORTH = 3  # what a gap that is e times wider makes up for, in the squared misfit of words


def transcribed_phrases(archive: Path) -> Iterator[Phrase]:
    """From a ZIP file of NAME.png and NAME.gt.txt."""
    with zipfile.ZipFile(archive) as files:
        names = sorted(name.removesuffix(".png") for name in files.namelist() if name.endswith(".png"))
        for first in range(0, len(names), LINES_TO_A_PAGE):
            some = names[first : first + LINES_TO_A_PAGE]
            pictures = [cv2.imdecode(np.frombuffer(files.read(f"{name}.png"), np.uint8), 0) for name in some]
            texts = [J_FOR_I.sub("I", files.read(f"{name}.gt.txt").decode()).split() for name in some]
            yield from _page_phrases(pictures, texts)


def _page_phrases(pictures: Sequence[Pixels], texts: Sequence[list[str]]) -> Iterator[Phrase]:
    page = np.full((PITCH * LINES_TO_A_PAGE + 2 * MARGIN, PAGE_WIDTH), 255, np.uint8)
    for number, picture in enumerate(pictures):
        spot = page[MARGIN + PITCH * number :, MARGIN:-MARGIN][: len(picture), : picture.shape[1]]
        spot[:] = picture[:, : spot.shape[1]]
    content, strips = segment_page(Raster(0, PageSize(*page.shape[::-1]), page, True), 0)
    if (text := content[0].text) is None or (strip := strips[0]) is None:
        return
    for line in np.unique(text.words.line):
        rows = np.flatnonzero(text.words.line == line)
        box = content[0].leaf.bounds(text.words.box[rows])
        number = round((np.median(box[:, 1::2]) - MARGIN - len(pictures[0]) / 2) / PITCH)
        if 0 <= number < len(pictures) and texts[number]:
            inked = cv2.boundingRect(255 - pictures[number])[2]
            if np.ptp(box[:, ::2]) >= WHOLE * inked:
                start, stop = strip.words.start[rows[0]] - 2, strip.words.stop[rows[-1]]
                if edges := _word_edges(strip.strip.pixels[start:stop], texts[number]):
                    edges = [*(start + edge for edge in edges), stop + TRAILING_COLUMNS]
                    yield from cut_phrases(strip.strip.pixels, edges, texts[number])


def _word_edges(pixels: Pixels, words: list[str]) -> list[int]:
    """Where each word of a line begins: after wide gaps that leave each about as long as its letters. [] if none do."""
    white = np.concatenate([[False], pixels[2:, 6:21].max(axis=1) < 128, [False]])
    start, stop = np.flatnonzero(np.diff(white)).reshape(-1, 2).T + 2
    start, stop = (side[(stop - start > 1) & (start > 2) & (stop < len(pixels))] for side in (start, stop))
    if len(start) < len(words) - 1:
        return []
    lengths = np.array([len(word) - 0.3 * sum(map(word.count, NARROW_MARKS)) for word in words])
    lengths *= (len(pixels) - np.sort(stop - start)[::-1][: len(words) - 1].sum()) / lengths.sum()
    widths = np.append(start, len(pixels)) - np.append(2, stop)[:, None]  # from each beginning to each end
    worth = GAP_WORTH * np.log(np.append(stop - start, 1).clip(max=14))
    cost, choices = np.append(0, np.full(len(start), np.inf)), []
    for length in lengths:  # Viterbi's algorithm
        total = cost[:, None] + np.where(widths > 0, (widths - length) ** 2 / (4 * length + 30), np.inf) - worth
        choices.append(total.argmin(axis=0))
        cost = np.append(np.inf, total.min(axis=0)[:-1])
    edges, end = [], len(start)
    for choice in reversed(choices):
        edges.append(int(np.append(2, stop)[choice[end]]) - 2)
        end = choice[end] - 1
    return edges[::-1]
