"""Spelling the words of one leaf from its strip, before anything is known of the rest of the document."""

from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from docsum_gui.core.packed import PackedWords
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import SPACE, UNKNOWN
from docsum_gui.recognize.consistency import consistent
from docsum_gui.recognize.decoding import Candidates, Decoded, keep_to_one_script
from docsum_gui.recognize.lexicon import are_common
from docsum_gui.recognize.networks import SHIPPED, STRIDE, Networks
from docsum_gui.recognize.repeats import originals
from docsum_gui.vision.groups import least_of_each, median, spread
from docsum_gui.vision.page import WordStrip
from docsum_gui.vision.words.spaces import ColumnRuns

MARGIN = 8  # columns of the strip that are read on either side of a word
LINE_BREAK = 50  # columns; what follows so much white is kept further off, since it may be any line of the leaf
CLEAR = 0.9  # a word that the quick stage spells less surely goes to the careful one
LIKELY = 0.6  # the sureness from which a word may be spared that
SETTLED = 0.97  # a word that the careful stage spells less surely keeps its other spellings
HOPELESS = 0.01  # the sureness below which the right spelling is too seldom among them to be sought
CONTEXT = 4  # frames on either side of a word that the careful stage sees
NO_SPACE = 0.15  # words are one if a space between them is less likely than this
WIDEST_SPECK = 20  # columns; wider ink that spells nothing may be a word
WIDEST_QUOTE = 14  # columns
LARGE = 1.15  # times the leaf's usual x-height; such words may be a title
NUMBER = 36  # columns; a narrower word may be a page number
CAREFUL_FRAMES = 180  # on a leaf, which the careful stage may read for structure: about eight words
LEGIBLE = 0.5  # the sureness below which structure is told nothing of a word


@dataclass(frozen=True)
class LeafSpelling:
    """Row for row with a leaf's words. Where vision split one word, its first letters' row holds it all."""

    text: PackedWords
    sureness: Floats  # the network's own; not calibrated
    candidates: dict[int, Candidates]  # of the rows in doubt

    @classmethod
    def none(cls) -> Self:
        return cls(PackedWords([]), np.empty(0, np.float32), {})


def spell_leaf(strip: WordStrip, networks: Networks = SHIPPED) -> LeafSpelling:
    """Read one print of each class, and the others only if that one is not a clear word of letters alone."""
    original = originals(strip)
    text, sureness = np.full(len(original), "", object), np.zeros(len(original), np.float32)
    candidates: dict[int, Candidates] = {}

    def read(rows: Ints) -> None:
        spelling = spell_columns(strip.strip.pixels, strip.words, networks, rows)
        text[rows], sureness[rows] = list(spelling.text), spelling.sureness
        candidates.update((int(rows[place]), found) for place, found in spelling.candidates.items())

    repeats = original != np.arange(len(original))
    read(np.flatnonzero(~repeats))
    text, sureness = text[original], sureness[original]
    shared = (sureness > CLEAR) & [len(word) > 1 and word.isalpha() for word in text]
    read(np.flatnonzero(repeats & ~shared))
    return LeafSpelling(PackedWords(text.tolist()), sureness, dict(sorted(candidates.items())))


def spell_rows(strip: WordStrip, rows: Ints) -> list[str]:
    """Just those rows of a leaf's words, which are in rising order; "" for what cannot be read."""
    size = strip.strip.x_height[strip.strip.line[strip.words.start]]
    large = size[rows] > LARGE * median(size)
    order = np.lexsort((rows, strip.words.width[rows] > NUMBER, -size[rows] * large))
    spelling = spell_columns(strip.strip.pixels, strip.words, SHIPPED, rows, search=False, order=order)
    pairs = zip(spelling.text, spelling.sureness.tolist(), strict=True)
    return [
        "" if UNKNOWN in text or sureness < LEGIBLE ** len(text) else text if sureness > LIKELY else consistent(text)
        for text, sureness in pairs
    ]


def spell_columns(
    pixels: Pixels,
    words: ColumnRuns,
    networks: Networks,
    rows: Ints | None = None,
    search: bool = True,
    order: Ints | None = None,
) -> LeafSpelling:
    """Spell the words that lie in those columns of a strip, or just those rows of them.

    `search` finds the other spellings of those in doubt. Given an `order` of importance, only the first few in doubt
    go to the careful stage.
    """
    rows = np.arange(len(words)) if rows is None else rows
    if not len(rows):
        return LeafSpelling.none()
    words, seen_columns = words.take(rows), _with_margins(words, len(pixels)).take(rows)
    frames, gaps = _pack(pixels, words, seen_columns)
    odds = networks.read("quick", frames)
    edges, spaces = _cut(odds, gaps)
    close = np.append(False, (words.start[1:] - words.stop[:-1] < 2 * MARGIN) & (np.diff(rows) == 1))
    doubtful = _in_doubt(Decoded(odds, edges), search)
    unspaced = close & (spaces < 0.5)
    doubtful |= unspaced | np.roll(unspaced, -1)
    if order is not None:
        doubtful[order] &= np.cumsum((np.diff(edges) * doubtful)[order]) <= CAREFUL_FRAMES
    if doubtful.any():
        wanted = np.repeat(doubtful, np.diff(edges))
        seen = np.convolve(wanted, np.ones(2 * CONTEXT + 1))[CONTEXT:-CONTEXT] > 0
        odds[wanted] = networks.read("careful", frames[seen])[wanted[seen]]
        edges, spaces = _cut(odds, gaps)
    keep_to_one_script(odds, edges)
    return _decode(odds, edges, close & (spaces < NO_SPACE), doubtful & search, words.width)


