"""Books, bundles, newsletters and legal papers in random designs, with the truth of their parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pymupdf

from docsum_gui.core.layout import PageSize
from docsum_gui.structure.layout.page_numbers import PageNumber
from workshop.typeset.article import Article, Heading, Paragraph
from workshop.typeset.design import LETTER, Design, Margins, Style
from workshop.typeset.dice import Dice
from workshop.typeset.faces import BUILT_IN, Family
from workshop.typeset.front import Front
from workshop.typeset.galley import Galley
from workshop.typeset.genres import random_design
from workshop.typeset.lines import kept, set_text
from workshop.typeset.paging import Pager, add_running_heads
from workshop.typeset.printing import print_pages
from workshop.typeset.prose import Writer, invent_article
from workshop.typeset.strips import PrintedLine, Strip, rule, spaced, stack
from workshop.typeset.truth import Role
from workshop.typeset.variety import random_article

NUMBER_WORDS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight")
NAMES = ("Marsh", "Reed", "Heron", "Alder", "Fenwick", "Sedge", "Willow", "Brook", "Teal", "Rushton")
# One that ends in a space shares its line with the title.
CHAPTER_LABELS = (
    *("Chapter {roman}", "Chapter {n}", "Chapter {word}", "Lecture {roman}", "Chapter {roman}. "),
    *("{n}", "{roman}", "{roman}. ", "{n} ", "", ""),
)
DATE = "March 4, 1987"


@dataclass(frozen=True)
class Volume:
    pdf: bytes
    starts: tuple[tuple[int, str], ...]  # the page and the title of each part that is main matter
    labels: tuple[str | None, ...] = ()  # each page's number, printed or not
    title: str | None = None
    author: str | None = None


def random_book(seed: int, families: Sequence[Family] = BUILT_IN, paragraphs: int = 22) -> Volume:
    """A title page, a preface, contents, chapters of about that many paragraphs, and an index, all in one font."""
    dice, writer = Dice(f"book {seed}"), Writer(seed)
    design = _design(seed, families, dice.pick(PageSize(396, 612), PageSize(432, 648)))
    title, author = _title(writer), f"Ada {dice.choice(NAMES)}"
    label = dice.choice(CHAPTER_LABELS)
    inline, runs_on = label.endswith(" "), label[:1] in ("C", "L") and dice.chance(0.25)
    sink = 0 if runs_on else design.height * dice.pick(0, 0.1, 0.2, 0.25)
    style = _display(design, dice.pick(1.3, 1.6, 2) if not sink else dice.pick(1.1, 1.3, 1.6, 2), dice)
    sections, epigraphs = dice.chance(0.4), dice.chance(0.3)
    motto = design.body.but(size=0.85 * design.body.size, italic=dice.chance(0.5), align="centre", indent=0, after=1)

    def opening(*texts: str) -> list[Strip]:
        lines = [line for text in texts for line in set_text(text, style, design.width, Role.TITLE)]
        return kept([Strip(sink or style.pitch * runs_on, opens_page=not runs_on), *spaced(lines, after=style.pitch)])

    strips, names = [], []
    for n in range(1, dice.randint(4, 6) + 1):
        own = Writer(100 * seed + n)
        number = label.format(n=n, roman=PageNumber(0, n, "I"), word=NUMBER_WORDS[n - 1])
        names.append((number, _title(own)))
        strips += opening("".join(names[-1])) if inline else opening(*names[-1])
        strips += set_text(own.sentences(1)[0], motto, design.width, Role.TABLE) if epigraphs else []
        strips += _text(design, own, int(paragraphs * dice.uniform(0.4, 1.5)), sections)
    body = _pages(design, strips)
    firsts = [index for index, page in enumerate(body) for _ in range(_title_count(page, 1 + bool(label) - inline))]
    index = [f"{noun}, 3, 12" for noun in sorted(writer.words["noun"])]
    entry = design.body.but(align="left", indent=0)
    body += _pages(
        design, opening("Index") + [line for text in index for line in set_text(text, entry, 200, Role.TABLE)]
    )
    for place, page in enumerate(body):
        chapter = names[max(sum(first <= place for first in firsts) - 1, 0)][1]
        _add_heads(page, design, place + 1, chapter if place % 2 == 0 else title, runs_on or not _title_count(page, 1))
    before = [
        _title_page(design, style, title, author, series=dice.chance(0.4)),
        Strip(),
        *_pages(design, opening("Preface") + _text(design, writer, 5)),
        *_pages(design, opening("Contents") + _contents(design, names, firsts)),
    ]
    starts = tuple((len(before) + first, " ".join(name).strip()) for name, first in zip(names, firsts, strict=True))
    labels = (*[None] * len(before), *map(str, range(1, len(body) + 1)))
    return Volume(_pdf([*before, *body], design), starts, labels, title, author)


def _title_page(design: Design, style: Style, title: str, author: str, series: bool) -> Strip:
    size, centred = design.body.size, style.but(align="centre", after=2)
    lines = [("The Marshland Series", centred.but(size=1.4 * size))] * series + [
        (title, centred.but(size=2.2 * size)),
        (f"by {author}", centred.but(size=1.2 * size, after=12)),
        ("The Estuary Press, 1911", centred.but(size=size)),
    ]
    return stack(
        [Strip(60), *(line for text, own in lines for line in set_text(text, own, design.width, Role.IMPRINT))]
    )


def _contents(design: Design, names: Sequence[tuple[str, str]], firsts: Sequence[int]) -> list[Strip]:
    entry = design.body.but(align="left", indent=0)
    return [
        stack(set_text(" ".join(name), entry, design.width - 30, Role.TABLE)).put(
            stack(set_text(str(first + 1), entry.but(align="right"), design.width, Role.TABLE))
        )
        for name, first in zip(names, firsts, strict=True)
    ]


def random_bundle(seed: int, families: Sequence[Family] = BUILT_IN, pages: int = 3) -> Volume:
    """Articles and letters, one after another. In half the bundles the articles share a design, as in an issue."""
    dice = Dice(f"bundle {seed}")
    shared, starts = dice.chance(0.5), []
    with pymupdf.open() as bundle:
        for own in range(100 * seed, 100 * seed + 4):
            if not shared and dice.chance(0.3):
                letter = random_letter(own, families)
                pdf, title = letter.pdf, letter.starts[0][1]
            else:
                article = invent_article(own, 12 * pages)
                printed = random_article(
                    article,
                    seed if shared else own,
                    pages,
                    families,
                    dice.pick("journal", "conference") if not shared else "journal",
                    first_page_number=len(bundle) + 1 if shared else 1,
                )
                pdf, title = printed.pdf, article.title
            starts.append((len(bundle), title))
            bundle.insert_pdf(pymupdf.open(stream=pdf))
        return Volume(bundle.tobytes(), tuple(starts))


def random_newsletter(seed: int, families: Sequence[Family] = BUILT_IN) -> Volume:
    """Short stories under a masthead, which follow each other down the columns."""
    dice = Dice(f"newsletter {seed}")
    design = replace(_design(seed, families, LETTER), columns=dice.pick(2, 3), column_rule=dice.chance(0.4))
    title, style = f"The {dice.choice(NAMES)} Courier", _display(design, dice.pick(1.4, 1.6), dice).but(before=1.2)
    masthead = set_text(title, style.but(size=40, align="centre", after=0.3), design.width, Role.IMPRINT)
    dateline = f"Volume 3, Number {1 + seed % 9}    {DATE}"
    masthead += set_text(dateline, design.body.but(align="centre", indent=0), design.width, Role.IMPRINT)
    strips, names = [], []
    for own in map(Writer, range(100 * seed, 100 * seed + 7)):
        names.append(_title(own))
        strips += kept(set_text(names[-1], style, design.column_width, Role.TITLE)) + _text(
            design, own, dice.randint(2, 5)
        )
    pages = _pages(design, strips, [*masthead, rule(design.width, 1, 10)])
    firsts = [index for index, page in enumerate(pages) for _ in range(_title_count(page, 1))]
    for place, page in enumerate(pages):
        _add_heads(page, design, place + 1, title, place > 0)
    return Volume(_pdf(pages, design), tuple(zip(firsts, names, strict=True)), title=title)


def random_law_report(seed: int, families: Sequence[Family] = BUILT_IN) -> Volume:
    """Judgments that follow each other in mid-page, each under its caption."""
    dice, first_page = Dice(f"report {seed}"), 100 + seed % 400
    design = _design(seed, families, PageSize(432, 648))
    style = design.body.but(align="centre", indent=0, bold=dice.chance(0.5), hyphenated=False, after=dice.pick(0, 0.4))
    case, one_line = dice.pick("capitals", "small capitals"), dice.chance(0.3)
    strips, names = [], []
    for own in map(Writer, range(100 * seed, 100 * seed + 3)):
        one, other = dice.sample(NAMES, 2)
        sides = [f"John {one}", "v.", f"The {other} Ferry Company"]
        names.append(" ".join(sides))
        texts = (
            [(f"{sides[0].upper()} v. {other.upper()}", style)]
            if one_line
            else [(side, style if side == "v." else style.but(case=case)) for side in sides]
        )
        names[-1] = texts[0][0] if one_line else names[-1]
        caption = [line for text, look in texts for line in set_text(text, look, design.width, Role.TITLE)]
        court = set_text(
            f"Court of Appeals. Decided {DATE}.",
            style.but(bold=False, before=0.8, after=0.8),
            design.width,
            Role.IMPRINT,
        )
        strips += kept([rule(60, space=16), *caption, *court]) + _text(design, own, dice.randint(6, 12))
        strips += set_text("It is so ordered.", design.body.but(italic=True, align="right"), design.width, Role.BODY)
    pages = _pages(design, strips)
    firsts = [index for index, page in enumerate(pages) for _ in range(_title_count(page, 1 if one_line else 3))]
    for place, page in enumerate(pages):
        _add_heads(page, design, first_page + place, "Reports of Cases", True)
    labels = tuple(map(str, range(first_page, first_page + len(pages))))
    return Volume(_pdf(pages, design), tuple(zip(firsts, names, strict=True)), labels)


def random_motion(seed: int, families: Sequence[Family] = BUILT_IN) -> Volume:
    """One paper under a court's name, with the parties beside the docket number, and numbered paragraphs."""
    dice, writer = Dice(f"motion {seed}"), Writer(seed)
    design = _design(seed, families, LETTER)
    design = replace(design, body=design.body.but(size=12, leading=dice.pick(1.2, 2), indent=3))
    plain = design.body.but(indent=0, align="left", leading=1.2, after=1, hyphenated=False)
    centred = plain.but(align="centre", bold=True, before=1)
    one, other = (name.upper() for name in dice.sample(NAMES, 2))
    kind = dice.pick("MOTION TO DISMISS THE COMPLAINT", "MEMORANDUM IN OPPOSITION", "NOTICE OF APPEAL")
    sides = [(f"{one} FERRY COMPANY,", 0), ("Plaintiff,", 6), ("v.", 3), (f"JOHN {other},", 0), ("Defendant.", 6)]
    caption = stack(line for text, by in sides for line in set_text(text, plain.but(indent=by), 250, Role.TITLE))
    caption.put(stack(set_text("Case No. 87-114", plain, 150, Role.IMPRINT)), 0.6 * design.width, 30)
    court = set_text("UNITED STATES DISTRICT COURT", centred, design.width, Role.IMPRINT)
    galley = Galley(design)
    galley.add_parts([Paragraph(writer.sentences(3), label=f"{n}.") for n in range(1, 12)])
    pages = _pages(design, [*court, caption, *set_text(kind, centred, design.width, Role.TITLE), *galley.strips])
    title = f"{one} FERRY COMPANY v. JOHN {other}: {kind}"
    return Volume(_pdf(pages, design), ((0, title),), title=title)


