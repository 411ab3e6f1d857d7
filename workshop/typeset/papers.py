"""Papers that are no articles, in random designs: manuals, contracts, judgments, mathematics, stories and bulletins."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from workshop.typeset.article import Article, Element, Heading, Listing, Paragraph, SideBox, shortened
from workshop.typeset.design import Design, Margins, Style
from workshop.typeset.dice import Dice, Genre
from workshop.typeset.editing import ROMAN, restyled
from workshop.typeset.faces import BUILT_IN, COURIER, Family
from workshop.typeset.filler import CELLS, Filler
from workshop.typeset.furnishing import furnish
from workshop.typeset.genres import random_design
from workshop.typeset.printing import Printed, make_pages, print_pages
from workshop.typeset.truth import Role
from workshop.typeset.variety import words_on_a_page

PROGRAMS = (
    (">>> {term} = {term}({n})", "def {term}({term}, {term}):", "    return {term} + {n}", "    print({term})",
     "for {term} in {term}:", "    if {term} == '{term}':", "        {term}.{term}({term})", "# {phrase}", "{Term}"),
    ("{n}0 PRINT {AB}", "{n}0 LET {AB} = {AB} + {n}", "{n}0 IF {AB} > {n} GOTO {n}0", "{n}0 REM {PHRASE}", "RUN",
     "{n}0 FOR I = 1 TO {n}", "{n}0 END", "{TERM} {TERM}", "{AB}{n}: {TERM} {AB},{n}"),
    ("(defun {term} ({term} {term})", "  (cond (({term} x) nil)", "    (t ({term} (cdr x)))))",
     "({term} '{term}) => {n}", "  (setq {term} {n})  ;{phrase}", "({TERM} {AB} {AB})"),
    ("$ {term} {term} --{term} {term}.c", "{Term} {term} {n}.", "A {term}/{term}/{term}.h", "{term}: {phrase}",
     "[{term}]", "{term} = /{term}/{term}", "{Phrase}", "begin", "  {term} := {term}[{n}];", "end"),
)  # fmt: skip
ITEMS = ("{Term}", "{Term} {term}", "{Phrase}", "{phrase}", "{Name} {Name}, {Term}", "{n} {term} {term}")
MARKINGS = ("CONFIDENTIAL", "SECRET", "DRAFT", "{Term} {Term}", "FOR OFFICIAL USE ONLY", "UNCLASSIFIED")
SIGNATURES = (
    *("{NAME} {TERM} COMPANY", "By: ______________", "{Name} {Name}, Secretary", "Respectfully submitted,", "ATTEST:"),
    *("{n} {Name} Street", "{Name}, {Name} {year}", "Dated: {date}", "{NAME} {NAME}", "Notary Public", "Its President"),
)
OFFERS = (
    *("{TERM} {TERM}", "Only ${n}.{n}!", "Call {year}-{year} today.", "{Phrase} {phrase}."),
    *("{n} {Name} Street, {Name}", "{NAME} & {NAME}", "{Phrase}!", "Write for our free {term}."),
)  # fmt: skip
CASE_NAME = re.compile(r"(?:[A-Z][\w.]* )+v\.(?: [A-Z][\w.]*)+|\b(?:Id|Ibid)\.")
POINTERS = ("Figure {n} shows {phrase} {phrase}.", "Table {n} lists {phrase}.", "FIG. {n} is a {phrase} {phrase}.")
PARCEL = "Lots {n} through {n}, {Name} Park No. {n}, Section {n}, Range {n} East, {Name} Township, {Name} County, "
SECTION_NAMES = ("{Term}", "{Term} {Term}", "{Term} of {Term}", "{Term} and {Term} of the {Term} {Term}", "{Phrase}")
STATEMENTS = ("Theorem", "Lemma", "Proposition", "Definition", "Corollary", "Example", "Remark")
SPEECHES = ("“{Phrase}?”", "“{Phrase},” said {Name}.", "“Yes.”", "“{Phrase}!” cried {Name}.", "{Phrase}.", "“No, sir.”")

Dressed = tuple[Article, Design]


def random_paper(source: Article, seed: int, kind: str, pages: int, families: Sequence[Family] = BUILT_IN) -> Printed:
    """The first pages of a paper of one of the `PAPERS`, made from an article's sentences."""
    dress, genres = PAPERS[kind]
    dice = Dice(f"{kind} {seed}")
    genre = dice.choice(genres)
    design = replace(random_design(seed, families, genre), chapters=False, cover=False)
    design = design if dice.chance(0.3) else replace(design, title_page=False, line_numbers=0)
    article = shortened(source, int(0.7 * pages * words_on_a_page(design)))
    filler = Filler(source, dice)
    article, design = dress(article, _with_margins(design, filler), filler, genre)
    return print_pages(make_pages(article, design)[:pages], article, design)


