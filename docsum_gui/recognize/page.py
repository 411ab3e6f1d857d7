"""Spells the words of one leaf from its strip, before anything is known of the rest of the document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import cv2
import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.packed import PackedWords
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import BLANK, FOREIGN, SPACE, UNKNOWN
from docsum_gui.recognize.consistency import consistent
from docsum_gui.recognize.context import likeliest_words
from docsum_gui.recognize.decoding import Candidates, Decoded, decode
from docsum_gui.recognize.lexicon import are_common, are_words
from docsum_gui.recognize.networks import SHIPPED, STRIDE, Name, Networks
from docsum_gui.recognize.scripts import SCRIPTS, has_other_letters, in_own_letters, keep_to_one_script, mixes_scripts
from docsum_gui.recognize.spacing import false_spaces
from docsum_gui.vision.groups import least_of_each, spread
from docsum_gui.vision.lines.strip import HUGE
from docsum_gui.vision.page import WordStrip
from docsum_gui.vision.words.spaces import ColumnRuns

MARGIN = 8  # columns of the strip that are read on either side of a word
LINE_BREAK = 50  # columns; what follows so much white is kept further off, since it may be any line of the leaf
CLEAR = 0.9  # a word that the quick network spells less surely goes to the careful one
LIKELY = 0.6  # the sureness from which a word may be spared that
CONTEXT = 4  # frames on either side of a word that are read again with it
UNSURE_NUMBER = 0.8  # the sureness below which a number is read a third time, since no word list helps with it
STRETCH = 1.18  # times as wide, for that reading: narrow figures then have frames enough
DIGIT = re.compile(r"[\d⁰-₉¹²³]")
FOREIGN_SHARE = 0.3  # of a word's frames; another script fills more, and a worn letter fewer
SHORTEST_FOREIGN = 8  # frames; a shorter word counts as so long
SURELY_FOREIGN = 0.93  # at one frame, as at a rare sign or a stroke through the word
MOSTLY_FOREIGN = 0.35  # share of the words, by length, from which none is taken to be in roman type
WORD_ODDS = 300  # in favour of a reading that is a word, between one in roman type and one in other letters
NO_WORDS = 0.35  # share of a reading, in Cyrillic or Greek that makes no words, from which it is suspect
STRAY_WORDS = 3  # so few short foreign words among those that structure asks for are formulas or crumbs of a figure
MOST_CANDIDATES = 6  # spellings of a word in doubt
NO_SPACE = 0.15  # words are one if a space between them is less likely than this
NO_SPACE_IN_CYRILLIC = 0.005  # its many words of one letter pass for the ends of others
WIDEST_SPECK = 20  # columns; wider ink that spells nothing may be a word
WIDEST_CRUMB = 60  # columns, or about five letters
WIDEST_QUOTE = 14  # columns
MURKY = 0.55  # the clarity below which a leaf is read again as if its ink had spread, which joins a printer's dots
DOT_BLUR, DOT_GAIN = 0.9, 1.8  # columns, and times the darkness
FEWEST_DOTTED = 30  # words on such a leaf
LEGIBLE = 0.5  # the sureness, to a letter, below which structure is told nothing of a word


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
    """Every word of a leaf."""
    spelling = spell_columns(strip.strip.pixels, strip.words, networks)
    if len(strip.words) > FEWEST_DOTTED and _clarity(spelling) < MURKY:
        softened = cv2.convertScaleAbs(cv2.GaussianBlur(strip.strip.pixels, (0, 0), DOT_BLUR), alpha=DOT_GAIN)
        second = spell_columns(softened, strip.words, networks)
        spelling = second if _clarity(second) > MURKY else spelling
    line = strip.strip.line[strip.words.start]
    size = strip.strip.x_height[line]
    if not len(initials := np.flatnonzero((np.bincount(line)[line] == 1) & (size > HUGE * np.median(size)))):
        return spelling
    text, candidates = list(spelling.text), dict(spelling.candidates)
    for row in initials.tolist():  # a letter alone shows no case, but a huge one is a drop cap
        if len(text[row]) == 1:
            text[row] = text[row].upper()
            if row in candidates:
                candidates[row] = tuple((word.upper(), chance) for word, chance in candidates[row])
    return LeafSpelling(PackedWords(text), spelling.sureness, candidates)


def _clarity(spelling: LeafSpelling) -> float:
    """The mean sureness of a leaf's letters, in which an unknown word has none."""
    letters, known = np.array([(len(word), UNKNOWN not in word) for word in spelling.text]).T
    return float(letters * known @ spelling.sureness / max(letters.sum(), 1))


