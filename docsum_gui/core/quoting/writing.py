"""Text in any writing system: where its words part, and in which order they stand."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from bidi import get_display
from unicode_segmentation_rs import line_break_units

from docsum_gui.core.words import GAP

# Ranges of letters, for regular expressions
UNSPACED = "\u2e80-\u2fdf\u3001-\u312f\u31f0-\u9fff\uf900-\ufaff\ufe10-\ufe4f\uff01-\uff9f\U00020000-\U0003ffff"
ARABIC = "\u0620-\u064a\u066e-\u06d3\u06fa-\u08c9\ufb50-\ufdff\ufe70-\ufefc"
FROM_THE_RIGHT = "\u05d0-\u05f2\ufb1d-\ufb4f" + ARABIC
VOWEL_SIGNS = (
    "\u0900-\u0903\u093a-\u0963\u0981-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e"  # Indian and Thai, which \w leaves out
)
# Hebrew's points, Arabic's vowels and its stretching stroke, and joiners: a word may be written with them or without.
OPTIONAL = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4-\u05c7\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u200c-\u200f]"
)

has_unspaced, has_arabic, has_right_to_left = (re.compile(f"[{s}]").search for s in (UNSPACED, ARABIC, FROM_THE_RIGHT))
has_shaped = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]").search  # Hebrew to Burmese; Khmer
has_left_to_right = re.compile(rf"[^\W\d_{FROM_THE_RIGHT}]").search

OPENS_UNSPACED, ENDS_UNSPACED = re.compile(rf"\W*[{UNSPACED}]"), re.compile(rf"[{UNSPACED}]\W*$")

SMALL_KANA = re.compile(rf"(?<=[{UNSPACED}])(?<=\w)(?=[{UNSPACED}])(?=\w)")  # letters before which no line may break
AROUND_WORDS = "\"'“”‘’„«»()[].,;:?!،؛؟।۔「」『』《》（）、，。；：！？"  # marks that are no part of a phrase
UNSPACED_SHARE = 1 / 3  # of a text's words; with fewer such characters it only quotes them, and keeps its spaces
ARABIC_MARK = "\u061c"  # unseen; among Arabic words, the numbers of a range run from the right too
CONTRARY_RUN = re.compile(r"c(?:[n-]*c)*n*|.")  # of words: Contrary to their line, Numbers, - for marks, or Own


def words_of(text: str) -> list[str]:
    """Its words. In a script without spaces each is a character, with the marks that cling to it."""
    if text.isascii() or not has_unspaced(text):
        return text.split()
    words = [word for chunk in text.split() for word in _characters(chunk)]
    return words if _is_unspaced(words) else text.split()


def _characters(chunk: str) -> list[str]:
    """Part text beside each Chinese or Japanese character. A mark clings where no line may break."""
    words: list[str] = []
    for unit in chain.from_iterable(map(SMALL_KANA.split, line_break_units(chunk))):
        if words and not (ENDS_UNSPACED.search(words[-1]) or OPENS_UNSPACED.match(unit)):
            words[-1] += unit
        else:
            words.append(unit)
    return words


def spaces(words: Sequence[str]) -> list[str]:
    """What stands before each word: a space, or nothing for the first and beside characters that take none."""
    if not has_unspaced("".join(words)):
        return ["", *" " * (len(words) - 1)][: len(words)]
    least = 1 if _is_unspaced(words) else 2
    sides = (bool(ENDS_UNSPACED.search(one)) + bool(OPENS_UNSPACED.match(other)) for one, other in pairwise(words))
    return ["", *(" " * (count < least) for count in sides)]


def joined(words: Iterable[str]) -> str:
    """The text that words make."""
    text = " ".join(words := list(words))
    return text if text.isascii() or not has_unspaced(text) else "".join(map(str.__add__, spaces(words), words))


def is_right_to_left(words: Sequence[str]) -> bool:
    """Whether a line or a paragraph is read from the right, as most of its words are."""
    if not has_right_to_left("".join(words)):
        return False
    return sum(1 if has_right_to_left(word) else -bool(has_left_to_right(word)) for word in words) >= 0


def contrary_runs(words: Sequence[str], right_to_left: bool) -> list[slice]:
    """A line's words one by one, but for those that run against it, like "New York" in Hebrew, which stay together."""
    own, contrary = (has_left_to_right, has_right_to_left)[:: -1 if right_to_left else 1]

    def kind(word: str) -> str:
        return "c" if contrary(word) else "o" if own(word) or word == GAP else "n" if re.search(r"\d", word) else "-"

    return [slice(*run.span()) for run in CONTRARY_RUN.finditer("".join(map(kind, words)))]


def reordered(text: str, right_to_left: bool, arabic: bool = False) -> str:
    """Text in the order in which it stands from left to right, in a line of that direction. This undoes itself."""
    if not (right_to_left or has_right_to_left(text)):
        return text
    shown = get_display(ARABIC_MARK * (arabic and right_to_left) + text, base_dir="R" if right_to_left else "L")
    return str(shown).replace(ARABIC_MARK, "")


def _is_unspaced(words: Sequence[str]) -> bool:
    return sum(bool(has_unspaced(word)) for word in words) >= UNSPACED_SHARE * len(words)
