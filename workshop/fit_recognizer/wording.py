"""Text for synthetic lines: prose, words of Europe's languages, numbers, and strings that no language predicts."""

import random
import re
import string
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from pathlib import Path

import pymupdf
import wordfreq

from docsum_gui.recognize.alphabet import FOREIGN, FRACTIONS, LATIN_SYMBOLS, LOWERED, RAISED, SYMBOLS, encode
from workshop.holdout import is_held_out

LANGUAGES = {
    "latin": "en en en en en en fr fr fr de de de es es pt pt it it nl sv da nb fi is pl cs sk sl hu ro tr ca lt lv sh",
    "blackletter": "de de de de de de en da sv",
    "cyrillic": "ru ru ru ru ru uk uk bg mk",
    "greek": "el",
    "unreadable": "en",
}
# The first and last letters of scripts that are not read: Hebrew, Arabic, Devanagari, Thai, Tamil, Georgian, Chinese,
# Japanese and Korean. And of arrows, operators, shapes and ornaments.
UNREAD_LETTERS = (
    "את",
    "את",
    "ﺏﻴ",
    "ﺏﻴ",
    "कह",
    "กฮ",
    "கஹ",
    "აჰ",
    "一龠",
    "一龠",
    "ぁヶ",
    "가힣",
    "↔⇿",
    "⊂⋿",
    "▲☯",
    "✁❧",
)
UNREAD_SIGNS = "₦₪₫₱₴₺฿¤∂∇∈∫∝≡⊕⊥♀♂←↑↓⅕⅙"
# Ways to punctuate a word, and how often. {w} is another word, {n} a number and {d} a digit. What follows "^" is
# raised, and a figure after "~" is lowered.
DRESSES = {
    "{}": 620, "{},": 70, "{}.": 60, "{};": 14, "{}:": 12, "{}?": 7, "{}!": 7, "{}-": 14, "({}": 8, "{})": 6,
    "{}).": 4, "({})": 5, "[{}]": 3, "“{}": 10, "{}”": 4, "{}.”": 5, "{},”": 5, "{}?”": 2, "{}!”": 2, '"{}"': 3,
    "‘{}": 5, "{}’": 3, "{},’": 2, "{}.’": 2, "{}’s": 6, "{}'s": 2, "l’{}": 5, "d’{}": 4, "«{}": 2, "{}»": 2,
    "„{}“": 1, "¿{}": 1, "¡{}": 1, "{}—{w}": 10, "{}—": 3, "—{}": 3, "{}.—{w}": 2, "{}-{w}": 12, "{}/{w}": 3,
    "{}–{w}": 1, "{}*": 2, "{}†": 1, "{}...": 2, "{}.^{n}": 8, "{},^{n}": 4, "{}^{n}": 8, "{}^{n},{n}": 2,
    "{}.^{d}": 6, "{}^{d}": 6, "{}.”^{d}": 2, "{}.^{d}-{n}": 2, "{}^a": 1, "{}^b": 1, "{},^c": 1,
    "^{d}{w}": 4, "{}™": 1, "{}^{d},{d}": 3, "{}^{d},{d},": 2, "{}^{d}*,": 1, "{}^{d},": 3, "{}^{n}.": 4,
    "{}*)": 2, "{}.*)": 1, "*)": 2, "**)": 1, "{}^{d})": 1, "{}/{n}": 1, "{}-{n}": 2, "http://{}.org/{w}": 1,
    "{}_{w}": 1, "{}@{w}.org": 1, "www.{}.com/{w}": 1, "&": 3,
}  # fmt: skip
NUMBER_FORMS = """
{n} {n} {n} {n} {d} {d} {m} {m} {m} {y} {y} {y} {y}, {y}. ({y}) ({y}). {y}; {y}). {n}, {n}. {d}. {m}, {m}. {d}.{n}
0.{m} 0.0{d} {n}.{d} {n}.{d}% {n}% ({n}.{d}) {n},{t} ${n},{t} ${d}.{n} £{m} €{n} {m}–{m}. {m}-{m} {y}-{n} {y}-{y}
{y}–{n} [{n}] [{n},{n}]. [{d}–{n}] {n}({d}):{m}–{m} {y};{n}:{m}-{n}. {n}th {d}1st {d}2nd 3rd {n}°C ±{d}.{d} ± = < >
≤{n} ≥{n} × + −{d}.{n} {n}/{n}/{n} {d}:{n} §{m} § ¶{n} {R} {R}. {R}, {r} {r}. ({r}) {C}{n} {C}{C}{d} {C}{C}-{n} {n}{c}
({c}) p. pp. No. {C}. {C}. {C}.{C}. {C}., {C}{C}, • – — © #{n} {t}{t} 10.{y}/{c}{t} μ{c} {g} {g}-{C} I I a A O 1 1 0 10
11 10^{d} 10^-{d} 10^{n} {d}×10^{d} {y}^{d} {y}.^{n} {y},^{d} {c}^2 {c}^{d} {c}^n cm^3 m^2 {c}{c}^-1 {C}{c}^2+ ^{n}{C}
{n}^th {C}~{d} {C}{C}~2 {C}~2{C} {C}~{d}{C}~{n}{C}~{d} {c}~{d} {C}{C}~{n} {d}{f} {d}{f} {n}{f} {n}{f}, {f} {d}{f}%
{n}{f}d. {n}¢ {s}{m} {s}{n} {s}{d},{t} {s}{n}.{n} ₹{m} {o} {o} {o}{n} {d}{o}{d} {d}‰ {u}{m} {u} {n}{u}
(n={n}) (p<0.0{d}) {c}={d}.{n} {C}{C}{C}{n}{C} {n}{C}, {d}{c} {n}:{m}–{m} {m}:{d}-{n}. [{n}-{n}].
[{d}], 10.{y}/{y}-{n}-{d}
""".split()  # noqa: SIM905
CELL_FORMS = """
{d} {d} {n} {n} {n} {m} {m} {y} [{m}] -{n}- {d}.{d} {n}.{d} {d}.{n} 0.{m} 0.{d}{d} −0.{n} ({n}.{d}) {n}% {n},{t} {n}–{n}
{d}.{n}±0.{n} ± <0.00{d} {n}. [{n}] ({d}.{n}–{d}.{n}) {n}/{n} {n}.{d}* {d}.{n}^a {n}^{d}
""".split()  # noqa: SIM905
LONGEST = 45  # letters of a word; a longer one would fit in no phrase
ROMAN = """
i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxiv xxviii xxxi xl xlii lv xc
""".split()  # noqa: SIM905


