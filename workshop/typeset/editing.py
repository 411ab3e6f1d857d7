"""A publisher's house style for the text: the numbers of headings, citations, emphasis and small print."""

import re
from dataclasses import replace

from workshop.typeset.article import Element, Heading, Paragraph
from workshop.typeset.dice import Dice, Genre

CITATION = re.compile(r" ?(?:\[[\d,–\- ]+\]|\([A-Z][^()]* (?:19|20)\d\d[a-z]?\))([.,;]?)")
HEADING_NUMBER = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.|[A-Z]\.) +")
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
EMPHASES = ("*{}*",) * 6 + ("**{}**", "“{}”", "“{}”", "({})")


def numbered(body: list[Element], rng: Dice, genre: Genre) -> list[Element]:
    """The headings numbered afresh, or not at all. The first may go, or in a letter every one."""
    scheme = rng.choice(["", "", "", "", "1", "1.", "1.", "I.", "1 |"])
    scheme = {"book": rng.choice(["", "Chapter"]), "magazine": ""}.get(genre, scheme)
    if rng.chance(0.35 if genre in ("book", "magazine") else 0.04):
        return [part for part in body if not isinstance(part, Heading)]
    if isinstance(body[0], Heading) and rng.chance(1 if genre == "magazine" else 0.03 if scheme else 0.25):
        body = body[1:]
    counters, parts = [0, 0, 0], []
    for part in body:
        if isinstance(part, Heading):
            level = min(part.level, 3)
            counters[level - 1 :] = [counters[level - 1] + 1, *[0] * (3 - level)]
            text = HEADING_NUMBER.sub("", part.text)
            part = replace(part, text=f"{_number(scheme, counters[:level])} {text}".strip())
        parts.append(part)
    return parts


def _number(scheme: str, counters: list[int]) -> str:
    last = counters[-1]
    if scheme == "I.":
        return (f"{ROMAN[(last - 1) % 12]}.", f"{chr(65 + (last - 1) % 26)}.", f"{last})")[len(counters) - 1]
    if scheme == "Chapter":
        return f"Chapter {ROMAN[(last - 1) % 12]}." if len(counters) == 1 else ""
    return scheme.replace("1", ".".join(str(max(counter, 1)) for counter in counters))


def restyled(body: list[Element], rng: Dice) -> list[Element]:
    """With the citations raised, perhaps, some words emphasized or quoted, and some questions."""
    raised = rng.choice(["", "", "", "", "{mark}^{{{numbers}}}", "{mark}^{{{numbers}}}", "^{{{numbers}}}{mark}"])
    emphasis = rng.choice([0, 0.03, 0.1, 0.25])  # share of the sentences

    questions = rng.choice([0, 0, 0.02, 0.06])

    def cite(match: re.Match[str]) -> str:
        first = rng.randint(1, 40)
        numbers = rng.choice([f"{first}", f"{first}", f"{first},{first + 1}", f"{first}–{first + 3}"])
        return raised.format(mark=match[1], numbers=numbers)

    def restyle(sentence: str) -> str:
        sentence = CITATION.sub(cite, sentence) if raised else sentence
        spans = list(re.finditer(r"(?<= )[A-Za-z]{4,}(?: [a-z]{4,})?(?=[ .,])", sentence))
        if spans and "*" not in sentence and rng.chance(emphasis):
            span = rng.choice(spans)
            sentence = sentence[: span.start()] + rng.choice(EMPHASES).format(span[0]) + sentence[span.end() :]
            return sentence.replace("”.", ".”").replace("”,", ",”")
        if sentence.endswith(".") and rng.chance(questions):
            return sentence[:-1] + rng.pick("?", "?", "?", "!")
        return sentence

    return [replace(p, sentences=tuple(map(restyle, p.sentences))) if isinstance(p, Paragraph) else p for p in body]


def with_small_methods(body: list[Element]) -> list[Element]:
    """Methods that come last are set in smaller type."""
    sections = [place for place, part in enumerate(body) if isinstance(part, Heading) and part.level == 1]
    if not sections or "method" not in str(body[sections[-1]]).lower():
        return body
    return body[: sections[-1]] + [
        replace(p, small=True) if isinstance(p, Paragraph) else p for p in body[sections[-1] :]
    ]