def spell_rows(strip: WordStrip, rows: Ints, careful: Bools | bool = True) -> list[str]:
    """Just those rows of a leaf's words, which are in rising order; "" for what cannot be read.

    Those that are not marked `careful` are read by the quick network alone.
    """
    spelling = spell_columns(strip.strip.pixels, strip.words, SHIPPED, rows, careful)
    text, sureness = list(spelling.text), spelling.sureness.tolist()
    if unsure := {row: own for row, own in spelling.candidates.items() if sureness[row] < CLEAR and len(text[row]) > 1}:
        for row, likeliest in zip(unsure, likeliest_words(text, list(unsure.values())), strict=True):
            text[row] = likeliest
    return [
        "" if UNKNOWN in word or sure < LEGIBLE ** len(word) else word if sure > LIKELY else consistent(word)
        for word, sure in zip(text, sureness, strict=True)
    ]


def spell_columns(
    pixels: Pixels, words: ColumnRuns, networks: Networks, rows: Ints | None = None, careful: Bools | bool = True
) -> LeafSpelling:
    """Spell the words that lie in those columns of a strip, or just those rows of them."""
    is_whole, rows = rows is None, np.arange(len(words)) if rows is None else rows
    if not len(rows):
        return LeafSpelling.none()
    frames = _Frames(pixels, words, rows, networks, "quick")
    if np.any(careful) and not frames.are_mostly_foreign():
        unspaced = frames.close & (frames.spaces < 0.5)
        frames.read_again(careful & (_in_doubt(frames, is_whole) | frames.foreign | unspaced | shifted(unspaced, 1)))
    if frames.are_mostly_foreign():
        spelling = _spelling(_Frames(pixels, words, rows, networks, "scripts"), scripts=SCRIPTS)
        if not _is_roman_after_all(frames, spelling.text):
            return _packed(spelling)
    foreign = np.flatnonzero(frames.foreign)
    frames.take_as_roman(frames.foreign)
    text, sureness, _ = spelling = _spelling(frames)
    if is_whole and len(numbers := _unsure_numbers(spelling)):
        _pool(spelling, numbers, _Frames(pixels, words, numbers, networks, "careful", STRETCH))
    if len(foreign):
        is_word = are_words([text[row] for row in foreign.tolist()])
        sureness[foreign] *= np.where(is_word, 1, 1 / WORD_ODDS)
        if not is_whole and len(foreign) <= STRAY_WORDS:
            foreign = foreign[is_word | (frames.words.width[foreign] > WIDEST_CRUMB)]
    if len(foreign):
        _overrule(spelling, foreign, _Frames(pixels, words, rows[foreign], networks, "scripts"))
    return _packed(spelling)


def _overrule(spelling: Decoded, rows: Ints, frames: "_Frames") -> None:
    """Give those rows the scripts network's reading, unless that is in other letters and the roman one is likelier."""
    other = _spelling(frames, scripts=SCRIPTS[:1])
    odds = other.sureness * np.where(are_words(other.text), 1, 1 / WORD_ODDS)
    for place, (row, word) in enumerate(zip(rows.tolist(), other.text, strict=True)):
        if not has_other_letters(word) or (odds[place] > spelling.sureness[row] and not mixes_scripts(word)):
            spelling.text[row], spelling.sureness[row] = word, other.sureness[place]
            spelling.candidates.pop(row, None)
            spelling.candidates.update({row: other.candidates[place]} if place in other.candidates else {})


def _is_roman_after_all(roman: "_Frames", text: Sequence[str]) -> bool:
    """Small capitals and worn ones pass for Cyrillic, so a reading that makes no words is compared with a roman one."""
    others = list(compress(text, in_others := list(map(has_other_letters, text))))
    if len("".join(others)) - _letters_in_words(others) <= NO_WORDS * len("".join(text)):
        return False
    roman.read_again(every := np.ones(len(text), bool))
    roman.take_as_roman(every)
    return _letters_in_words(list(compress(_spelling(roman).text, in_others))) > _letters_in_words(others)


def _letters_in_words(spellings: Sequence[str]) -> int:
    return len("".join(compress(spellings, are_words(spellings).tolist())))


