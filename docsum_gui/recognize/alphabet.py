"""The symbols that the networks tell apart, and how text is written in them.

An accent is a symbol of its own after its letter, so that a rare letter learns from all that share its accent. The
second of two equal narrow letters is REPEAT, since "ll" has no frame to spare for a blank between them. A Cyrillic or
Greek letter that looks just like a Latin one has that one's symbol, and gets its script back from the rest of its word.
"""

import re
import string
import unicodedata
from functools import cache

BLANK, SPACE, REPEAT, FOREIGN = range(4)
UNKNOWN = "\ufffd"  # a run of ink that the network does not read: another script, a rare sign, a word struck out
RAISED = dict(zip("0123456789+-abcn", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜⁿ", strict=True))
LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
FRACTIONS = "½¼¾⅓⅔⅛⅜⅝⅞"
NARROW = "iIl" + "".join([*RAISED.values(), *LOWERED.values()])
ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
GREEK_ACCENTS = "\u0313\u0314\u0342\u0345"
LATIN_SYMBOLS = (
    f"\0 \1{UNKNOWN}{string.ascii_letters}{string.digits}{string.punctuation.replace('`', '')}{ACCENTS}"
    "ßæœøłđþðıÆŒØŁĐÞ–—«»„¿¡§¶†‡•·°±×≤≥£€©®αβγδεθκλμπστχωΔ"
    f"{NARROW[3:]}{FRACTIONS}¢¥₹₽₩÷≈≠∞√→‰™ηφΣΩ"
)
SYMBOLS = f"{LATIN_SYMBOLS}{GREEK_ACCENTS}ζινξρςυψΓΘΛΞΠΦΨбвгджзиклмнптфцчшщъыьэюяєґђћљњџѣБГДЖЗИЛПУФЦЧШЩЪЫЬЭЮЯЄҐЂЋЉЊЏѢ№"
NUMBERS = {symbol: number for number, symbol in enumerate(SYMBOLS)}
# For each script, the Latin letters that stand for its own, and those.
TWINS = {
    "CYRILLIC": ("aeopcyxijsABEKMHOPCTXIJS", "аеорсухіјѕАВЕКМНОРСТХІЈЅ"),
    "GREEK": ("oABEZHIKMNOPTYX", "οΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"),
}
# Marks that print cannot be trusted to tell apart, and old forms.
LOOKALIKES = str.maketrans("“”‘’ʼ᾽`´′″‐‑\u00ad−‒⸗―∗∼∆⋅∙●◦ꝛ\u0326\u0364", "\"\"'''''''\"------—*~Δ··•°r\u0327\u0308")
LOOKALIKES |= {ord(own): ord(twin) for twins in TWINS.values() for twin, own in zip(*twins, strict=True)}
_REPEATED = re.compile("([^ \0\1])\1")
_STRAY = re.compile(f"[\1{ACCENTS}{GREEK_ACCENTS}](?<![^ \0].)|\1")  # an accent on nothing, or a repeat of nothing


def encode(text: str, symbols: int = len(SYMBOLS)) -> list[int]:
    """The text in the first so many symbols. Each run of characters that those lack is FOREIGN."""
    numbers: list[int] = []
    for character in "".join(map(_plain, text)):
        number = NUMBERS.get(character, symbols)
        number = number if number < symbols else FOREIGN
        if numbers[-1:] != [number] or number != FOREIGN:
            numbers.append(REPEAT if numbers[-1:] == [number] and character in NARROW else number)
    return numbers


@cache
def _plain(character: str) -> str:
    """With a ligature or an accented letter taken apart, and each mark as the alphabet has it."""
    character = character.translate(LOOKALIKES)
    return character if character in NUMBERS else unicodedata.normalize("NFKD", character).translate(LOOKALIKES)


def compose(symbols: str) -> str:
    """The text that a run of symbols stands for. Blanks may part several."""
    symbols = _STRAY.sub("", _REPEATED.sub(lambda found: 2 * found[1], symbols))
    return unicodedata.normalize("NFC", symbols)
