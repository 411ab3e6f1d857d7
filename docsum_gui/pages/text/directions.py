"""Finds the text of a PDF that does not run from left to right, and puts its words in the order of reading."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from docsum_gui.core.quoting import writing
from docsum_gui.core.words import GAP, Bools, Ints
from docsum_gui.pages.text.letters import Line, chars_of

FEWEST_CONTRARY = 12  # words; a shorter passage in the other direction is read as a part of the text around it
FEWEST_STACKED = 8  # characters under one another, on a page of vertical text; a table's head may have a few
# In ems
WIDEST_CELL = 1.25  # a character, or two digits that stand upright
STACKED = (0.3, 1.6)  # from one character to the next, at most: across their column and down it
ABOVE, BELOW = 0.88, 0.12  # a character's square, from its baseline

# Programs differ on whether a bracket that is mirrored is stored so. Its place in the word tells which it is.
BRACKET = re.compile(r"(?<![^ .,:;?!،؛؟\"«])[)\]](?=[^ ]*\w)|(?<=[^ .,:;?!،؛؟(\[])[(\[](?![^ ]*\w)|(?<=\w\.)[(\[]$")
MIRRORED = str.maketrans("()[]", ")(][")


def with_columns(lines: list[Line]) -> list[Line]:
    """Turn vertical text into lines that run down the page, be it in a vertical font or set a character at a time."""
    cells = [line for line in lines if _is_cell(line)]
    stacked = {id(line) for pair in pairwise(cells) if _are_stacked(*pair) for line in pair}
    in_font = [line for line in lines if line["wmode"] and line["dir"][1] > 0.9]
    if len(stacked) < max(FEWEST_STACKED, len(lines) / 2) and not in_font:
        return lines
    for line in (*in_font, *(cell for cell in cells if id(cell) in stacked or writing.has_unspaced(_text(cell)))):
        for span in line["spans"]:
            for char in span["chars"]:
                (x0, top, x1, bottom), em = char["bbox"] if line["wmode"] else line["bbox"], span["size"]
                if not line["wmode"]:
                    top, bottom = char["origin"][1] - ABOVE * em, char["origin"][1] + BELOW * em
                char["origin"], char["bbox"] = ((x0 + x1 - em) / 2 + BELOW * em, top), (x0, top, x1, bottom)
        line["dir"], line["upright"] = (0, 1), True
    return lines


def passages(texts: Sequence[str], opens_line: Bools) -> Iterator[tuple[bool, list[slice]]]:
    """The runs of lines that are read in one direction: whether from the right, and the words of each line."""
    lines = [slice(*ends) for ends in pairwise([*np.flatnonzero(opens_line).tolist(), len(texts)])]
    main = current = writing.is_right_to_left(texts)
    directions = []
    for line in lines:  # one without letters, or with both kinds, goes on as the one before it
        text = "".join(texts[line])
        if bool(writing.has_right_to_left(text)) != bool(writing.has_left_to_right(text)):
            current = bool(writing.has_right_to_left(text))
        elif writing.is_right_to_left(texts[line]) == main:
            current = main
        directions.append(current)
    settled = []
    for direction, run in groupby(zip(directions, lines, strict=True), lambda pair: pair[0]):
        own = [line for _, line in run]
        settled += [(direction if own[-1].stop - own[0].start >= FEWEST_CONTRARY else main, line) for line in own]
    for direction, run in groupby(settled, lambda pair: pair[0]):
        yield direction, [line for _, line in run]


def as_read(texts: Sequence[str], lines: Sequence[slice], right_to_left: bool) -> tuple[Ints, list[str]]:
    """Lines whose words and letters stand from left to right, as they are read.

    Gives the line and the leftmost and the rightmost word of each row, (n, 3), and its text.
    """
    rows, spelled, is_arabic = [], [], bool(writing.has_arabic("".join(texts)))
    for number, line in enumerate(lines):
        for run in writing.contrary_runs(texts[line], right_to_left)[:: -1 if right_to_left else 1]:
            text = " ".join(texts[line][run])
            if text != GAP and (right_to_left or writing.has_right_to_left(text)):
                text = BRACKET.sub(lambda found: found[0].translate(MIRRORED), text)
                text = writing.reordered(text, right_to_left, is_arabic)
            rows.append((number, line.start + run.start, line.start + run.stop - 1))
            spelled.append(text)
    return np.array(rows), spelled


def _text(line: Line) -> str:
    return "".join(char["c"] for char in chars_of(line))


def _is_cell(line: Line) -> bool:
    x0, _, x1, _ = line["bbox"]
    return bool(line["spans"]) and x1 - x0 < WIDEST_CELL * line["spans"][0]["size"] and line["dir"][0] > 0.99


def _are_stacked(upper: Line, lower: Line) -> bool:
    """Whether two cells follow one another down a column of Chinese, Japanese or Korean."""
    (left, top, right, _), (x0, y0, x1, _), em = upper["bbox"], lower["bbox"], upper["spans"][0]["size"]
    near = abs(x0 + x1 - left - right) / 2 < STACKED[0] * em and 0 < y0 - top < STACKED[1] * em
    return near and max(_text(upper) + _text(lower), default="") >= "\u2e80"
