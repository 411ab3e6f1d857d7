"""Phrases from scanned books, labelled by aligning what an earlier network reads with the proofread text."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from docsum_gui.pages.files import keep_open
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.pages.source import Source
from docsum_gui.recognize.alphabet import FRACTIONS
from docsum_gui.recognize.networks import Networks
from docsum_gui.recognize.page import spell_columns
from docsum_gui.vision.page import WordStrip, segment_page
from workshop.fit_recognizer.phrases import TRAILING_COLUMNS, Phrase, cut_phrases

HELD_OUT_BOOK = "thomas-reid"
SPARED_EVERY, SPARED_PAGE = 8, 5  # these pages of each book are kept for fitting confidence
LEAST_LIKENESS = 80  # percent, of a line as read to its place in the proofread text
SHORTEST_LINE = 12  # characters; a shorter one matches by chance
FRACTION = re.compile(r"(?:(?<=\d)-|(?<![\d/]))(\d/\d)(?![\d/])")  # as proofreaders write 2½: 2-1/2


def proofread_pages(book: Path) -> list[str]:
    """Each page's text on one line, with dashes and fractions as they are printed."""
    text = book.with_suffix(".pages.txt").read_text("utf-8").translate(str.maketrans("“”‘’", "\"\"''"))
    fractions = {unicodedata.normalize("NFKC", each).replace("⁄", "/"): each for each in FRACTIONS}
    text = FRACTION.sub(lambda found: fractions.get(found[1], found[0]), text)
    return [" ".join(re.sub("--+", "—", page).split()) for page in text.split("\f")]


def rasters(book: Path) -> Iterator[Raster]:
    file = Source((book,))
    pages = keep_open(file, file.version())
    return map(pages.raster, range(len(pages.sizes)))


def book_phrases(book: Path, networks: Networks) -> Iterator[Phrase]:
    for raster, truth in zip(rasters(book), proofread_pages(book), strict=False):
        if raster.page % SPARED_EVERY != SPARED_PAGE:
            for strip in filter(None, segment_page(raster)[1]):
                yield from _page_phrases(strip, truth, networks)


def _page_phrases(strip: WordStrip, truth: str, networks: Networks) -> Iterator[Phrase]:
    pixels: Pixels = strip.strip.pixels
    spelled = list(spell_columns(pixels, strip.words, networks).text)
    line = strip.strip.line[strip.words.start]
    for own in np.split(np.arange(len(line)), np.flatnonzero(np.diff(line)) + 1):
        if rows := [row for row in own.tolist() if spelled[row]]:
            edges = [*(strip.words.start[rows] - 2).tolist(), int(strip.words.stop[own[-1]]) + TRAILING_COLUMNS]
            yield from cut_phrases(pixels, edges, true_words([spelled[row] for row in rows], truth))


def true_words(read: list[str], truth: str) -> list[str | None]:
    """What the proofread text has for each word of a line, or None where the two cannot be matched."""
    line, truth = f" {' '.join(read)} ", f" {truth} "
    found = fuzz.partial_ratio_alignment(_small(line), _small(truth), score_cutoff=LEAST_LIKENESS)
    if found is None or not SHORTEST_LINE <= len(line) <= len(truth):
        return [None] * len(read)
    near = truth[max(found.dest_start - 2, 0) : found.dest_end + 2]
    places = {
        block.a + step: block.b + step
        for block in Levenshtein.opcodes(_small(line), _small(near)).as_matching_blocks()
        for step in range(block.size)
    }
    spaces = np.cumsum([0, *(len(word) + 1 for word in read)]).tolist()
    words: list[str | None] = []
    for word, before, after in zip(read, spaces, spaces[1:], strict=False):
        true = near[places[before] + 1 : places[after]] if before in places and after in places else ""
        if 2 * sum(map(str.isupper, word[1:])) > len(word):  # small capitals, which they write as small letters
            true = true.upper()
        # Proofreaders make a broken word whole, so at a line's ends only a word that was read rightly is trusted.
        if before == 0 or after == spaces[-1]:
            true = word if word.removesuffix("-") in near and (true == word or word.endswith("-") or not before) else ""
        if re.search(r"\S\[|\^|_", true):  # their notation for what is raised or lowered
            true = ""
        words.append(true if true and Levenshtein.distance(word.lower(), true.lower()) <= 1 + len(true) // 3 else None)
    return words


def _small(text: str) -> str:
    """In small letters, and no longer than it was."""
    return text.replace("İ", "I").lower()
