"""Makes up documents in each language: words by their frequency, with its punctuation, in one of its typefaces."""

import gzip
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgpack
import wordfreq

from docsum_gui.core.layout import Direction
from docsum_gui.core.scripts import RIGHT_TO_LEFT, UNSPACED, script_of
from workshop.fit_scripts.typesetter import SQUARE, Paragraph, Style

WORDS = 12_000  # of each language
DAMPING = 0.8  # the power of a word's frequency by which it is drawn, so that rare shapes are seen too
FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("A"), ord("Z") + 1)}


class Language(NamedTuple):
    """Each string is of alternatives, of which a document keeps to one."""

    script: str
    stops: str = "."
    commas: str = ","
    question: str = "?"
    quotes: tuple[str, ...] = ("“”", '""')
    zeros: str = "0"  # the first of each set of digits
    vowels: str = ""  # which some print adds to its letters
    letters: str = ""  # the first and the last, where wordfreq has no list


_HARAKAT, _NIQQUD = "\u064e\u064e\u064f\u0650\u0651\u0652", "\u05b0\u05b4\u05b5\u05b6\u05b7\u05b8\u05b9\u05bc"
LANGUAGES = {
    "ar": Language("Arab", ".", "،،،,", "؟", ("«»", '""'), "0٠", _HARAKAT),
    "fa": Language("Arab", ".", "،", "؟", ("«»",), "۰۰0"),
    "ur": Language("Arab", "۔", "،", "؟", ("“”",), "۰0"),
    "he": Language("Hebr", vowels=_NIQQUD, quotes=('""',)),
    "hi": Language("Deva", "।।।.", quotes=("“”", "‘’", '""'), zeros="00०"),
    "zh": Language("Hani", "。。。。．", "，", "？", ("“”", "《》")),
    "zh-tw": Language("Hani", "。", "，", "？", ("「」", "《》")),
    "ja": Language("Jpan", "。。。．", "、、、，", "？", ("「」", "『』", "「」"), "00０"),
    "ko": Language("Kore", quotes=("“”", "‘’", '""', "《》")),
    **dict.fromkeys(("en", "de", "fr", "vi"), Language("Latn")),
    "ru": Language("Cyrl", quotes=("«»",)),
    "el": Language("Grek", quotes=("«»",)),
    "bn": Language("Beng"),
    "ta": Language("Taml"),
    "th": Language("Thai", letters="กฮ", vowels="\u0e31\u0e34\u0e35\u0e38\u0e48\u0e49าเ"),
    "hy": Language("Armn", letters="աֆ"),
    "ka": Language("Geor", letters="აჰ"),
    "am": Language("Ethi", letters="ሀቆ"),
    "te": Language("Telu", letters="కన", vowels="\u0c3e\u0c3f\u0c41\u0c47"),
    "gu": Language("Gujr", letters="કન", vowels="\u0abe\u0abf\u0ac0\u0ac1\u0ac7"),
    "pa": Language("Guru", letters="ਕਨ", vowels="\u0a3e\u0a3f\u0a40\u0a41\u0a47"),
    "ml": Language("Mlym", letters="കന", vowels="\u0d3e\u0d3f\u0d41\u0d46"),
}
SHORT_FORMS = {"hi": ("डॉ.", "ई.", "पू.", "प्रो.", "जी.", "एस.", "के.", "ई.पू.", "कि.मी.", "रु.")}  # others: any one letter


@cache
def families(code: str, set_aside: bool = False) -> list[str]:
    lines = Path(__file__).with_name("typefaces.txt").read_text("utf-8").splitlines()[1:]
    rows = (line.split(" ", 2) for line in lines)
    names = [name for _, codes, listed in rows if code in codes.split(",") for name in listed.split(", ")]
    return [name.lstrip("!") for name in names if name.startswith("!") == set_aside]


@cache
def _vocabulary(code: str) -> tuple[list[str], list[float]]:
    """Words, and their weights summed up."""
    if letters := LANGUAGES[code].letters:
        dice, alphabet = Random(code), [chr(each) for each in range(ord(letters[0]), ord(letters[1]) + 1)]
        return ["".join(dice.choices(alphabet, k=dice.randint(2, 7))) for _ in range(500)], list(range(1, 501))
    listed = wordfreq.get_frequency_dict(code[:2], "small")
    words = [word for word in listed if word[0].isalpha() and (script_of(word) == "Latn") == (code in LATIN)][:WORDS]
    weights = list(accumulate(listed[word] ** DAMPING for word in words))
    if code == "zh-tw":
        simplified = msgpack.unpackb(
            gzip.decompress((Path(wordfreq.DATA_PATH) / "_chinese_mapping.msgpack.gz").read_bytes()),
            strict_map_key=False,
        )
        table = {ord(new): chr(old) for old, new in simplified.items() if chr(old).encode("big5", "ignore")}
        words = [word.translate(table) for word in words]
    return [word[:-1] + "ς" if word[-1] == "σ" else word for word in words], weights


LATIN = [code for code, language in LANGUAGES.items() if language.script == "Latn"]