def _with_margins(design: Design, filler: Filler) -> Design:
    """Running heads that lie close to the text or look like headings, and a marking on every page."""
    dice = filler.rng
    loud = design.headings[1].but(size=min(design.headings[1].size, 11), run_in=None)
    return replace(
        design,
        running=loud if dice.chance(0.3) else design.running,
        footnote_rule=design.footnote_rule or design.footnote.size == design.body.size,
        running_gap=dice.uniform(7, 22),
        marking=filler.one_of(*MARKINGS) if dice.chance(0.2) else "",
    )


def _plain(design: Design, dice: Dice) -> Style:
    """For a listing: the text's font, perhaps smaller, with some space round it."""
    size, leading = design.body.size * dice.pick(1, 1, 0.9), dice.pick(1.2, design.body.leading)
    return design.body.but(size=size, leading=leading, align="left", indent=0, before=0, after=dice.uniform(0.4, 1.3))


def _bare(article: Article, body: Sequence[Element], filler: Filler) -> Article:
    return Article(article.title, tuple(body), journal=filler.fill("{Term} {Term}"))


def _manual(article: Article, design: Design, filler: Filler, genre: Genre) -> Dressed:
    """Program text, lists and tables among the paragraphs, or straight under a heading; perhaps contents first."""
    dice, body = filler.rng, []
    article = furnish(_with_more_headings(article, filler), dice.getrandbits(32), genre)
    plain, program, rate = _plain(design, dice), dice.choice(PROGRAMS), dice.pick(0.2, 0.4, 0.6)
    code = plain.but(family=dice.pick(COURIER, COURIER, plain.family), bold=dice.chance(0.2), hyphenated=False)
    for part, following in zip(article.body, (*article.body[1:], None), strict=True):
        listed = isinstance(part, Heading | Paragraph) and dice.chance(rate)
        listed &= not (isinstance(following, Paragraph) and following.resumes)
        if listed and isinstance(part, Paragraph) and dice.chance(0.6):
            part = replace(part, sentences=(*part.sentences[:-1], part.sentences[-1].rstrip(".") + ":"))
        elif isinstance(part, Paragraph) and not part.resumes and dice.chance(0.15):
            part = replace(part, sentences=(filler.one_of(*POINTERS), *part.sentences))
        body += [part, _listing(filler, plain, code, program)] if listed else [part]
    if dice.chance(0.4):
        body[:0] = _contents(filler, design, plain)
        design = replace(design, title_page=dice.chance(0.5))
    if design.columns == 1 and design.paper.width > 500 and not design.side_width and dice.chance(0.3):
        design = replace(design, margins=design.margins._replace(left=200, right=50), headings_beside=True)
    return replace(article, body=tuple(body)), design


def _with_more_headings(article: Article, filler: Filler) -> Article:
    body: list[Element] = []
    for part in article.body:
        if isinstance(part, Paragraph) and body and isinstance(body[-1], Paragraph) and filler.rng.chance(0.25):
            body.append(Heading(filler.one_of("{Term}", "{Term} {Term}", "{Phrase}"), filler.rng.pick(1, 2, 2, 3)))
        body.append(part)
    return replace(article, body=tuple(body))


