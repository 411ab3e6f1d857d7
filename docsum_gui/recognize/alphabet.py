"""The symbols that the network tells apart, and how text is written in them.

An accent is a symbol of its own after its letter, so that a rare letter learns from all that share its accent. The
second of two equal narrow letters is REPEAT, since "ll" has no frame to spare for a blank between them.
"""

import re
import string
import unicodedata

BLANK, SPACE, REPEAT, FOREIGN = range(4)
UNKNOWN = "\ufffd"  # a letter of another script
NARROW = "iIl"
ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
SYMBOLS = (
    f"\0 \1{UNKNOWN}{string.ascii_letters}{string.digits}{string.punctuation.replace('`', '')}{ACCENTS}"
    "ßæœøłđþðıÆŒØŁĐÞ–—«»„¿¡§¶†‡•·°±×≤≥£€©®αβγδεθκλμπστχωΔ"
)
NUMBERS = {symbol: number for number, symbol in enumerate(SYMBOLS)}
# Marks that print cannot be trusted to tell apart.
LOOKALIKES = str.maketrans("“”‘’`´′″‐‑\u00ad−‒―∗∼∆⋅∙●◦\u0326", "\"\"''''" + "'\"----–—*~Δ··•°\u0327")
_REPEATED = re.compile("([^ \1])\1")


def plain(text: str) -> str:
    """The text with ligatures and accents taken apart, and each mark as the alphabet has it."""
    return unicodedata.normalize("NFKD", text.translate(LOOKALIKES)).translate(LOOKALIKES)


def encode(text: str) -> list[int] | None:
    """The symbols of a text, or None if the alphabet lacks one."""
    numbers: list[int] = []
    for character in plain(text):
        if (number := NUMBERS.get(character)) is None:
            return None
        numbers.append(REPEAT if numbers and numbers[-1] == number and character in NARROW else number)
    return numbers


def compose(symbols: str) -> str:
    """The text that a run of symbols stands for, without spaces at its ends."""
    if "\1" in symbols:
        symbols = _REPEATED.sub(_doubled, symbols).replace("\1", "")
    return unicodedata.normalize("NFC", symbols.lstrip(" " + ACCENTS).rstrip())


def _doubled(match: re.Match[str]) -> str:
    return 2 * match[1]