def random_letter(seed: int, families: Sequence[Family] = BUILT_IN) -> Volume:
    """A letter or a memorandum under a large letterhead, with a subject line."""
    dice, writer = Dice(f"letter {seed}"), Writer(seed)
    design = _design(seed, families, LETTER)
    plain, title = design.body.but(indent=0, align="left", hyphenated=False), _title(writer)
    author, reader = (f"Ada {name}" for name in dice.sample(NAMES, 2))
    blocks = dice.pick(
        [[DATE], [reader, "14 Mill Lane", "Eastbridge"], [f"Re: {title}"], [f"Dear {reader},"]],
        [[f"To: {reader}", f"From: {author}", f"Date: {DATE}", f"Subject: {title}"]],
    )
    strips = set_text(
        "The Harbour Trust", plain.but(size=22, bold=True, align="centre", after=1), design.width, Role.IMPRINT
    )
    for block in blocks:
        strips += spaced(
            [line for text in block for line in set_text(text, plain, design.width, Role.ADDRESS)], after=plain.pitch
        )
    strips += _text(design, writer, dice.randint(3, 8))
    for text in ("Yours sincerely,", author):
        strips += set_text(text, plain.but(before=2), design.width, Role.AUTHOR)
    return Volume(_pdf(_pages(design, strips), design), ((0, title),), title=title)