def _in_doubt(quick: Decoded, whole_page: bool) -> Bools:
    """The words that the careful stage must read. A likely one is spared if it is common, or is clear elsewhere."""
    sureness = quick.sureness()
    doubtful = sureness < CLEAR
    if whole_page and len(likely := np.flatnonzero(doubtful & (sureness > LIKELY))):
        spellings = quick.spellings()
        clear = {word for word in compress(spellings, (~doubtful).tolist()) if len(word) > 1 and word.isalpha()}
        doubtful[likely] = ~(are_common(spellings, likely) | [spellings[row] in clear for row in likely.tolist()])
    return doubtful


def _with_margins(words: ColumnRuns, length: int) -> ColumnRuns:
    """Each word with the white on either side, up to halfway to its neighbour."""
    middles = (words.stop[:-1] + words.start[1:]) // 2
    start = np.maximum(words.start - MARGIN, np.append(0, middles))
    after = np.where(np.append(words.start[1:], 0) - words.stop > LINE_BREAK, 2 * MARGIN, MARGIN)
    return ColumnRuns(start, np.minimum(words.stop + after, np.append(middles, length)))


def _pack(pixels: Pixels, words: ColumnRuns, seen: ColumnRuns) -> tuple[Pixels, ColumnRuns]:
    """The words' `seen` columns end to end as frames, and the frames in which the space before each may lie."""
    start, stop = seen.start, seen.stop
    word, step = spread(stop - start)
    packed = np.zeros((len(word) + 2 * MARGIN - len(word) % STRIDE, pixels.shape[1]), np.uint8)
    pixels.take(start[word] + step, axis=0, out=packed[: len(word)], mode="clip")
    shift = np.cumsum(stop - start) - stop
    ends, beginnings = (words.stop + shift)[:-1], (words.start + shift)[1:]
    gaps = ColumnRuns((ends - 2) // STRIDE, (beginnings + 2) // STRIDE + 1)  # a space may fall a little outside its gap
    return packed.reshape(-1, STRIDE * pixels.shape[1]), gaps


def _cut(odds: Floats, gaps: ColumnRuns) -> tuple[Ints, Floats]:
    """The edges between words, at the likeliest space of each gap, and the chance of a space before each word."""
    gap, step = spread(gaps.width)
    frames = (gaps.start[gap] + step).clip(0, len(odds) - 1)
    chances = odds[frames, SPACE]
    # Where the network sees no space at all, the middle of the gap wins.
    cuts = frames[least_of_each(1e-3 * np.abs(2 * step + 1 - gaps.width[gap]) - chances, gap)] if len(gap) else gap
    order = np.arange(len(cuts) + 1)
    starts = np.maximum.accumulate(np.append(0, cuts) - order).clip(max=len(odds) - len(order)) + order  # a frame each
    return np.append(starts, len(odds)), np.append(1, np.bincount(gap, chances))


def _decode(odds: Floats, edges: Ints, joined: Bools, searched: Bools, width: Ints) -> LeafSpelling:
    rows = np.flatnonzero(~joined)
    decoded = Decoded(odds, np.append(edges[rows], len(odds)))
    spellings = decoded.spellings()
    # An opening quote that vision set apart leaves the text to its word's row, which has the box and the class.
    first_letters = np.array([spelling[:1].isalnum() for spelling in spellings])
    rows += np.append(joined[1:], False)[rows] & (width[rows] <= WIDEST_QUOTE) & ~first_letters
    text, sureness = [""] * len(joined), np.ones(len(joined), np.float32)
    sureness[rows] = decoded.sureness()
    for row, spelling in zip(rows.tolist(), spellings, strict=True):
        text[row] = spelling
    candidates = {}
    unsettled = np.flatnonzero(((sureness < SETTLED) & (sureness > HOPELESS) & searched)[rows])
    for row, found in zip(rows[unsettled].tolist(), decoded.candidates(unsettled), strict=True):
        text[row], sureness[row] = found[0]
        if len(found) > 1:
            candidates[row] = found
    lost = rows[(width[rows] > WIDEST_SPECK) & [not text[row] for row in rows.tolist()]]
    sureness[lost] = 0  # so that a quotation shows a gap there
    return LeafSpelling(PackedWords(text), sureness, candidates)
