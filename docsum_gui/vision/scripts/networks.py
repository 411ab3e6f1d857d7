"""What the two networks for scripts are asked, and what they answer. `python -m workshop.fit_scripts` rebuilds them."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from docsum_gui.core.runtime import shipped_network
from docsum_gui.core.scripts import CASELESS, LATIN, UNKNOWN
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.lines.strip import BASELINE, X_HEIGHT

ALPHABETS = (LATIN, "Cyrl", "Grek", UNKNOWN)  # these are cut into words as Latin is
SCRIPTS = (*ALPHABETS, *CASELESS)
WINDOW = 64  # columns of a strip: about five letters, or three Chinese characters
STRIDE = 2  # columns, to each answer of `read_columns`


class Pose(IntEnum):
    """How the text lies in a strip."""

    UPRIGHT = 0
    UPSIDE_DOWN = auto()
    VERTICAL = auto()  # it is read downwards, and the top of its page is on the left
    VERTICAL_UPSIDE_DOWN = auto()
    ACROSS = auto()  # the strip cuts across the lines


class Mark(IntEnum):
    """What a column of a strip is part of."""

    GAP = 0  # between two words, or two characters of a script without spaces
    LETTER = auto()
    DIGIT = auto()
    OPENER = auto()  # a bracket or a quotation mark
    CLOSER = auto()
    STOP = auto()  # of a sentence; the dot of an abbreviation is a letter
    QUESTION = auto()  # or exclamation
    COMMA = auto()
    COLON = auto()


class Glances(NamedTuple):
    """What each window of a strip shows."""

    script: Floats  # (n, len(SCRIPTS)) log probabilities
    pose: Floats  # (n, len(Pose)) likewise
    baseline: Floats  # its row, if the text is not upside down
    size: Floats  # in rows: the x-height, or half a Chinese character, or what stands for it in another script


def cut_windows(pixels: Pixels, middles: Ints) -> Pixels:
    """(n, WINDOW, rows): a strip's pixels round each of those columns."""
    return pixels.take(middles[:, None] + np.arange(-WINDOW // 2, WINDOW // 2), axis=0, mode="clip")


def glance_at(windows: Pixels) -> Glances:
    script, pose, measures = shipped_network("scripts-glance")(windows)
    return Glances(script, pose, BASELINE + X_HEIGHT * measures[:, 0], X_HEIGHT * np.exp(measures[:, 1]))


def read_columns(pixels: Pixels, script: str) -> Floats:
    """The chance of each Mark at every STRIDE columns of a strip that runs as it is read."""
    return shipped_network("scripts-words")(pixels[None], np.array([[CASELESS.index(script)]], np.int64))[0][0]