VOLUMES: dict[str, Callable[[int, Sequence[Family]], Volume]] = {
    "book": random_book,
    "bundle": random_bundle,
    "newsletter": random_newsletter,
    "law-report": random_law_report,
    "motion": random_motion,
    "letter": random_letter,
}


def _design(seed: int, families: Sequence[Family], paper: PageSize) -> Design:
    """One column in a book's fonts, with the page number at the head or at the foot."""
    dice, book = Dice(f"design {seed}"), random_design(seed, families, "book")
    head, foot = dice.pick((("", "{title}", "{page}"), ("", "", "")), (("", "{title}", ""), ("", "{page}", "")))
    body = book.body.but(size=dice.pick(10, 10.5, 11))
    headings = tuple(style.but(size=min(style.size, 1.15 * body.size)) for style in book.headings)
    margins = Margins(54, 72, 54, 64)
    return Design(paper, margins, 1, body=body, headings=headings, running=book.running, head=head, foot=foot)  # type: ignore[arg-type]


def _display(design: Design, scale: float, dice: Dice) -> Style:
    case, align = dice.pick("", "capitals"), dice.pick("centre", "centre", "left")
    bold = dice.chance(0.5) or (scale < 1.2 and not case)
    return Style(design.body.family, scale * design.body.size, bold, case=case, align=align, after=0.6)  # type: ignore[arg-type]