class Wording:
    def __init__(self, corpus: Path, script: str, rng: random.Random) -> None:
        self.script, self.rng = script, rng
        folders = [sorted((corpus / name).rglob("*.md")) for name in ("pairs", "genres")]
        texts = [
            path.read_text("utf-8")[:40_000] for paths in folders for path in rng.sample(paths, min(60, len(paths)))
        ]
        self.prose = " ".join(texts).translate(str.maketrans("#_^~*|\\", "       ")).split()
        articles = [path for path in sorted((corpus / "journals").glob("*.pdf")) if not is_held_out(path)]
        printed = " ".join(page.get_text() for path in articles for page in pymupdf.open(path))
        self.printed = [word for word in re.sub("[~^]", " ", printed).split() if len(word) < LONGEST]
        self.figures = [place for place, word in enumerate(self.printed) if re.search(r"\d", word)]

    def line(self, count: int) -> list[str]:
        """That many words of one kind. Letters after a "^" are raised, though written as on the line."""
        if self.script == "unread":
            first, last = map(ord, self.rng.choice(UNREAD_LETTERS))
            letters = [chr(code) for code in range(first, last + 1, 1 + (last - first) // 600)]
            return ["".join(self.rng.choices(letters, k=self.rng.randint(1, 6))) for _ in range(count)]
        kinds = self._prose, self._listed, self._numbers, self._cited, self._cells, self._jumble
        shares = (20, 36, 18, 15, 8, 3) if self.script == "latin" else (0, 86, 10, 0, 0, 4)
        kind: Callable[[int], list[str]] = self.rng.choices(kinds, shares)[0]
        words = kind(count)
        if kind in (self._cited, self._cells):
            return list(map(_shifted, words))
        cases = {"latin": (64, 21, 15), "blackletter": (55, 0, 45)}.get(self.script, (78, 10, 12))
        case = self.rng.choices((str, _in_capitals, str.title), cases)[0]
        return [case(_shifted(word)) if "^" not in word else _shifted(word) for word in words]

    def _prose(self, count: int) -> list[str]:
        if self.script != "latin":
            return self._listed(count)
        start = self.rng.randrange(len(self.prose) - count)
        return self.prose[start : start + count]

    def _listed(self, count: int) -> list[str]:
        rng = self.rng
        words, weights = _word_list(language := rng.choice(LANGUAGES[self.script].split()))
        drawn = rng.choices(words, cum_weights=weights, k=count + 1)
        if language == "de" and rng.random() < 0.7:  # the list is case-folded, which leaves it without this letter
            drawn = [word.replace("ss", "ß") for word in drawn]
        if language == "el":  # and this without its final sigma
            drawn = [re.sub("σ$", "ς", word) for word in drawn]
            drawn = [_polytonic(word, rng) for word in drawn] if rng.random() < 0.4 else drawn
        if language == "ru" and rng.random() < 0.15:  # much as before 1918
            drawn = [re.sub("(?<=[бвдзклмнрстх])$", "ъ", re.sub("и(?=[аеийюя])", "і", word)) for word in drawn]
            drawn = [word.replace("е", "ѣ", rng.randrange(2)) for word in drawn]
        drawn = [word.capitalize() if rng.random() < 0.14 else word for word in drawn]
        dresses = rng.choices(list(DRESSES), list(DRESSES.values()), k=count)
        if self.script in ("cyrillic", "greek"):
            dresses = [
                re.sub("[A-Za-z]+(?![}a-z])", "", dress).replace("“", "«").replace("”", "»") for dress in dresses
            ]
            dresses = [dress.replace("^", "") if dress.endswith("^") else dress for dress in dresses]
        return [
            dress.format(word, w=drawn[-1], n=rng.randint(1, 99), d=rng.randint(1, 9))
            for dress, word in zip(dresses, drawn, strict=False)
        ]

    def _numbers(self, count: int) -> list[str]:
        words = [self._number(NUMBER_FORMS) if self.rng.random() < 0.7 else word for word in self._prose(count)]
        return [re.sub(r"(\d)\d", r"\1\1", word, count=1) if self.rng.random() < 0.1 else word for word in words]

    def _cited(self, count: int) -> list[str]:
        """From the references, tables and statistics of journals, with some figures changed."""
        rng, start = self.rng, max(self.rng.choice(self.figures) - count // 2, 0)
        passage = " ".join(self.printed[start : start + count])
        return re.sub(r"\d", lambda found: str(rng.randrange(10)) if rng.random() < 0.3 else found[0], passage).split()

    def _cells(self, count: int) -> list[str]:
        return [self._number(CELL_FORMS) for _ in range(count)]

    def _number(self, forms: list[str]) -> str:
        rng = self.rng
        fields: dict[str, Callable[[], object]] = {
            "d": lambda: rng.randrange(10),
            "n": lambda: rng.randrange(1, 100),
            "m": lambda: rng.randrange(100, 1000),
            "t": lambda: f"{rng.randrange(1000) * rng.randrange(2):03}",
            "y": lambda: rng.randrange(rng.choice((1000, 1700, 1900)), 2040),
            "r": lambda: rng.choice(ROMAN),
            "R": lambda: rng.choice(ROMAN).upper(),
            "c": lambda: rng.choice(string.ascii_lowercase),
            "C": lambda: rng.choice(string.ascii_uppercase),
            "g": lambda: rng.choice("ααββγδεθκλμπστχωΔηφΣΩ"),
            "f": lambda: rng.choice("½½½½¼¼¾¾" + FRACTIONS),
            "s": lambda: rng.choice("$£€¥₹₽₩"),
            "o": lambda: rng.choice("÷≈≠∞√→×±≤≥"),
            "u": lambda: rng.choice(UNREAD_SIGNS),
        }
        parts = string.Formatter().parse(rng.choice(forms))
        return "".join(f"{literal}{fields[name]() if name else ''}" for literal, name, _, _ in parts)

    def _jumble(self, count: int) -> list[str]:
        rng = self.rng
        if self.script in ("cyrillic", "greek"):
            own = [each for each in SYMBOLS if unicodedata.name(each, "").startswith((self.script.upper(), "NUMERO"))]
            return ["".join(rng.choices(own, k=rng.randint(1, 6))).capitalize() for _ in range(count)]
        marks = [symbol for symbol in LATIN_SYMBOLS[4:] if symbol != "^" and not unicodedata.combining(symbol)]
        pool = rng.choice((string.ascii_lowercase, string.ascii_letters, string.ascii_uppercase + string.digits, marks))
        return ["".join(rng.choices(pool, k=rng.randint(1, 7))) for _ in range(count)]


def _shifted(word: str) -> str:
    """With the figures after "^" and "~" in their raised and lowered forms."""
    word = re.sub(r"\^([-+\d,]*[+\d]|[abcn]$)", lambda found: found[1].translate(str.maketrans(RAISED)), word)
    return re.sub(r"~(\d+)", lambda found: found[1].translate(str.maketrans(LOWERED)), word)


def _in_capitals(word: str) -> str:
    """Greek capitals have no accents."""
    bare = re.sub("(?<=[α-ω])[\u0300-\u0345]+", "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare.upper())


def _polytonic(word: str, rng: random.Random) -> str:
    """A modern Greek word with breathings and the old accents, in places where they might stand."""
    word = unicodedata.normalize("NFD", word)
    word = re.sub("^([αεο][ιυ]|[αεηιουω])", r"\1" + rng.choice("\u0313\u0313\u0314"), word)
    word = re.sub("(?<![εο])(?<![εο][\u0313\u0314])\u0301", rng.choice("\u0301\u0342"), word)
    word = re.sub("\u0301(?=[νς]?$)", rng.choice("\u0301\u0300\u0300"), word)
    word = re.sub("([αηω]\u0342?)$", r"\1" + "\u0345" * (rng.random() < 0.25), word)
    return unicodedata.normalize("NFC", word)


@cache
def _word_list(language: str) -> tuple[list[str], list[float]]:
    """A language's words with their cumulative weights, which are flattened so that rare words come up."""
    words = wordfreq.top_n_list(language, 60_000 if language in ("en", "ru") else 25_000)
    words = [word for word in words if word.isalpha() and FOREIGN not in encode(word)]
    return words, list(accumulate((rank + 10) ** -0.7 for rank in range(len(words))))
