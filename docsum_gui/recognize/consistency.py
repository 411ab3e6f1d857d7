"""Giving a doubtful word one case, and a doubtful number only digits.

The network sees a few letters at a time, which in small capitals and old-style figures is too few to be consistent.
"""

import re

_UNEVEN_CASE = re.compile(
    r"\b(?!Ma?c[A-Z]|[a-z]{1,2}[A-Z]+\b|[A-Z]+s\b)"
    r"(?=[^\W\d]*[a-z][A-Z]|[A-Z]{2}[^\W\d]*[a-z])[^\W\d]{4,}\b"
)
_UNEVEN_NUMBER = re.compile(r"\b(?=\w*\d\w*\d)[\dOoIl]{3,}\b")
_AS_DIGITS = str.maketrans("OoIl", "0011")


def consistent(spelling: str) -> str:
    """Turn "colleGe" into "college" and "178o" into "1780", but leave "McCoy", "mRNA" and "PDFs"."""
    if spelling.isalpha() and (spelling.islower() or spelling.istitle()):  # as nearly all are
        return spelling
    return _UNEVEN_NUMBER.sub(lambda found: found[0].translate(_AS_DIGITS), _UNEVEN_CASE.sub(_one_case, spelling))


def _one_case(found: re.Match[str]) -> str:
    word = found[0]
    return word.upper() if 2 * sum(map(str.isupper, word)) > len(word) else word[0] + word[1:].lower()
