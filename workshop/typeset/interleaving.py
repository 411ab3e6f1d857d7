"""Putting figures, tables, formulas, lists, boxes and footnotes among an article's paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from workshop.typeset.article import Element, Paragraph, PullQuote
from workshop.typeset.dice import Genre
from workshop.typeset.filler import Filler

FINISHED = re.compile(r"[.?!][\"'”’)\]*]*(?:\^?[{\[]?[\d,– ]+[}\]]?)?$")
LAST_FLOAT = 0.88  # of the way through the body; a later one would often come after the references


class Interleaver:
    def __init__(self, filler: Filler, genre: Genre) -> None:
        rng, scholarly = filler.rng, genre not in ("book", "magazine")
        self.filler, self.rng, self.genre, self.scholarly = filler, rng, genre, scholarly
        self.rates = {  # for each paragraph
            "figure": rng.pick(0, 0.08, 0.15, 0.2) if genre != "book" else 0.03,
            "table": rng.pick(0, 0.05, 0.12) * scholarly,
            "formula": rng.pick(0, 0, 0, 0.08, 0.3) * scholarly,
            "box": rng.pick(0, 0, 0.06) * (genre in ("journal", "magazine")),
            "pull quote": 0.12 * (genre == "magazine"),
            "list": rng.pick(0, 0, 0.07),
            "quotation": rng.pick(0, 0, 0, 0.08),
            "footnote": rng.pick(0, 0, 0.2) if genre == "journal" else rng.pick(0, 0.2) * (genre != "magazine"),
            "number": genre in ("typescript", "manuscript") and rng.chance(0.15),  # as in a judgment
        }
        self.figure_word = rng.pick("Figure", "Figure", "Fig.", "FIG.")
        self.formula_number = rng.pick("({})", "({})", "")
        self.counts: Counter[str] = Counter()

    def parts(self, body: list[Element]) -> Iterator[Element]:
        lacks_formula = False
        for place, part in enumerate(body):
            if not isinstance(part, Paragraph):
                lacks_formula = False
                yield part
                continue
            has = {name for name, rate in self.rates.items() if self.rng.chance(rate) and place > 1}
            if lacks_formula and part.sentences[0][0].islower():
                part, has = replace(part, resumes="sentence"), set()
            if not isinstance(body[place - 1], Paragraph):
                has.discard("quotation")
            yield from self._paragraph(part, has)
            # Markdown articles have lost their displayed formulas, and left the sentences that led to them open.
            lacks_formula = not FINISHED.search(part.sentences[-1])
            if lacks_formula:
                yield self._formula()
            elif place < LAST_FLOAT * len(body):
                yield from self._floats(has)

    def _next(self, kind: str) -> int:
        self.counts[kind] += 1
        return self.counts[kind]

    def _paragraph(self, paragraph: Paragraph, has: set[str]) -> Iterator[Element]:
        filler, (first, *others) = self.filler, paragraph.sentences
        if "footnote" in has and "^" not in first:
            mark = f"^{{{self._next('footnote')}}}"
            paragraph = replace(paragraph, sentences=(first + mark, *others), footnote=mark + filler.prose(1, 3))
        if "number" in has:
            yield replace(paragraph, label=f"{self._next('paragraph')}.")
        elif "figure" in has and self.genre == "magazine" and len(others) > 3:
            yield replace(filler.figure("", False, "photograph"), caption=filler.one_of("", "{Phrase}"), wrapped=True)
            yield paragraph
        elif "formula" in has and others:
            yield from self._round_formula(paragraph)
        elif "list" in has and len(others) > 1:
            label = self.rng.pick("•", "•", "–", "{}.", "({})")
            yield replace(paragraph, sentences=paragraph.sentences[:1])
            yield from (Paragraph((text,), label=label.format(number)) for number, text in enumerate(others, 1))
        else:
            yield replace(paragraph, quoted="quotation" in has)

    def _floats(self, has: set[str]) -> Iterator[Element]:
        filler, rng = self.filler, self.rng
        if "figure" in has:
            label = f"{self.figure_word} {self._next('figure')}" * (self.genre != "magazine")
            yield filler.figure(label, rng.chance(0.4), "" if self.scholarly else "photograph")
        if "table" in has:
            yield filler.table(f"Table {self._next('table')}", rng.chance(0.5))
        if "box" in has:
            yield filler.side_box(rng.chance(0.3))
        if "pull quote" in has:
            yield PullQuote(filler.one_of("“{Phrase} {phrase} {phrase}.”", "{Phrase} {phrase}"))

    def _formula(self) -> Element:
        return self.filler.formula(self.formula_number.format(self._next("formula")))

    def _round_formula(self, paragraph: Paragraph) -> Iterator[Element]:
        """A formula after one of the paragraph's sentences, or in the middle of it."""
        cut = self.rng.randrange(1, len(paragraph.sentences))
        (*before, last), after = paragraph.sentences[:cut], paragraph.sentences[cut:]
        inside = last.endswith(".") and self.rng.chance(0.6)
        if inside:
            last = last[:-1] + self.rng.pick(":", " as", ", given by")
            after = (self.filler.fill("where *x* is the {term} and *K*_{m} is the {term} of the {term}."), *after)
        yield replace(paragraph, sentences=(*before, last))
        yield self._formula()
        yield Paragraph(after, small=paragraph.small, resumes="sentence" if inside else "paragraph")
