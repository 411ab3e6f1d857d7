"""Finds words whose letters stand so far apart that the networks read spaces between them."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.core.words import Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.clean.shade import INK_LEVEL
from docsum_gui.vision.words.spaces import GAP_ROWS, ColumnRuns

LEAST_GAP, WIDEST_GAP = 5, 24  # columns; the networks bridge less, and the cells of a table stand further apart
LONGEST_PIECE = 4  # letters; one of the two pieces at a false space is no longer
LETTER_WIDTH = 7  # columns; hardly any word has narrower letters on average
LOOSE = 0.65  # times a gap between pieces; their own letters must be so far apart
WORD_SPACE = 1.4  # times the usual gap between spaced letters
FEWEST_LETTERS = 4  # of a spaced word; three words of one letter do occur in a row


def false_spaces(pixels: Pixels, pieces: ColumnRuns, text: Sequence[str]) -> Ints:
    """The pieces that carry on the word before them, being no further from it than its letters are from each other."""
    gaps, lengths = pieces.start[1:] - pieces.stop[:-1], np.fromiter(map(len, text), int, len(text))
    room = (pieces.width - LETTER_WIDTH * lengths) / (lengths - 1).clip(1e-3)  # spares ordinary words a closer look
    roomy = np.minimum(*(np.where(lengths == 1, np.inf, room)[side] for side in np.s_[1:, :-1])) > LOOSE * gaps
    likely = roomy & (gaps >= LEAST_GAP) & (gaps < WIDEST_GAP)
    likely &= np.minimum(lengths[1:], lengths[:-1]) <= LONGEST_PIECE
    found: list[int] = []
    joins = [
        gap
        for gap in np.flatnonzero(likely).tolist()
        if text[gap][-1:].isalpha()
        and text[gap + 1][:1].isalpha()
        and all(_letter_gap(pixels, pieces, piece, text[piece]) >= LOOSE * gaps[gap] for piece in (gap, gap + 1))
    ]
    for run in np.split(joins, np.flatnonzero(np.diff(joins) > 1) + 1) if joins else ():
        if sum(map(str.isalpha, "".join(text[run[0] : run[-1] + 2]))) >= FEWEST_LETTERS:
            found += (run[gaps[run] < WORD_SPACE * np.median(gaps[run])] + 1).tolist()
    return np.array(found, int)


def _letter_gap(pixels: Pixels, pieces: ColumnRuns, piece: int, text: str) -> float:
    """The usual white between a piece's letters, in columns; any amount if it is one letter."""
    if (letters := sum(map(str.isalnum, text))) < 2:
        return np.inf
    inked = np.flatnonzero(pixels[pieces.start[piece] : pieces.stop[piece], slice(*GAP_ROWS)].max(axis=1) > INK_LEVEL)
    white = sorted((np.diff(inked) - 1).tolist(), reverse=True)
    return white[(letters - 1) // 2] if len(white) >= letters else 0
