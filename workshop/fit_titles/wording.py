"""Invents the words of a document's first pages, from phrases.txt, real titles and prose, and made-up names."""

import calendar
import re
import string
from collections.abc import Callable
from pathlib import Path

from faker import Faker

from docsum_gui.structure.layout.page_numbers import PageNumber
from workshop.typeset.dice import Dice

LOCALES = ("en_US",) * 8 + ("en_GB", "en_IN", "de_DE", "fr_FR", "it_IT", "es_ES", "nl_NL", "pl_PL", "sv_SE", "tr_TR")
FOREIGN = ("fr_FR", "de_DE", "it_IT", "es_ES", "la")
STOCK = 4000  # of each kind of made-up name
PROSE_OF_A_TEXT = 1500  # words


class Wording:
    def __init__(self, texts: list[Path], dice: Dice) -> None:
        """`texts` are Markdown files, which lend their titles, headings and prose."""
        self.dice, self.choices = dice, _phrases() | _made_up(dice) | _borrowed(texts)
        self.house_style: int | None = None  # while it is set, the seed of every sketch's type and margins
        self._prose = self.choices.pop("prose")
        self.choices["word"] = sorted({word for word in self._prose if word.isalpha() and word.islower() and word[3:]})
        self.change_topic()
        self._rules: dict[str, Callable[[], str]] = {
            "Word": lambda: self.fill("{word}").title(),
            "phrase": self._phrase,
            "prose": lambda: self.prose(dice.randint(6, 24)),
            "ABC": lambda: "".join(dice.choices(string.ascii_uppercase, k=dice.randint(1, 4))),
            "I": lambda: dice.choice(string.ascii_uppercase[:23]),
            "year": lambda: str(dice.randint(dice.pick(1750, 1900, 1950, 1950), 2025)),
            "roman": lambda: str(PageNumber(0, dice.randint(1, 14), "I")),
        }

    def fill(self, template: str) -> str:
        """One of the texts that a template stands for."""
        if "[" not in template and "{" not in template:
            return template
        template = re.sub(r"\[([,:.]{2})\]", lambda marks: self.dice.choice(marks[1]), template)
        template = re.sub(r"\[([^][]*)\]", lambda optional: optional[1] * self.dice.chance(0.5), template)
        return re.sub(r"\{(\w+)\}", lambda name: self._one(name[1]), template).strip()

    def change_topic(self) -> None:
        """From now on a share of the prose comes from one text."""
        first = self.dice.randrange(len(self._prose) - 2 * PROSE_OF_A_TEXT)
        self._topic = first, first + PROSE_OF_A_TEXT, self.dice.uniform(0.2, 0.8)

    def prose(self, words: int) -> str:
        first, stop, share = self._topic
        start = self.dice.randrange(*(first, stop) if self.dice.chance(share) else (0, len(self._prose) - words))
        return " ".join(self._prose[start : start + words])

    def _one(self, name: str) -> str:
        return self._rules[name]() if name in self._rules else self.fill(self.dice.choice(self.choices[name]))

    def _phrase(self) -> str:
        words = re.findall(r"[^\W\d_]+", self.prose(self.dice.randint(3, 9)))
        return re.sub(r"^(?:\w{1,3} )+|(?: \w{1,4})+$", "", " ".join(words)) or "things"


def _phrases() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("phrases.txt").read_text(encoding="utf-8").splitlines()
    rules = (line.split(": ", 1) for line in lines if line and not line.startswith("#"))
    return {name: choices.split(" | ") for name, choices in rules}


def _made_up(dice: Dice) -> dict[str, list[str]]:
    Faker.seed(dice.random())
    fakers = {locale: Faker(locale, use_weighting=False) for locale in sorted({*LOCALES, *FOREIGN})}
    american, anywhere = [fakers["en_US"]] * STOCK, [fakers[dice.choice(LOCALES)] for _ in range(STOCK)]
    kinds = {"street": "street_address", "zip": "zipcode", "phone": "basic_phone_number"}
    kinds |= {kind: kind for kind in ("state", "country", "company", "email")}
    numbers = {"n": (1, 10), "m": (1, 10), "day": (1, 29), "nn": (10, 100), "nnn": (100, 1000)}
    return (
        {name: [getattr(faker, kind)() for faker in american[::8]] for name, kind in kinds.items()}
        | {name: list(map(str, range(*limits))) for name, limits in numbers.items()}
        | {
            "first": [faker.first_name() for faker in anywhere],
            "surname": [faker.last_name() for faker in anywhere],
            "city": [faker.city() for faker in anywhere[::4]],
            "foreign": [fakers[dice.choice(FOREIGN)].sentence(5).rstrip(".") for _ in range(STOCK // 4)],
            "name": [
                *("{first} {surname}", "{first} {I}. {surname}", "{I}. [{I}. ]{surname}") * 2,
                *("{first} {first} {surname}", "{author}", "{author}"),
            ],
            "month": calendar.month_name[1:],
            "mon": calendar.month_abbr[1:],
            "weekday": calendar.day_name[:],
        }
    )


def _borrowed(texts: list[Path]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {"headline": [], "heading": [], "author": [], "prose": []}
    for path in texts:
        title, *blocks = re.sub(r"[][{}]", "", path.read_text(encoding="utf-8")).split("\n\n")
        found["headline"] += [title.lstrip("# ")] * (" v. " not in title)
        found["heading"] += [own.lstrip("# ") for own in blocks if own.startswith("#") and 2 < own.count(" ") < 9][:6]
        if blocks and all(name.istitle() and 0 < name.count(" ") < 3 for name in blocks[0].split(", ")):
            found["author"] += [name for name in blocks[0].split(", ") if not name.startswith("#")]
        found["prose"] += " ".join(own for own in blocks[1:] if not own.startswith("#")).split()[:PROSE_OF_A_TEXT]
    return found