def _unsure_numbers(spelling: Decoded) -> Ints:
    """The rows in doubt that may have a digit, less those that share their word with another row."""
    text, sureness, candidates = spelling
    rows = (row for row in candidates if sureness[row] < UNSURE_NUMBER and all(text[max(row - 1, 0) : row + 2]))
    return np.array([row for row in rows if any(DIGIT.search(word) for word, _ in candidates[row])], int)


def _pool(spelling: Decoded, rows: Ints, frames: "_Frames") -> None:
    """Give those rows the mean of their candidates and those of a second reading."""
    frames.odds[:, FOREIGN] = 0
    _, second = frames.decoded(np.zeros(len(rows), bool))
    for place, row in enumerate(rows.tolist()):
        pooled: dict[str, float] = {}
        others = second.candidates.get(place, ((second.text[place], float(second.sureness[place])),))
        for word, chance in (*spelling.candidates[row], *others):
            pooled[word] = pooled.get(word, 0) + chance / 2
        spelling.candidates[row] = tuple(sorted(pooled.items(), key=lambda one: -one[1])[:MOST_CANDIDATES])
        spelling.text[row], spelling.sureness[row] = spelling.candidates[row][0]


def _packed(spelling: Decoded) -> LeafSpelling:
    return LeafSpelling(PackedWords(spelling.text), spelling.sureness, dict(sorted(spelling.candidates.items())))