def _listing(filler: Filler, plain: Style, code: Style, program: Sequence[str]) -> Listing:
    dice = filler.rng
    inset, count = dice.pick(0, 0.04, 0.08, 0.15), dice.randint(1, dice.pick(3, 6, 14))
    match dice.pick("program", "program", "list", "table", "table"):
        case "program":
            return Listing(tuple((filler.one_of(*program),) for _ in range(count)), code, (inset,))
        case "list":
            label, item = dice.pick("", "• ", "– ", "{}. ", "({}) "), dice.choice(ITEMS)
            items = tuple((label.format(number) + filler.fill(item),) for number in range(1, count + 3))
            return Listing(items, plain.but(before=dice.pick(0, 0, 0.5)), (inset,))
    columns = [dice.choice(ITEMS), *dice.choices((*CELLS, "{Phrase}", "${n},{n}0"), k=dice.pick(1, 1, 2, 3))]
    head = [tuple(filler.one_of("**{Term}**", "**{TERM}**") for _ in columns)] * dice.chance(0.5)
    rows = (*head, *(tuple(map(filler.fill, columns)) for _ in range(count + 1)))
    first = dice.uniform(0.35, 0.55)
    stops = (inset, *(first + (1 - first) * place / (len(columns) - 1) for place in range(len(columns) - 1)))
    return Listing(rows, plain.but(before=dice.pick(0, 0, 0.6)), stops)


def _contents(filler: Filler, design: Design, plain: Style) -> list[Listing]:
    dice, rows, page = filler.rng, [], 1
    label, emphasis = dice.pick("", "{chapter}.{section} ", "Section {section}. "), dice.pick("{}", "**{}**")
    emphasis = dice.pick("", "{chapter} ", "{roman}. ", "CHAPTER {chapter} ") + emphasis
    for chapter in range(1, dice.randint(3, 7)):
        for section in range(dice.randint(1, 6)):
            name = filler.one_of("{Phrase}", "{Term} {Term}", "{Term} and {Term}")
            name = f"   {label}{name}" if section else emphasis.replace("{}", name)
            name = name.format(chapter=chapter, section=section, roman=ROMAN[chapter - 1])
            rows.append((name, str(page := page + dice.randint(0, 4))))
    title, leader = design.headings[0].but(after=1, run_in=None), dice.pick(" ", " ", ". ", ".")
    return [
        Listing(((dice.pick("Contents", "Table of Contents"),),), title, role=Role.CONTENTS),
        Listing(tuple(rows), plain.but(after=3), (0, 0.92), Role.CONTENTS, leader, dice.chance(0.6)),
    ]


def _contract(article: Article, design: Design, filler: Filler, genre: Genre) -> Dressed:
    """Articles of numbered sections, whose names mostly run in, with clauses, side notes and signatures."""
    dice = filler.rng
    plain = design.body.but(indent=0, align="left", hyphenated=False)
    looks: dict[str, Any] = dice.pick(
        {"underlined": True}, {"underlined": True}, {"bold": True}, {"case": "capitals"}, {"italic": True}
    )
    run_in, indent = dice.pick(".", ".", ".", ".", ":", None), dice.pick(0, 3, 5)
    section = plain.but(**looks, before=1, after=0.5, run_in=run_in, indent=indent * dice.chance(0.7))
    division = plain.but(bold=dice.chance(0.5), case="capitals", align=dice.pick("centre", "centre", "left"))
    design = replace(
        design,
        body=design.body.but(before=dice.uniform(0.5, 1.1), indent=indent, sentence_space=dice.pick(1, 2)),
        heading_tab=dice.pick(0, 0, 1.5, 2.5),
        headings=(division.but(before=dice.uniform(1, 2), after=dice.uniform(0, 1)), section, section),
        hang=dice.uniform(2.4, 4),
        drop_cap=0,
    )
    if noted := design.columns == 1 and not design.side_width and dice.chance(0.25):
        left, right = dice.sample([0.27 * design.paper.width, 45], 2)
        design = replace(design, margins=Margins(left, design.margins.top, right, design.margins.bottom))
    body = [*_sections(article, filler, noted), _signatures(filler, design)]
    return _bare(article, body, filler), design