def _title(writer: Writer) -> str:
    return writer.fill("The {adjective} {topic} and the {noun}").title()


def _text(design: Design, writer: Writer, paragraphs: int, sections: bool = False) -> list[Strip]:
    galley = Galley(design)
    for place in range(paragraphs):
        heading = [Heading(writer.fill("{measure} of the {noun}").capitalize())] * (sections and place % 7 == 3)
        galley.add_parts([*heading, Paragraph(writer.sentences(writer.rng.randint(3, 6)))])
    return galley.strips


def _pages(design: Design, strips: list[Strip], head: Sequence[Strip] = ()) -> list[Strip]:
    return list(Pager(design, Front(list(head), Strip(), Strip()), strips).pages())


def _title_count(page: Strip, blocks_each: int) -> int:
    """How many parts begin on the page, if the title of each is so many blocks."""
    tags = (mark.words[0][1].tag for _, _, mark in page.marks if isinstance(mark, PrintedLine))
    return -(-len({tag.block for tag in tags if tag.role is Role.TITLE}) // blocks_each)


def _add_heads(page: Strip, design: Design, number: int, title: str, with_head: bool) -> None:
    add_running_heads(page, with_head, Article(title, ()), replace(design, first_page_number=number - with_head))


def _pdf(pages: Sequence[Strip], design: Design) -> bytes:
    return print_pages(pages, Article("", ()), design).pdf
