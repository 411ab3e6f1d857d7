"""Replaces the words that a page hides with gaps, so that nothing later can reveal them."""

import re
import unicodedata
from dataclasses import replace
from functools import cached_property, partial

import cv2
import numpy as np
import pymupdf

from docsum_gui.core.layout import Box, Leaf, PageSize
from docsum_gui.core.words import GAP, Bools, Floats, Ints
from docsum_gui.pages.hidden.bars import may_be_bars, with_bars
from docsum_gui.pages.hidden.doubts import Drawings
from docsum_gui.pages.hidden.glyphs import are_seen, glyphs_near
from docsum_gui.pages.hidden.ink import LeafInk
from docsum_gui.pages.hidden.ocr import fitted, on_blank_paper, under_bars
from docsum_gui.pages.pdf.contents import PageContents
from docsum_gui.pages.pdf.drawing import draw_grey, shown_drawing
from docsum_gui.pages.pdf.rendering import page_raster
from docsum_gui.pages.raster import Raster
from docsum_gui.pages.text.extraction import LayerWords, on_leaf, on_page
from docsum_gui.pages.text.letters import SAME_BASELINE
from docsum_gui.pages.text.strikes import with_strikes

BLOCKS = re.compile(r"[█▇▉▊▓■▮⬛]{2,}|█")  # bars that are typed
LAST_MARK = re.compile(r"[.,;:?!]+[\"'”’)\]]*$")
WHITE = 0xFFFFFF
SMALLEST_PRINT = 3  # points; smaller type is a code for programs to read
MOST_PATHS = 5000  # on a page that is searched for strikes; more are a map or a plot
MARK_WIDTH = 0.25  # ems
PATCH_HEIGHTS = (0.7, 2.2)  # ems; a light rectangle this tall, painted last, is a redaction that was applied
NARROWEST_LETTER = 0.2  # ems
STRAY_WORDS = 3  # in a line; more are running text
OVERWRITTEN = 0.2  # of a hidden line's width; with more visible text on it, it is no gap in that text


