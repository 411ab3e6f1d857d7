"""Dressing bare text as a publisher would: front and back matter, numbering, citations and displays."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from random import Random
from typing import Literal

from workshop.typeset import filler as stock
from workshop.typeset.article import Article, Heading, Paragraph, Part, PullQuote, split_sentences
from workshop.typeset.filler import Filler
from workshop.typeset.truth import Role

Genre = Literal["journal", "conference", "typescript", "manuscript", "book", "magazine"]

CITATION = re.compile(r" ?(?:\[[\d,–\- ]+\]|\([A-Z][^()]* (?:19|20)\d\d[a-z]?\))([.,;]?)")
HEADING_NUMBER = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.|[A-Z]\.) +")
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
ABSTRACT_PARTS = (
    ("Background", "Objective", "Purpose", "Aim"),
    ("Methods",),
    ("Results",),
    ("Conclusions", "Conclusion"),
)
KICKERS = ("", "", "Research Article", "Original Paper", "Review", "Open Access", "Short Communication")
JOURNALS = (
    "Journal of {Term} and {Term}",
    "{Term} Letters {n} ({year}) {n}–{n}",
    "{Term} Research, Vol. {n}, No. {n}",
    "{Term}",
)


def furnish(article: Article, seed: int = 0, genre: Genre = "journal") -> Article:
    """The same seed makes the same choices of style, however long the article."""
    choices = Random(f"furnish {seed}")
    front, back, headings, text, displays = (Filler(article, Random(choices.random())) for _ in range(5))
    body = _numbered([part for part in article.body if isinstance(part, Heading | Paragraph)], headings.rng, genre)
    body = list(_with_displays(_restyled(body, text.rng), displays, genre))
    article = replace(article, body=tuple(body), journal=front.one_of(*JOURNALS))
    if genre in ("book", "magazine"):
        return replace(article, abstract=(), back=(), authors=front.one_of("", "By {Name} {Name}"))
    return replace(_with_front(article, front, genre), back=tuple(_back(article, back, genre)))


def _with_front(article: Article, filler: Filler, genre: Genre) -> Article:
    rng = filler.rng
    addresses = filler.some_of(stock.ADDRESSES, 1, 4)
    names = (article.authors or filler.fill("{Name} {Name}, {Name} K. {Name}")).split(", ")[:9]
    if len(addresses) > 1 and rng.random() < 0.7:
        names = [f"{name}^{{{rng.randint(1, len(addresses))}}}" for name in names]
        addresses = tuple(f"^{{{number}}}{address}" for number, address in enumerate(addresses, 1))
    imprint = filler.some_of(stock.IMPRINTS, *((1, 6) if genre == "journal" else (0, 1)))
    label = rng.choice(["**Keywords:**", "**Key words:**", "*Keywords:*", "**KEYWORDS**", "Index Terms—", "Keywords:"])
    keywords = rng.choice([", ", "; ", " · "]).join(filler.one_of("{term}", "{Term} {term}") for _ in range(5))
    return replace(
        article,
        authors=", ".join(names),
        addresses=addresses,
        imprint=imprint if rng.random() < 0.6 else tuple(text.replace("**", "") for text in imprint),
        kicker=rng.choice(KICKERS) if genre == "journal" else "",
        keywords=f"{label} {keywords}" if rng.random() < 0.6 else "",
        abstract=_abstract(article, rng),
    )


def _abstract(article: Article, rng: Random) -> tuple[Paragraph, ...]:
    """As it is, structured, or none."""
    sentences, roll = [text for paragraph in article.abstract for text in paragraph.sentences], rng.random()
    if roll < 0.72 or len(sentences) < len(ABSTRACT_PARTS):
        return article.abstract if roll > 0.07 else ()
    form, parts = rng.choice(["**{}:** {}", "**{}:** {}", "**{}.** {}", "*{}:* {}", "**{}** {}"]), []
    for place, names in enumerate(ABSTRACT_PARTS):
        first, *others = sentences[place * len(sentences) // 4 : (place + 1) * len(sentences) // 4]
        parts.append((form.format(rng.choice(names), first), *others))
    return tuple(Paragraph(part, Role.ABSTRACT) for part in (parts if roll < 0.92 else [sum(parts, ())]))


def _back(article: Article, filler: Filler, genre: Genre) -> Iterator[Heading | Paragraph]:
    rng = filler.rng
    words = sum(sentence.count(" ") + 1 for sentence in article.sentences)
    names = rng.sample(list(stock.DECLARATIONS), rng.choice([0, 1, 2, 3, 5]) if genre == "journal" else 0)
    sections = [(name, split_sentences(filler.fill(stock.DECLARATIONS[name])), Role.DECLARATION) for name in names]
    if rng.random() < 0.7:
        name = rng.choice(["Acknowledgements", "Acknowledgments", "Acknowledgment", "Acknowledgments", ""])
        thanks = (name, filler.some_of(stock.THANKS, 1, 4), Role.ACKNOWLEDGEMENT)
        sections.insert(rng.randint(0, len(sections)) if name else 0, thanks)
    for name, sentences, role in sections:
        yield from [Heading(name, role=Role.BACK_HEADING)] * bool(name)
        yield Paragraph(sentences, role)
    if rng.random() < 0.08:
        return
    if name := rng.choice(["References"] * 8 + ["Bibliography", "Literature Cited", "References and Notes", ""]):
        yield Heading(name, role=Role.BACK_HEADING)
    label, template = rng.choice(["", "", "[{}]", "{}.", "{}.", "{}"]), rng.choice(stock.REFERENCES)
    own = [part.sentences[0][:400] for part in article.back if isinstance(part, Paragraph) and rng.random() < 0.9]
    own = own if rng.random() < 0.5 else []
    for number in range(max(2, int(words * rng.uniform(0.004, 0.014)))):
        text = own[number] if number < len(own) else filler.fill(template)
        yield Paragraph((text,), Role.REFERENCE, label.format(number + 1))


def _numbered(body: list[Part], rng: Random, genre: Genre) -> list[Part]:
    """The headings numbered afresh, or not at all. The first may go, or in a letter every one."""
    scheme = rng.choice(["", "", "", "", "1", "1.", "1.", "I.", "1 |"])
    scheme = {"book": rng.choice(["", "Chapter"]), "magazine": ""}.get(genre, scheme)
    if rng.random() < (0.35 if genre in ("book", "magazine") else 0.04):
        return [part for part in body if not isinstance(part, Heading)]
    if isinstance(body[0], Heading) and rng.random() < (1 if genre == "magazine" else 0.03 if scheme else 0.25):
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


def _restyled(body: list[Part], rng: Random) -> list[Part]:
    """With the citations raised, perhaps, and some words in italics or bold."""
    raised = rng.choice(["", "", "", "", "{mark}^{{{numbers}}}", "{mark}^{{{numbers}}}", "^{{{numbers}}}{mark}"])
    emphasis = rng.choice([0, 0.03, 0.1, 0.25])  # share of the sentences

    def cite(match: re.Match[str]) -> str:
        first = rng.randint(1, 40)
        numbers = rng.choice([f"{first}", f"{first}", f"{first},{first + 1}", f"{first}–{first + 3}"])
        return raised.format(mark=match[1], numbers=numbers)

    def restyle(sentence: str) -> str:
        sentence = CITATION.sub(cite, sentence) if raised else sentence
        spans = list(re.finditer(r"(?<= )[A-Za-z]{4,}(?: [a-z]{4,})?(?=[ .,])", sentence))
        if spans and "*" not in sentence and rng.random() < emphasis:
            span, mark = rng.choice(spans), rng.choice(["*"] * 6 + ["**"])
            return f"{sentence[: span.start()]}{mark}{span[0]}{mark}{sentence[span.end() :]}"
        return sentence

    return [replace(p, sentences=tuple(map(restyle, p.sentences))) if isinstance(p, Paragraph) else p for p in body]


def _with_displays(body: list[Part], filler: Filler, genre: Genre) -> Iterator[Part]:
    rng, scholarly = filler.rng, genre not in ("book", "magazine")
    rates = {  # for each paragraph
        "figure": rng.choice([0, 0.08, 0.15, 0.2]) if genre != "book" else 0.03,
        "table": rng.choice([0, 0.05, 0.12]) * scholarly,
        "formula": rng.choice([0, 0, 0, 0.08, 0.3]) * scholarly,
        "box": rng.choice([0, 0, 0.06]) * (genre in ("journal", "magazine")),
        "pull quote": 0.12 * (genre == "magazine"),
        "list": rng.choice([0, 0, 0.07]),
        "quotation": rng.choice([0, 0, 0, 0.08]),
        "footnote": rng.choice([0, 0, 0.2] if genre == "journal" else [0, 0.2]) * (genre != "magazine"),
    }
    figure_word, formula_number = rng.choice(["Figure", "Figure", "Fig.", "FIG."]), rng.choice(["({})", "({})", ""])
    figures, tables, formulas, footnotes = count(1), count(1), count(1), count(1)
    for place, part in enumerate(body):
        if not isinstance(part, Paragraph) or place < 2:
            yield part
            continue
        has = {name: rng.random() < rate for name, rate in rates.items()}
        first, *others = part.sentences
        if has["footnote"]:
            mark = f"^{{{next(footnotes)}}}"
            part = replace(
                part, sentences=(first + mark * ("^" not in first), *others), footnote=mark + filler.prose(1, 2)
            )
        if has["figure"] and genre == "magazine" and len(others) > 3:
            yield replace(filler.figure("", False, "photograph"), caption=filler.one_of("", "{Phrase}"), wrapped=True)
            yield part
        elif has["formula"] and others:
            yield from _round_formula(part, filler, formula_number.format(next(formulas)))
        elif has["list"] and len(others) > 1:
            label = rng.choice(["•", "•", "–", "{}.", "({})"])
            yield replace(part, sentences=part.sentences[:1])
            yield from (Paragraph((text,), label=label.format(number)) for number, text in enumerate(others, 1))
        else:
            yield replace(part, quoted=has["quotation"] and isinstance(body[place - 1], Paragraph))
        if has["figure"]:
            label = f"{figure_word} {next(figures)}" * (genre != "magazine")
            yield filler.figure(label, rng.random() < 0.4, "" if scholarly else "photograph")
        if has["table"]:
            yield filler.table(f"Table {next(tables)}", rng.random() < 0.5)
        if has["box"]:
            yield filler.side_box(rng.random() < 0.3)
        if has["pull quote"]:
            yield PullQuote(filler.one_of("“{Phrase} {phrase} {phrase}.”", "{Phrase} {phrase}"))


def _round_formula(paragraph: Paragraph, filler: Filler, number: str) -> Iterator[Part]:
    """A formula after one of the paragraph's sentences, or in the middle of it."""
    cut = filler.rng.randrange(1, len(paragraph.sentences))
    (*before, last), after = paragraph.sentences[:cut], paragraph.sentences[cut:]
    inside = last.endswith(".") and filler.rng.random() < 0.6
    yield replace(
        paragraph, sentences=(*before, last[:-1] + filler.one_of(":", " as", ", given by") if inside else last)
    )
    yield filler.formula(number)
    clause = (filler.fill("where *x* is the {term} and *K* is the {term} of the {term}."),) * inside
    yield Paragraph((*clause, *after), resumes="sentence" if inside else "paragraph")