class _Frames:
    """Some words of a strip end to end, and the probability of each symbol at each of their frames."""

    edges: Ints  # word i lies between the frames edges[i] and edges[i + 1]
    spaces: Floats  # the chance of a space before each word
    foreign: Bools

    def __init__(
        self, pixels: Pixels, words: ColumnRuns, rows: Ints, networks: Networks, name: Name, stretch: float = 1
    ) -> None:
        self.words, seen, self._networks = words.take(rows), _with_margins(words, len(pixels)).take(rows), networks
        self.strip, (word, step) = pixels, spread(seen.width)
        packed = np.zeros((len(word) + 2 * MARGIN - len(word) % STRIDE, pixels.shape[1]), np.uint8)
        pixels.take(seen.start[word] + step, axis=0, out=packed[: len(word)], mode="clip")
        shift = np.cumsum(seen.width) - seen.stop
        start, stop = self.words.start + shift, self.words.stop + shift
        if stretch != 1:
            length = STRIDE * round(len(packed) * stretch / STRIDE)
            start, stop = start * length // len(packed), stop * length // len(packed)
            packed = np.asarray(cv2.resize(packed, (packed.shape[1], length)), np.uint8)
        self._pixels = packed.reshape(-1, STRIDE * pixels.shape[1])
        # A space may fall a little outside its gap.
        self._gaps = ColumnRuns((stop[:-1] - 2) // STRIDE, (start[1:] + 2) // STRIDE + 1)
        # Which may be the rest of the word before. The blank row of a redaction bar is part of none.
        inked = np.maximum.reduceat(packed.ravel(), np.column_stack([start, stop]).ravel() * packed.shape[1])[::2] > 0
        near = (self.words.start[1:] - self.words.stop[:-1] < 2 * MARGIN) & (np.diff(rows) == 1)
        self.close = np.append(False, near & inked[1:] & inked[:-1])
        self.odds = networks.read(name, self._pixels)
        self._cut()

    def joined(self, no_space: float = NO_SPACE) -> Bools:
        """Which words are the rest of the word before."""
        return self.close & (self.spaces < no_space)

    def _foreign(self) -> Bools:
        """Which words hold what the network does not read, or are part of one that does."""
        whole = np.cumsum(~self.joined())
        odds, starts = self.odds[:, FOREIGN].copy(), self.edges[:-1]
        is_filled = np.add.reduceat(odds, starts) > FOREIGN_SHARE * np.diff(self.edges).clip(SHORTEST_FOREIGN)
        return np.bincount(whole, is_filled | (np.maximum.reduceat(odds, starts) > SURELY_FOREIGN))[whole] > 0

    def are_mostly_foreign(self) -> bool:
        return bool(self.foreign @ self.words.width > MOSTLY_FOREIGN * self.words.width.sum())

    def read_again(self, words: Bools) -> None:
        """With the careful network."""
        if words.any():
            wanted = np.repeat(words, np.diff(self.edges))
            seen = np.convolve(wanted, np.ones(2 * CONTEXT + 1))[CONTEXT:-CONTEXT] > 0
            self.odds[wanted] = self._networks.read("careful", self._pixels[seen])[wanted[seen]]
            self._cut()

    def take_as_roman(self, words: Bools) -> None:
        """Read those words as if nothing could be foreign. In the others, the chance of that is left as doubt."""
        self.odds[:, FOREIGN] = 0
        own = np.flatnonzero(np.repeat(words, np.diff(self.edges)))
        self.odds[own] /= self.odds[own].sum(axis=1, keepdims=True) + 1e-20

    def close_up(self, words: Ints) -> None:
        """Make a blank of any space before those words."""
        for word in words.tolist():
            gap = self.odds[max(self._gaps.start[word - 1], 0) : self._gaps.stop[word - 1]]
            gap[:, BLANK] += gap[:, SPACE]
            gap[:, SPACE] = 0

    def decoded(self, joined: Bools) -> tuple[Ints, Decoded]:
        """The rows at which whole words begin, and those words."""
        rows = np.flatnonzero(~joined)
        return rows, decode(self.odds, self.edges[rows], self.edges[np.append(rows[1:], -1)], MOST_CANDIDATES)

    def _cut(self) -> None:
        """Part the words at the likeliest space of each gap."""
        gaps, count = self._gaps, len(self.odds)
        gap, step = spread(gaps.width)
        frames = (gaps.start[gap] + step).clip(0, count - 1)
        chances = self.odds[frames, SPACE]
        # Where the network sees no space at all, the middle of the gap wins.
        cuts = frames[least_of_each(1e-3 * np.abs(2 * step + 1 - gaps.width[gap]) - chances, gap)] if len(gap) else gap
        order = np.arange(len(cuts) + 1)
        starts = np.maximum.accumulate(np.append(0, cuts) - order).clip(max=count - len(order)) + order  # a frame each
        self.edges, self.spaces = np.append(starts, count), np.append(1, np.bincount(gap, chances))
        self.foreign = self._foreign()


def _with_margins(words: ColumnRuns, length: int) -> ColumnRuns:
    """Each word with the white on either side, up to halfway to its neighbour."""
    middles = (words.stop[:-1] + words.start[1:]) // 2
    start = np.maximum(words.start - MARGIN, np.append(0, middles))
    after = np.where(np.append(words.start[1:], 0) - words.stop > LINE_BREAK, 2 * MARGIN, MARGIN)
    return ColumnRuns(start, np.minimum(words.stop + after, np.append(middles, length)))


def _in_doubt(frames: _Frames, whole_page: bool) -> Bools:
    """The words that the careful network must read. A likely one is spared if it is common, or is clear elsewhere."""
    spellings, sureness, _ = decode(frames.odds, frames.edges[:-1], frames.edges[1:])
    doubtful = sureness < CLEAR
    if whole_page and len(likely := np.flatnonzero(doubtful & (sureness > LIKELY))):
        clear = {word for word in compress(spellings, (~doubtful).tolist()) if len(word) > 1 and word.isalpha()}
        doubtful[likely] = ~(are_common(spellings, likely) | [spellings[row] in clear for row in likely.tolist()])
    return doubtful


def _spelling(frames: _Frames, scripts: Sequence[str] = ()) -> Decoded:
    """Row for row with the words. Frames that may be in any script come with the `scripts` that their leaf may have."""
    script = keep_to_one_script(frames.odds, scripts) if scripts else None
    joined, width = frames.joined(NO_SPACE_IN_CYRILLIC if script == "CYRILLIC" else NO_SPACE), frames.words.width
    rows, decoded = frames.decoded(joined)
    pieces = ColumnRuns(frames.words.start[rows], frames.words.stop[np.append(rows[1:], 0) - 1])
    if len(spaced := rows[false_spaces(frames.strip, pieces, decoded.text)]):
        frames.close_up(spaced)
        joined[spaced] = True
        rows, decoded = frames.decoded(joined)
    spellings, chances, candidates = in_own_letters(decoded, script) if script else decoded
    # An opening quote that vision set apart leaves the text to its word's row, which has the box and the class.
    first_letters = np.array([spelling[:1].isalnum() for spelling in spellings])
    rows += np.append(joined[1:], False)[rows] & (width[rows] <= WIDEST_QUOTE) & ~first_letters
    text, sureness = np.full(len(joined), "", object), np.ones(len(joined), np.float32)
    text[rows], sureness[rows] = spellings, chances
    sureness[rows[(width[rows] > WIDEST_SPECK) & (text[rows] == "")]] = 0  # so that a quotation shows a gap there
    return Decoded(text.tolist(), sureness, {int(rows[place]): own for place, own in candidates.items()})