class VisibleWords:
    """The words along one leaf as a viewer shows them. The page is rendered only if something on it may hide any."""

    def __init__(self, page: pymupdf.Page, drawings: Drawings, leaf: Leaf, words: LayerWords) -> None:
        """Of the `words`, those that are not drawn at all must be marked as covered already."""
        self._page, self._leaf, self._drawings = page, leaf, drawings
        self._em = float(np.median(words.em)) if len(words) else 1
        self.hidden: Floats = np.empty((0, 4))  # the x-bands, on the page, of the words that it does not show
        self.conceals = False  # and some of those tell what the page does not
        self.barred = False  # and something opaque lies on some of them
        self.from_ocr = False  # most words are unpainted, or lie under a scan
        self.off_ink = 0.0  # the share of an OCR layer's words that lie on blank paper
        self.words, self.opens_line = self._read(words) if len(words) else words.in_lines()

    def _read(self, words: LayerWords) -> tuple[LayerWords, Bools]:
        """The visible words and the gaps among them, in lines, and whether each opens a line."""
        boxes, undrawn = on_page(self._leaf, words.boxes()), words.covered
        of_ocr = are_of_ocr(words, self._leaf, self._drawings) & ~undrawn
        self.from_ocr = bool(of_ocr.mean() > 0.5)
        doubted = (self._drawings.doubts(boxes) | _overlapping(words)) & ~of_ocr & ~undrawn
        hidden, (marked, blank, barred) = undrawn.copy(), np.zeros((3, len(words)), bool)
        if doubted.any():
            hidden[doubted], marked[doubted] = self._unseen(words.take(doubted))
            barred = hidden & doubted & self._drawings.covers(boxes) & (words.em > SMALLEST_PRINT)
            barred &= [span["color"] != WHITE for span in words.span]  # a publisher's own codes
            if self._drawings.paths < MOST_PATHS:
                words = with_strikes(words.with_covered(hidden), self._page, self._leaf)
        if of_ocr.any():
            words, blank[of_ocr], barred[of_ocr], marked[of_ocr] = self._checked_against_ink(words, of_ocr)
            hidden[of_ocr] = (blank | barred)[of_ocr]
        if hidden.any():
            self.hidden = boxes[hidden]
            words = self._with_gaps(words.with_covered(hidden), barred, blank, marked)
        typed = np.array([bool(BLOCKS.search(text)) for text in words.text], bool)
        words, opens_line = words.with_covered(typed).in_lines()
        gapped = self._with_bars(words, opens_line, bool(of_ocr.any())) if len(words) else words
        return _collapsed(*gapped.in_lines(), self._leaf) if gapped.covered.any() else (words, opens_line)

    @cached_property
    def _shown(self) -> pymupdf.DisplayList:
        return shown_drawing(self._page)

    @cached_property
    def _scan(self) -> LeafInk:
        raster = page_raster(self._page, PageContents(self._page), LeafInk.zoom_for(self._leaf, self._em))
        if raster.hidden:
            self.conceals = self.barred = True
        return LeafInk.of(raster, self._leaf, self._em)

    def _unseen(self, words: LayerWords) -> tuple[Bools, Bools]:
        """Whether any letter of each word is hidden, and whether its last glyph shows all the same."""
        glyphs = glyphs_near(self._drawings.runs, on_page(self._leaf, words.boxes()))
        x, y = self._leaf.from_page(glyphs.places).T
        own = [
            np.flatnonzero((x >= x0) & (x <= x1) & (np.abs(y - baseline) < SAME_BASELINE * em))
            for x0, x1, baseline, em in zip(words.x0, words.x1, words.baseline, words.em, strict=True)
        ]
        hidden, marked = np.zeros((2, len(words)), bool)
        if not (wanted := np.isin(np.arange(len(x)), np.concatenate(own))).any():
            return hidden, marked
        seen = np.ones(len(x), bool)
        seen[wanted] = are_seen(glyphs.take(wanted), self._shown, float(np.quantile(words.em, 0.1)))
        for row, (text, near) in enumerate(zip(words.text, own, strict=True)):
            if len(near):
                found = _spelling(text, near, glyphs.letters, seen)
                hidden[row] = _lacks_letters([glyphs.letters[n] for n in found], seen[found])
                marked[row] = hidden[row] and seen[found[-1]] and glyphs.letters[found[-1]] == text[-1]
        return hidden, marked

    def _checked_against_ink(self, words: LayerWords, of_ocr: Bools) -> tuple[LayerWords, Bools, Bools, Bools]:
        """Fit OCR's words to the scan. Also gives which are on blank paper, barred, or barred but for a last mark."""
        rows, ink = np.flatnonzero(of_ocr), self._scan
        numbered, opens_line = replace(words.take(rows), block=rows).in_lines()
        x0, x1, placed = words.x0.copy(), words.x1.copy(), fitted(numbered, opens_line, ink)
        x0[placed.block], x1[placed.block] = placed.x0, placed.x1
        claimed, words = words.take(rows), replace(words, x0=x0, x1=x1)
        own = words.take(rows)
        # A word that a neighbour's box overlaps may be fitted to a sliver of the space before it.
        sliver = own.x1 - own.x0 < NARROWEST_LETTER * own.em * [len(text) for text in own.text]
        blank = on_blank_paper(own, ink) & (on_blank_paper(claimed, ink) | ~sliver)
        barred = under_bars(own, ink)
        self.off_ink = float(blank.mean())
        ends = replace(own, x0=own.x1 - MARK_WIDTH / 2 * own.em).boxes(0.2, 0.05)
        return words, blank, barred, barred & (ink.shares(ink.bars, ends) == 0) if barred.any() else barred

    def _with_gaps(self, words: LayerWords, barred: Bools, blank: Bools, marked: Bools) -> LayerWords:
        """Keep the runs of hidden words that leave a gap in what the page shows, and drop the others."""
        line = np.cumsum(np.append(True, ~words.level | (np.diff(words.x0) < 0) | (np.diff(words.block) != 0)))
        shown = np.flatnonzero(~words.covered)
        x0, x1, places = words.x0.copy(), words.x1.copy(), np.arange(len(words), dtype=float)
        kept, typed, marks = ~words.covered, np.zeros(len(words), bool), []
        hidden = np.flatnonzero(words.covered)
        for run in np.split(hidden, np.flatnonzero((np.diff(hidden) > 1) | (np.diff(line[hidden]) != 0)) + 1):
            first, last = run[0], run[-1]
            em, left, right = words.em[first], x0[first], words.x1[run].max()
            shared = np.minimum(words.x1[shown], right) - np.maximum(words.x0[shown], left)
            rise = np.abs(words.baseline[shown] - words.baseline[first]) / np.maximum(words.em[shown], em)
            upon = (shared > np.minimum(em, (words.x1 - words.x0)[shown] / 2)) & (rise < 0.75)
            upon &= line[shown] != line[first]
            in_line = line[first] in line[shown]
            # A shadow repeats its text, and a running head that is painted out repeats the title.
            others = words.text[shown[upon] if in_line or len(run) <= STRAY_WORDS else shown]
            secret = set(map(str.casefold, words.text[run])) - set(map(str.casefold, others))
            # OCR misplaces the slanted labels of drawings, so a few words alone on blank paper tell of no secret.
            stray = blank[run].all() and max(len(run), np.sum(line[shown] == line[first])) <= STRAY_WORDS
            if not stray and any(sum(map(str.isalnum, text)) > 1 for text in secret):
                self.conceals = True
                self.barred |= bool(barred[run].any() or (in_line and upon.any()))
            in_paragraph = words.block[first] in words.block[shown] and not upon.any()
            if em <= SMALLEST_PRINT or not (in_line or in_paragraph or (secret and barred[run].any())):
                continue  # the page looks whole without them
            if in_line and upon.any():  # the words that were written over these take their place
                over = shown[upon]
                places[over] = first
                typed[over] = [len(text) > 2 and len(set(text)) == 1 for text in words.text[over]]  # a bar of symbols
                before, after = words.x0[over].min() - left, right - words.x1[over].max()
                left, right = (left, left + before) if before > after else (right - after, right)
                kept[first] = right - left > em
            else:
                kept[first] = shared[upon].sum() < OVERWRITTEN * (right - left)
            x0[first], x1[first] = left, right
            if kept[first] and marked[last] and LAST_MARK.search(words.text[last]):
                x1[first] -= MARK_WIDTH * em
                marks.append(last)
        own = words.take(np.array(marks, int))
        texts = np.array([match[0] for match in map(LAST_MARK.search, own.text) if match], object)
        own = replace(own, text=texts, x0=own.x1 - MARK_WIDTH * own.em, covered=np.zeros(len(own), bool))
        gapped = replace(words, x0=x0, x1=x1).with_covered(typed).take(kept)
        joined = gapped.inserted(np.full(len(own), len(gapped)), own)
        return joined.take(np.argsort(np.append(places[kept], marks), kind="stable"))

    def _with_bars(self, words: LayerWords, opens_line: Bools, scanned: bool) -> LayerWords:
        """Add the gaps of redactions that were applied, of which only a bar or a patch is left."""
        dark, patches = (
            may_be_bars(on_leaf(self._leaf, np.array(boxes, float)), words, opens_line, self._em)
            for boxes in (self._drawings.dark, self._drawings.patches)
        )
        heights = (patches[:, 3] - patches[:, 1]) / self._em
        patches = patches[(heights > PATCH_HEIGHTS[0]) & (heights < PATCH_HEIGHTS[1])]
        if not (scanned or len(dark) or len(patches)):
            return words
        ink = self._scan if scanned else self._rendered(np.vstack([dark, patches]))
        bars = ink.bars if scanned else cv2.min(ink.bars, ink.mask(dark))
        return with_bars(words, opens_line, cv2.max(bars, ink.mask(patches)), ink, ruled=not scanned)

    def _rendered(self, boxes: Floats) -> LeafInk:
        """The page as shown, at least around those boxes of the leaf."""
        corners = on_page(self._leaf, boxes).reshape(-1, 2)
        size, zoom = PageSize(*self._page.rect[2:]), LeafInk.zoom_for(self._leaf, self._em)
        shape = max(round(size.height * zoom), 1), max(round(size.width * zoom), 1)
        pixels = draw_grey([self._shown], shape, 255, Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()))
        return LeafInk.of(Raster(self._page.number, size, pixels, False), self._leaf, self._em)


