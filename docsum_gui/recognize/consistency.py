"""Gives a doubtful word one case, and a number only digits.

The network sees a few letters at a time, which in small capitals and old-style figures is too few to be consistent.
"""

import re

from docsum_gui.recognize.alphabet import RAISED

_UNEVEN_CASE = re.compile(
    r"\b(?!Ma?c[A-Z]|[a-z]{1,2}[A-Z]+\b|[A-Z]+s\b)"
    r"(?=[^\W\d]*[a-z][A-Z]|[A-Z]{2}[^\W\d]*[a-z])[^\W\d]{4,}\b"
)
_UNEVEN_NUMBER = re.compile(r"\b(?=\w*\d\w*\d)[\dOoIl]{3,}\b")
_OLD_STYLE_NOUGHT = re.compile(r"\d(?<!\w\d)(?!\d?o\b)[\do]*o[\do]*(?=(?:th|s)?\b)")  # not the ordinals 1o and 18o
_AS_DIGITS = str.maketrans("OoIl", "0011")


def consistent(spelling: str) -> str:
    """Turn "colleGe" into "college" and "17I0" into "1710", but leave "McCoy", "mRNA" and "PDFs"."""
    if spelling.isalpha() and (spelling.islower() or spelling.istitle()):  # as nearly all are
        return spelling
    for found in _UNEVEN_CASE.finditer(cases(spelling)):
        spelling = (
            spelling[: found.start()] + _one_case(spelling[found.start() : found.end()]) + spelling[found.end() :]
        )
    return _UNEVEN_NUMBER.sub(lambda found: found[0].translate(_AS_DIGITS), spelling)


def with_noughts(spelling: str) -> str:
    """Turn "178o" into "1780" and "2oth" into "20th": an old-style nought is a small o, however clearly printed."""
    return _OLD_STYLE_NOUGHT.sub(lambda found: found[0].replace("o", "0"), spelling)


def cases(spelling: str) -> str:
    """With "x" or "X" for each letter beyond ASCII, so that one pattern tells the case in any script."""
    if spelling.isascii():
        return spelling
    return "".join(
        c if c.isascii() else "X" if c.isupper() else "x" if c.islower() and c not in RAISED.values() else c
        for c in spelling
    )


def _one_case(word: str) -> str:
    mended = word.upper() if 2 * sum(map(str.isupper, word)) > len(word) else word[0] + word[1:].lower()
    return mended if len(mended) == len(word) else word
