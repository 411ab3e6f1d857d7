"""Text for synthetic lines: prose, words of Europe's languages, numbers, and strings that no language predicts."""

import random
import re
import string
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from pathlib import Path

import wordfreq

from docsum_gui.recognize.alphabet import SYMBOLS, encode

LANGUAGES = """
en en en en en fr fr fr de de de es es pt pt it it nl sv da nb fi is pl cs sk sl hu ro tr ca lt lv sh
""".split()  # noqa: SIM905
OTHER_SCRIPTS = ("ru", "ru", "uk", "el", "el", "he")
# Ways to punctuate a word, and how often. {w} is another word, and {n} a number.
DRESSES = {
    "{}": 620, "{},": 70, "{}.": 60, "{};": 14, "{}:": 12, "{}?": 7, "{}!": 7, "{}-": 14, "({}": 8, "{})": 6,
    "{}).": 4, "({})": 5, "[{}]": 3, "“{}": 10, "{}”": 4, "{}.”": 5, "{},”": 5, "{}?”": 2, "{}!”": 2, '"{}"': 3,
    "‘{}": 5, "{}’": 3, "{},’": 2, "{}.’": 2, "{}’s": 6, "{}'s": 2, "l’{}": 5, "d’{}": 4, "«{}": 2, "{}»": 2,
    "„{}“": 1, "¿{}": 1, "¡{}": 1, "{}—{w}": 10, "{}—": 3, "—{}": 3, "{}.—{w}": 2, "{}-{w}": 12, "{}/{w}": 3,
    "{}–{w}": 1, "{}*": 2, "{}†": 1, "{}...": 2, "{}.^{n}": 5, "{},^{n}": 3, "{}^{n}": 4, "{}^{n},{n}": 2,
    "{}_{w}": 1, "{}@{w}.org": 1, "www.{}.com/{w}": 1, "&": 3,
}  # fmt: skip
NUMBER_FORMS = """
{n} {n} {n} {n} {d} {d} {m} {m} {m} {y} {y} {y} {y}, {y}. ({y}) ({y}). {y}; {y}). {n}, {n}. {d}. {m}, {m}. {d}.{n}
0.{m} 0.0{d} {n}.{d} {n}.{d}% {n}% ({n}.{d}) {n},{t} ${n},{t} ${d}.{n} £{m} €{n} {m}–{m}. {m}-{m} {y}-{n} {y}-{y}
{y}–{n} [{n}] [{n},{n}]. [{d}–{n}] {n}({d}):{m}–{m} {y};{n}:{m}-{n}. {n}th {d}1st {d}2nd 3rd {n}°C ±{d}.{d} ± = < >
≤{n} ≥{n} × + −{d}.{n} {n}/{n}/{n} {d}:{n} §{m} § ¶{n} {R} {R}. {R}, {r} {r}. ({r}) {C}{n} {C}{C}{d} {C}{C}-{n} {n}{c}
({c}) p. pp. No. {C}. {C}. {C}.{C}. {C}., {C}{C}, • – — © #{n} {t}{t} 10.{y}/{c}{t} μ{c} {g} {g}-{C} I I a A O 1 1 0
10 11
""".split()  # noqa: SIM905
ROMAN = """
i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxiv xxviii xxxi xl xlii lv xc
""".split()  # noqa: SIM905


class Wording:
    def __init__(self, corpus: Path, rng: random.Random) -> None:
        self.rng = rng
        folders = [sorted((corpus / name).rglob("*.md")) for name in ("pairs", "genres")]
        texts = [
            path.read_text("utf-8")[:40_000] for paths in folders for path in rng.sample(paths, min(60, len(paths)))
        ]
        self.prose = " ".join(texts).translate(str.maketrans("#_^*|\\", "      ")).split()
        self.lists = {language: _word_list(language) for language in (*LANGUAGES, *OTHER_SCRIPTS)}

    def line(self, count: int) -> list[str]:
        """That many words of one kind. What follows a "^" is raised."""
        kinds: list[Callable[[int], list[str]]] = [self._prose, self._listed, self._numbers, self._folios, self._jumble]
        words = self.rng.choices(kinds, (28, 43, 22, 4, 3))[0](count)
        case = self.rng.choices((str, str.upper, str.title), (80, 9, 11))[0]
        return [case(word) for word in words]

    def foreign(self, count: int) -> list[str]:
        words, weights = self.lists[self.rng.choice(OTHER_SCRIPTS)]
        return [word for word in self.rng.choices(words, cum_weights=weights, k=count) if not word.isascii()]

    def _prose(self, count: int) -> list[str]:
        start = self.rng.randrange(len(self.prose) - count)
        return self.prose[start : start + count]

    def _listed(self, count: int) -> list[str]:
        rng = self.rng
        words, weights = self.lists[language := rng.choice(LANGUAGES)]
        drawn = rng.choices(words, cum_weights=weights, k=count + 1)
        if language == "de" and rng.random() < 0.7:  # the list is case-folded, which leaves it without this letter
            drawn = [word.replace("ss", "ß") for word in drawn]
        drawn = [word.capitalize() if rng.random() < 0.14 else word for word in drawn]
        dresses = rng.choices(list(DRESSES), list(DRESSES.values()), k=count)
        return [
            dress.format(word, w=drawn[-1], n=rng.randint(1, 40)) for dress, word in zip(dresses, drawn, strict=False)
        ]

    def _numbers(self, count: int) -> list[str]:
        words = [self._number() if self.rng.random() < 0.7 else word for word in self._prose(count)]
        return [re.sub(r"(\d)\d", r"\1\1", word, count=1) if self.rng.random() < 0.1 else word for word in words]

    def _folios(self, count: int) -> list[str]:
        return [
            self.rng.choice(("{}", "{}", "{}", "[{}]", "-{}-")).format(self.rng.randrange(1, 400)) for _ in range(count)
        ]

    def _number(self) -> str:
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
            "g": lambda: rng.choice("ααββγδεθκλμπστχωΔ"),
        }
        parts = string.Formatter().parse(rng.choice(NUMBER_FORMS))
        return "".join(f"{literal}{fields[name]() if name else ''}" for literal, name, _, _ in parts)

    def _jumble(self, count: int) -> list[str]:
        rng = self.rng
        marks = [symbol for symbol in SYMBOLS[4:] if symbol != "^" and not "\u0300" <= symbol <= "\u036f"]
        pool = rng.choice((string.ascii_lowercase, string.ascii_letters, string.ascii_uppercase + string.digits, marks))
        return ["".join(rng.choices(pool, k=rng.randint(1, 7))) for _ in range(count)]


@cache
def _word_list(language: str) -> tuple[list[str], list[float]]:
    """A language's words with their cumulative weights, which are flattened so that rare words come up."""
    words = wordfreq.top_n_list(
        language, 60_000 if language == "en" else 20_000, "best" if language == "en" else "small"
    )
    words = [word for word in words if word.isalpha() and (language in OTHER_SCRIPTS or encode(word))]
    return words, list(accumulate((rank + 10) ** -0.7 for rank in range(len(words))))