def _sections(article: Article, filler: Filler, noted: bool) -> Iterator[Element]:
    dice, division, section = filler.rng, 0, 0
    number = dice.pick("Section {s}.", "Section {s}.", "{d}.{s}", "{d}.{s}.", "Section {d}.0{s}", "{s}.", "§ {d}{s}.")
    word, named = dice.pick("Article", "Article", "Chapter", "Part", ""), dice.chance(0.8)
    sentences = article.sentences
    while sentences:
        if not section or dice.chance(0.2):
            division, section = division + 1, section * ("{d}" not in number)
            label, name = f"{word} {ROMAN[division % 12]}", filler.one_of("{Term}", "{Term} and {Term}", "{Phrase}")
            yield from (Heading(label), Heading(name)) if word and dice.chance(0.8) else (Heading(f"{label}. {name}"),)
        section, count = section + 1, dice.randint(1, 4)
        own, sentences, label = sentences[:count], sentences[count:], number.format(d=division, s=section)
        if named and not noted:
            yield Heading(f"{label} {filler.one_of(*SECTION_NAMES)}", 2)
            if dice.chance(0.1):  # the name stands alone
                yield from _clauses(filler)
                continue
        else:
            own[0] = f"{label} {own[0]}"
        own += [filler.fill(PARCEL * dice.randint(1, 3) + "as recorded.")] * dice.chance(0.06)
        own = [text.upper() for text in own] if dice.chance(0.03) else own  # as a disclaimer is
        clauses = dice.chance(0.3)
        own[-1] = own[-1].rstrip(".") + ":" if clauses else own[-1]
        yield Paragraph(tuple(own), side_note=filler.one_of("{Phrase}.", "{Term} of {term}.") if noted else "")
        yield from _clauses(filler) if clauses else ()


def _clauses(filler: Filler) -> Iterator[Paragraph]:
    """Whole sentences, or else the branches of the one before."""
    dice = filler.rng
    marks, count, whole = dice.pick("abcdef", "123456", "ABCDEF"), dice.randint(2, 5), dice.chance(0.6)
    form, depth, hangs = dice.pick("({})", "({})", "{}."), dice.pick(0, 1, 1, 2), dice.chance(0.7)
    for place, label in enumerate(map(form.format, marks[:count]), 1):
        text = filler.prose(1, 1) if whole else filler.fill("{phrase} {phrase} {phrase}") + ".;"[place < count]
        text, label = (text, label) if hangs else (f"{label} {text}", "")
        yield Paragraph((text,), label=label, depth=depth, resumes="" if whole or place == 1 else "sentence")


def _signatures(filler: Filler, design: Design) -> Listing:
    dice = filler.rng
    stops = dice.pick((0,), (0.5,), (0, 0.5))
    rows = tuple(tuple(filler.one_of(*SIGNATURES) for _ in stops) for _ in range(dice.randint(3, 7)))
    return Listing(rows, _plain(design, dice).but(before=dice.pick(0, 0.5, 1), after=2), stops, Role.SIGNATURE)


def _judgment(article: Article, design: Design, filler: Filler, genre: Genre) -> Dressed:
    """Long footnotes, quotations, numbered paragraphs, centred headings that may look like the text, and an order."""
    dice, body, notes = filler.rng, [], 0
    mark, rate = dice.pick("^{{{}}}", "^{{{}}} ", "{}. ", "**{}.** "), dice.pick(0.15, 0.4, 0.6)
    numbered = dice.chance(0.25)
    for place, part in enumerate(article.body, 1):
        if isinstance(part, Heading) and len(part.text) < 4 and dice.chance(0.7):
            part = replace(part, text=filler.one_of("{Term}", part.text + ". {Phrase}", "Background", "Discussion"))
        elif isinstance(part, Paragraph):
            part = replace(part, sentences=tuple(CASE_NAME.sub(r"*\g<0>*", text) for text in part.sentences))
            part = replace(part, quoted=part.sentences[0].startswith("“"), label=f"{place}." * numbered)
            if dice.chance(rate):
                notes += 1
                part = replace(part, footnote=mark.format(notes) + filler.prose(1, dice.pick(1, 3, 7, 10)))
        body.append(part)
    order = dice.pick("It is so ordered.", "Affirmed.", "Reversed and remanded.", "Judgment affirmed.")
    body += [Paragraph((dice.pick("{}", "*{}*").format(order),), depth=dice.pick(0, 5)), _signatures(filler, design)]
    centred = design.body.but(indent=0, align="centre", before=dice.uniform(0.6, 1.5), after=dice.uniform(0.3, 1))
    headings = (centred, *design.headings[1:]) if dice.chance(0.4) else design.headings
    design = replace(design, headings=headings, footnote=design.footnote.but(before=dice.pick(0, 0.7)), hang=2.5)
    return _bare(article, body, filler), replace(design, drop_cap=0)


