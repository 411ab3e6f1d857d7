"""Text becomes the tokens that are compared: without case, accents, vowel marks, ligatures or punctuation."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

from docsum_gui.core.quoting.writing import OPTIONAL, UNSPACED, VOWEL_SIGNS
from docsum_gui.core.words import GAP

GAP_TOKEN = "…"  # no query holds it, so no phrase is found across a gap
# Letters that Unicode does not decompose, and marks that part nothing.
PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "\u00ad": None})
# Arabic letters that writers swap, the digits of other scripts, Hindi's nukta and Hebrew's marks of abbreviation
SWAPPED = str.maketrans("ىیکة٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९", "ييكه" + 3 * "0123456789", "\u093c\u05f3\u05f4")
ACCENTS = re.compile("[\u0300-\u036f]")
CHARACTERS = (
    UNSPACED + "\uac00-\ud7a3"
)  # each is a token: words have no spaces, or in Korean, endings that cling to them
INNER_QUOTE = re.compile(r"(?<=[א-ת])[\"'”’](?=[א-ת])")  # as in the abbreviation צה"ל
RAISED = re.compile("[⁰¹²³⁴-⁹ᵃᵇᶜⁿ]+|[¼-¾⅐-⅞]")  # a footnote's mark, an exponent or a fraction is no part of its word
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
TOKEN = re.compile(rf"(?=\w)[{CHARACTERS}]|(?:[^\W_{CHARACTERS}]|[{VOWEL_SIGNS}]|(?<=\d)\.(?=\d))+")


def tokens_of(text: str) -> list[str]:
    """The words and numbers of the text. A hyphen or an apostrophe parts two; a decimal point does not."""
    folded = text.casefold()
    if not folded.isascii():
        folded = ACCENTS.sub("", unicodedata.normalize("NFKD", RAISED.sub(r" \g<0> ", folded)))
        folded = INNER_QUOTE.sub("", OPTIONAL.sub("", folded)).casefold().translate(PLAIN).translate(SWAPPED)
        folded = unicodedata.normalize("NFC", folded)  # a syllable of Korean or Japanese is one letter again
    return TOKEN.findall(THOUSANDS.sub("", folded))


def tokens_of_word(word: str) -> list[str]:
    """The same for a word of a quotation, which may be a gap."""
    return [GAP_TOKEN] if word == GAP else tokens_of(word)


@cache
def stop_list() -> frozenset[str]:
    lines = files("docsum_gui.resources").joinpath("stop-words.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