def are_of_ocr(words: LayerWords, leaf: Leaf, drawings: Drawings) -> Bools:
    """Whether each word is unpainted or lies under a scan, as OCR lays its text."""
    return ~words.painted | drawings.buries(on_page(leaf, words.boxes()))


def _spelling(text: str, found: Ints, letters: list[str], seen: Bools) -> Ints:
    """Of the glyphs in a word's place, those that spell it, since the others may be of a word over or under it."""
    runs = np.split(found, np.flatnonzero(np.diff(found) > 1) + 1)
    if len(runs) == 1:
        return found
    plain = partial(unicodedata.normalize, "NFKC")
    spelling = [run for run in runs if plain("".join(letters[n] for n in run)) == plain(text)]
    return max(spelling, key=lambda run: seen[run].mean(), default=found)


def _lacks_letters(letters: list[str], seen: Bools) -> bool:
    """Whether a word has lost a letter or a digit. A strike may hide a hyphen, and the word is legible still."""
    telling = [letter.isalnum() or letter == "\ufffd" for letter in letters]
    return not (seen[telling].all() if any(telling) else seen.any())


def _overlapping(words: LayerWords) -> Bools:
    """Whether another word lies on each, by an em or by most of its width: it may be a bar that is typed."""
    boxes, found = words.boxes(), np.zeros(len(words), bool)
    order = np.argsort(words.baseline, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(words.baseline[order]) > words.em[order[1:]] / 2) + 1):
        rows = rows[np.argsort(boxes[rows, 0])]
        reach = np.maximum.accumulate(boxes[rows, 2])[:-1] - boxes[rows[1:], 0]
        if (reach > words.em[rows[1:]] / 2).any():
            own = boxes[rows]
            shared = np.minimum(own[:, None, 2:], own[:, 2:]) - np.maximum(own[:, None, :2], own[:, :2])
            found[rows] = ((shared[..., 0] > words.em[rows] / 2) & (shared[..., 1] > 0)).sum(axis=1) > (
                (own[:, 2] - own[:, 0]) > words.em[rows] / 2
            )
    return found