def _mathematics(article: Article, design: Design, filler: Filler, genre: Genre) -> Dressed:
    """Statements and proofs, whose labels are no headings, with formulas in and between the lines."""
    dice, body = filler.rng, []
    label = dice.pick("**{word} {n}.**", "**{word} 2.{n}**", "**1.{n} {word}.**", "*{word} {n}.*", "{WORD} {n}.")
    words, slanted, proof = dice.sample(STATEMENTS, 3), dice.chance(0.6), dice.pick("*Proof.*", "**Proof:**", "PROOF.")
    article = furnish(article, dice.getrandbits(32), genre)
    for place, part in enumerate(article.body):
        if not isinstance(part, Paragraph) or part.label or part.resumes or dice.chance(0.3):
            body.append(part)
            continue
        word, text = dice.choice(words), filler.prose(1, 1).replace("*", "")
        stated = label.format(word=word, WORD=word.upper(), n=place), f"*{text}*" if slanted else text
        sentences = (re.sub(r" \w{7} ", lambda _: f" {filler.formula('').text} ", one) for one in part.sentences)
        body += [Paragraph(stated)] if body and isinstance(body[-1], Paragraph) else []
        body += [filler.formula(dice.pick("", f"({place})"))] * dice.chance(0.5)
        body.append(replace(part, sentences=(*[proof] * dice.chance(0.5), *sentences)))
    return replace(article, body=tuple(body)), replace(design, body=design.body.but(before=dice.uniform(0.3, 1)))


def _story(article: Article, design: Design, filler: Filler, genre: Genre) -> Dressed:
    """Short speeches among the paragraphs, and verse."""
    dice, body = filler.rng, []
    for part in restyled([part for part in article.body if isinstance(part, Paragraph)], dice):
        body.append(part)
        body += [Paragraph((filler.one_of(*SPEECHES),)) for _ in range(dice.pick(0, 0, 1, 3, 7))]
        if dice.chance(0.06):
            verse = tuple((filler.one_of("{Phrase},", "{Phrase}", "{Phrase};"),) for _ in range(4))
            body.append(Listing(verse, _plain(design, dice), (0.15,)))
    return _bare(article, body, filler), design


def _bulletin(article: Article, design: Design, filler: Filler, genre: Genre) -> Dressed:
    """Advertisements, and lines that say where a story goes on."""
    dice, body = filler.rng, []
    plain = _plain(design, dice)
    jump = plain.but(bold=dice.chance(0.5), italic=dice.chance(0.5), align=dice.pick("left", "centre", "right"))
    for part in furnish(_with_more_headings(article, filler), dice.getrandbits(32), genre).body:
        body.append(part)
        if isinstance(part, Paragraph) and dice.chance(0.12):
            body.append(SideBox(filler.one_of(*ITEMS[:3]), filler.some_of(OFFERS, 3, 7), dice.chance(0.2), True))
        elif isinstance(part, Paragraph) and dice.chance(0.08):
            line = filler.one_of("(Continued on page {n})", "Continued from page {n}", "(continued from p. {n})")
            body.append(Listing(((line,),), jump, role=Role.RUNNING_HEAD))
        elif isinstance(part, Paragraph) and dice.chance(0.08):
            body.append(_listing(filler, plain, plain, ITEMS))
    return _bare(article, body, filler), design


# How each kind is dressed, and the genres whose designs it takes.
PAPERS: dict[str, tuple[Callable[[Article, Design, Filler, Genre], Dressed], tuple[Genre, ...]]] = {
    "manual": (_manual, ("typescript", "manuscript", "book", "conference")),
    "contract": (_contract, ("typescript", "typescript", "manuscript", "manuscript", "book")),
    "judgment": (_judgment, ("typescript", "manuscript", "book", "conference", "conference")),
    "mathematics": (_mathematics, ("typescript", "book", "conference")),
    "story": (_story, ("book", "book", "typescript")),
    "bulletin": (_bulletin, ("magazine",)),
}
