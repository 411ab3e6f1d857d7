"""The writing system and the direction of a text."""

import unicodedata
from collections import Counter
from functools import cache

LATIN, UNKNOWN = "Latn", "Zzzz"
RIGHT_TO_LEFT = ("Arab", "Hebr", "Syrc", "Thaa")
CASED = (LATIN, "Grek", "Cyrl", "Armn", UNKNOWN)  # those with capitals and small letters
CASELESS = ("Arab", "Hebr", "Deva", "Hani", "Jpan", "Kore")  # those that scans are read in, beside the alphabets
UNSPACED = ("Hani", "Jpan")  # a word of these is one character
LETTERS_A_CHARACTER = 4  # of an alphabet, that a Chinese, Japanese or Korean character counts for
# ISO 15924 codes, by the first word of a letter's name in Unicode
CODES = {
    "LATIN": LATIN, "GREEK": "Grek", "CYRILLIC": "Cyrl", "ARMENIAN": "Armn", "GEORGIAN": "Geor", "ETHIOPIC": "Ethi",
    "ARABIC": "Arab", "HEBREW": "Hebr", "SYRIAC": "Syrc", "THAANA": "Thaa",
    "DEVANAGARI": "Deva", "BENGALI": "Beng", "GURMUKHI": "Guru", "GUJARATI": "Gujr", "ORIYA": "Orya", "TAMIL": "Taml",
    "TELUGU": "Telu", "KANNADA": "Knda", "MALAYALAM": "Mlym", "SINHALA": "Sinh", "TIBETAN": "Tibt",
    "THAI": "Thai", "LAO": "Laoo", "KHMER": "Khmr", "MYANMAR": "Mymr",
    "CJK": "Hani", "HIRAGANA": "Jpan", "KATAKANA": "Jpan", "HANGUL": "Kore",
}  # fmt: skip


def script_of(text: str) -> str:
    """The code of the script that most of its letters are in; Latin if it has none."""
    if text.isascii():
        return LATIN
    counts = Counter(filter(None, map(_script_of_letter, text)))
    for syllabic in ("Hani", "Jpan", "Kore"):
        counts[syllabic] *= LETTERS_A_CHARACTER
    for mixed in ("Jpan", "Kore"):  # these are written with Chinese characters too
        if counts[mixed]:
            counts[mixed] += counts.pop("Hani", 0)
    return max(+counts, key=counts.__getitem__, default=LATIN)


@cache
def _script_of_letter(letter: str) -> str | None:
    return CODES.get(unicodedata.name(letter, "?").split()[0]) if letter.isalpha() else None
