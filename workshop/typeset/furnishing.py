"""Adds what a publisher would to bare text: front and back matter, numbering, citations and displays."""

from collections.abc import Iterator
from dataclasses import replace

from workshop.typeset import filler as stock
from workshop.typeset.article import Article, Heading, Paragraph, SideBox, split_sentences
from workshop.typeset.dice import Dice, Genre
from workshop.typeset.editing import numbered, restyled, with_small_methods
from workshop.typeset.filler import Filler
from workshop.typeset.interleaving import Interleaver
from workshop.typeset.truth import Role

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
    front, back, headings, text, displays = (Filler(article, Dice(f"{part} {seed}")) for part in range(5))
    body = numbered([part for part in article.body if isinstance(part, Heading | Paragraph)], headings.rng, genre)
    if genre == "journal" and text.rng.chance(0.4):
        body = with_small_methods(body)
    parts = Interleaver(displays, genre).parts(restyled(body, text.rng))
    article = replace(article, body=tuple(parts), journal=front.one_of(*JOURNALS))
    if genre in ("book", "magazine"):
        standfirst = SideBox("", (front.prose(1, 1),)) if genre == "magazine" and front.rng.chance(0.4) else None
        return replace(
            article, abstract=(), back=(), authors=front.one_of("", "By {Name} {Name}"), highlights=standfirst
        )
    return replace(_with_front(article, front, genre), back=tuple(_back(article, back, genre)))


def _with_front(article: Article, filler: Filler, genre: Genre) -> Article:
    rng = filler.rng
    addresses = filler.some_of(stock.ADDRESSES, 1, 4)
    names = (article.authors or filler.fill("{Name} {Name}, {Name} K. {Name}")).split(", ")[:9]
    if len(addresses) > 1 and rng.chance(0.7):
        names = [f"{name}^{{{rng.randint(1, len(addresses))}}}" for name in names]
        addresses = tuple(f"^{{{number}}}{address}" for number, address in enumerate(addresses, 1))
    imprint = filler.some_of(stock.IMPRINTS, *((1, 6) if genre == "journal" else (0, 1)))
    label = rng.choice(["**Keywords:**", "**Key words:**", "*Keywords:*", "**KEYWORDS**", "Index Terms—", "Keywords:"])
    keywords = rng.choice([", ", "; ", " · "]).join(filler.one_of("{term}", "{Term} {term}") for _ in range(5))
    return replace(
        article,
        authors=", ".join(names),
        addresses=addresses,
        imprint=imprint if rng.chance(0.6) else tuple(text.replace("**", "") for text in imprint),
        kicker=rng.choice(KICKERS) if genre == "journal" else "",
        keywords=f"{label} {keywords}" if rng.chance(0.6) else "",
        highlights=filler.side_box(False) if genre == "journal" and rng.chance(0.1) else None,
        abstract=_abstract(article, rng),
    )


def _abstract(article: Article, rng: Dice) -> tuple[Paragraph, ...]:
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
    if rng.chance(0.7):
        name = rng.choice(["Acknowledgements", "Acknowledgments", "Acknowledgment", "Acknowledgments", ""])
        thanks = (name, filler.some_of(stock.THANKS, 1, 4), Role.ACKNOWLEDGEMENT)
        sections.insert(rng.randint(0, len(sections)) if name else 0, thanks)
    for name, sentences, role in sections:
        yield from [Heading(name, role=Role.BACK_HEADING)] * bool(name)
        yield Paragraph(sentences, role)
    if rng.chance(0.08):
        return
    if name := rng.choice(["References"] * 8 + ["Bibliography", "Literature Cited", "References and Notes", ""]):
        yield Heading(name, role=Role.BACK_HEADING)
    label, template = rng.choice(["", "", "[{}]", "{}.", "{}.", "{}"]), rng.choice(stock.REFERENCES)
    own = [part.sentences[0][:400] for part in article.back if isinstance(part, Paragraph) and rng.chance(0.9)]
    own = own if rng.chance(0.5) else []
    for number in range(max(2, int(words * rng.uniform(0.004, 0.014)))):
        text = own[number] if number < len(own) else filler.fill(template)
        yield Paragraph((text,), Role.REFERENCE, label.format(number + 1))