class Writer:
    """Makes up the sentences of one document."""

    def __init__(self, code: str, dice: Random, direction: Direction = "ltr") -> None:
        self.code, self.dice, self.language = code, dice, (language := LANGUAGES[code])
        self.stop, self.comma, self.quotes = map(dice.choice, (language.stops, language.commas, language.quotes))
        self.zero = ord("０" if direction == "ttb" and dice.random() < 0.7 else dice.choice(language.zeros))
        self.unspaced = language.script in UNSPACED
        self.loose = " " * (language.script in ("Arab", "Deva") and dice.random() < 0.25)  # before punctuation
        self.vowelled = 0.6 if language.letters else dice.choice([0, 0, 0, 0, 0.03, 0.03, 0.7])
        self.stretched = code == "ar" and dice.random() < 0.15
        self.capitals = dice.random() < 0.12

    def paragraph(self) -> Paragraph:
        return Paragraph([self.sentence() for _ in range(self.dice.randint(2, 5))])

    def heading(self, scale: float) -> Paragraph:
        return Paragraph([self._joined([self._word() for _ in range(self.dice.randint(2, 4))])], scale)

    def sentence(self, longest: int = 22) -> str:
        dice, wide = self.dice, self.unspaced
        words = [self._item() for _ in range(dice.randint(3, longest))]
        others = ("、", "、", "；", "：") if wide else (":", "؛" if self.language.script == "Arab" else ";")
        for place in range(len(words) - 1):
            if dice.random() < 0.12:
                words[place] += self.loose + (self.comma if dice.random() < 0.8 else dice.choice(others))
        stop = self.stop if dice.random() < 0.85 else dice.choice([self.language.question, "！" if wide else "!"])
        text = self._joined([self._word().capitalize(), *words]) + self.loose + stop
        text = self.quotes[0] + text + self.quotes[1] if dice.random() < 0.08 else text
        return text.upper() if self.capitals else text

    def _joined(self, words: list[str]) -> str:
        return ("" if self.unspaced else " ").join(words)

    def _item(self) -> str:
        dice, luck = self.dice, self.dice.random()
        if luck < 0.06:
            forms = (
                dice.randint(0, 99),
                dice.randint(1500, 2030),
                f"{dice.random() * 99:.1f}",
                f"{dice.randint(1, 99)}%",
            )
            forms += (f"{dice.randint(1, 99)},{dice.randint(0, 9)}00", f"{dice.randint(1, 99)}-{dice.randint(1, 99)}")
            text = str(dice.choice(forms[:2] * 2 + forms)).translate({48 + n: self.zero + n for n in range(10)})
            text += self._word()[:2] * (self.code == "ko")
        elif luck < 0.085:
            english, weights = _vocabulary("en")
            text = " ".join(dice.choices(english, cum_weights=weights, k=dice.choice([1, 1, 2, 3])))
            text = dice.choice([text.title(), text.title(), text, text[:4].strip().upper(), f"J. {text.title()}"])
            text = text[:5].upper().translate(FULL_WIDTH) if self.zero == ord("０") and dice.random() < 0.5 else text
        elif luck < 0.1 and not self.unspaced:
            return dice.choice(SHORT_FORMS.get(self.code) or ["AJMS"[dice.randrange(4)] + ".", self._word()[0] + "."])
        elif luck < 0.12:
            text = self._word() + dice.choice(
                {"ja": "・", "zh": "·—", "fa": "\u200c", "he": '-""\''}.get(self.code, "-/")
            )
            text += self._word()[: 1 if text[-1] in "\"'" else None]
        else:
            text = self._word()
        if dice.random() < (0.25 if luck < 0.085 else 0.04):
            opener, closer = dice.choice(
                [self.quotes, "（）" if self.unspaced and dice.random() < 0.7 else "()", "()", "[]"]
            )
            return opener + text + closer
        return text

    def _word(self) -> str:
        dice, (words, weights), vowels = self.dice, _vocabulary(self.code), self.language.vowels
        word = "".join(dice.choices(words, cum_weights=weights, k=dice.choice([1, 2, 2]) if self.code == "ko" else 1))
        if self.stretched and len(word) > 3 and word[-2] in "بتسعفقكلمنهيحج":
            word = word[:-1] + "ـ" * dice.randint(0, 3) + word[-1]
        if vowels and self.vowelled:
            word = "".join(letter + dice.choice(vowels) * (dice.random() < self.vowelled) for letter in word)
        return word


def random_style(code: str, dice: Random, set_aside: bool = False) -> Style:
    script = LANGUAGES[code].script
    vertical = script in UNSPACED and dice.random() < (0.15 if code == "zh" else 0.45)
    return Style(
        dice.choice(families(code, set_aside)),
        "ttb" if vertical else "rtl" if script in RIGHT_TO_LEFT else "ltr",
        dice.choice(["regular"] * 6 + ["bold"] + ["italic"] * (1 if script in SQUARE else 2)),
        pitch=dice.uniform(
            *((2.5, 4) if script in SQUARE else (2.5, 4.2) if script in ("Arab", "Deva") else (2.1, 3.6))
        ),
        space=dice.uniform(0.35, 0.8),
        tracking=dice.choice([0, 0, 0, dice.uniform(-0.08, 0.4)]),
        justified=dice.random() < 0.6,
        tight=dice.random() < 0.3,
    )
