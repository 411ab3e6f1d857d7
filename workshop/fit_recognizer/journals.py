"""Phrases from born-digital articles, printed and scanned in simulation and cut into strips as any scan is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

import cv2
import numpy as np
import pymupdf

from docsum_gui.core.layout import PageSize
from docsum_gui.core.words import Floats
from docsum_gui.pages.raster import Raster
from docsum_gui.recognize.alphabet import FOREIGN, LOWERED, RAISED, UNKNOWN, encode
from docsum_gui.vision.geometry.leaves import CutLeaf, cut_leaves
from docsum_gui.vision.lines.strip import Strip, rows
from docsum_gui.vision.words.spaces import GAP_ROWS
from workshop.fit_recognizer.phrases import TRAILING_COLUMNS, Phrase, cut_phrases
from workshop.typeset.scanner import expose, random_scanner, sense

SHIFTED = 0.1  # of a line's size; smaller type that stands so far off its baseline is raised or lowered
MISCODED = re.compile(r"[\d¼½ðþÞ]")


def journal_phrases(pages: Iterable[pymupdf.Page], seed: int) -> Iterator[Phrase]:
    """Each page goes through a scanner of its own."""
    for page in pages:
        raster, placement = scanned(page, seed)
        cut = cut_leaves(raster)[0]
        if cut.strip is not None and not cut.leaf.quarter_turns:
            yield from _labelled(cut.strip, _places(cut, cut.strip, placement), page)


def scanned(page: pymupdf.Page, seed: int) -> tuple[Raster, Floats]:
    """A scan of the page, and the (2, 3) map from the page to it."""
    rng = np.random.default_rng([seed, page.number])
    scanner = replace(random_scanner(100 * seed + page.number), skew=0.5)
    size = PageSize(page.rect.width, page.rect.height)
    placement = np.asarray(cv2.getRotationMatrix2D((size.width / 2, size.height / 2), rng.uniform(-1.5, 1.5), 1), float)
    pixels = sense(expose(page, placement, scanner), scanner, rng)
    return Raster(page.number, size, pixels, scanner.threshold is not None), placement


def _places(cut: CutLeaf, strip: Strip, placement: Floats) -> Floats:
    """Where on the printed page the middle of each column lies."""
    middle = strip.lines.baseline(strip.line, strip.x) - strip.x_height[strip.line] / 2
    on_scan = cut.leaf.to_page(np.column_stack([strip.x, middle]) * cut.scale)
    return (on_scan - placement[:, 2]) @ np.linalg.inv(placement[:, :2]).T


def _printed_words(page: pymupdf.Page) -> Iterator[tuple[str, float, float, float, float]]:
    """Each word's text, left, right, the height of its middle, and its size."""
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in (line for line in block["lines"] if line["dir"][0] > 0.99):
            usual = max(line["spans"], key=lambda span: len(span["chars"]) * span["size"])
            characters = [character for span in line["spans"] for character in _as_placed(span, usual)]
            for blank, run in groupby(characters, lambda character: character["c"].isspace()):
                if not blank:
                    word = list(run)
                    text, middle = "".join(each["c"] for each in word), usual["origin"][1] - 0.25 * usual["size"]
                    yield (
                        text.replace("\u00ad-", "-").replace("-\u00ad", "-"),
                        word[0]["bbox"][0],
                        word[-1]["bbox"][2],
                        middle,
                        usual["size"],
                    )


def _as_placed(span: dict[str, Any], usual: dict[str, Any]) -> list[dict[str, Any]]:
    """A span's characters, in their raised or lowered forms if it is set so and all of them have one."""
    rise = (usual["origin"][1] - span["origin"][1]) / usual["size"] * (span["size"] < 0.9 * usual["size"])
    forms = RAISED | dict.fromkeys("–−", "⁻") if rise > SHIFTED else LOWERED if rise < -SHIFTED / 2 else {}
    # Many a font of signs stores its minus as "2" and its equals sign as "¼".
    if (
        not forms
        and span["font"] != usual["font"]
        and MISCODED.fullmatch("".join(c["c"] for c in span["chars"]).strip())
    ):
        return [each if each["c"].isspace() else each | {"c": UNKNOWN} for each in span["chars"]]
    has_forms = all(each["c"] in forms or not each["c"].isalpha() for each in span["chars"])
    return [each | {"c": forms.get(each["c"], each["c"])} if has_forms else each for each in span["chars"]]


def _labelled(strip: Strip, places: Floats, page: pymupdf.Page) -> Iterator[Phrase]:
    if not (printed := list(_printed_words(page))):
        return
    left, right, middle, size = np.array([word[1:] for word in printed]).T
    inked = (strip.bits & rows(*GAP_ROWS)) != 0
    for columns in np.split(np.arange(len(strip.line)), np.flatnonzero(np.diff(strip.line)) + 1):
        x, y = places[columns].T
        own = np.flatnonzero((np.abs(np.interp(left, x, y) - middle) < 0.2 * size) & (left > x[4]) & (right < x[-5]))
        if not len(own):
            continue
        own = own[np.argsort(left[own])]
        starts, stops = (columns[0] + np.searchsorted(x, side[own]) for side in (left, right))
        edges = [*(starts - 2).tolist(), min(int(stops[-1]) + TRAILING_COLUMNS, int(columns[-1]))]
        # A word is unknown if it has no ink, if it touches the next, or if ink that is no word's follows it.
        words = [
            printed[word][0] if inked[start:stop].any() and stop <= end and inked[stop + 2 : end].sum() < 4 else None
            for word, start, stop, end in zip(own, starts, stops, edges[1:], strict=True)
        ]
        yield from cut_phrases(strip.pixels, edges, [None if FOREIGN in encode(word or "") else word for word in words])