def _collapsed(words: LayerWords, opens_line: Bools, leaf: Leaf) -> tuple[LayerWords, Bools]:
    """Each run of covered words in a line as one gap, within the leaf. Their number and spelling are gone."""
    firsts = np.flatnonzero(opens_line | ~words.covered | ~np.roll(words.covered, 1))
    kept = words.take(firsts)
    x1, gap, opens = np.maximum.reduceat(words.x1, firsts), kept.covered, opens_line[firsts]
    single, alone = np.ones(len(kept), bool), opens & np.append(opens[1:], True)
    for row in np.flatnonzero(gap & alone)[::-1]:  # one place may be hidden twice over
        shared = np.minimum(x1, x1[row]) - np.maximum(kept.x0, kept.x0[row])
        level = np.abs(kept.baseline - kept.baseline[row]) < SAME_BASELINE * kept.em[row]
        single[row] = (gap & single & level & (shared > (x1[row] - kept.x0[row]) / 2)).sum() < 2
    return replace(
        kept,
        text=np.where(gap, GAP, kept.text),
        x0=np.where(gap, kept.x0.clip(0, leaf.width - MARK_WIDTH * kept.em), kept.x0),
        x1=np.where(gap, x1.clip(MARK_WIDTH * kept.em, leaf.width), x1),
        baseline=np.where(gap, kept.baseline.clip(kept.em, leaf.height), kept.baseline),
    ).take(single), opens[single]
