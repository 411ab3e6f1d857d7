"""Designs drawn at random, after the habits of journals, proceedings, typists, books and magazines."""

from collections.abc import Sequence
from dataclasses import replace

from docsum_gui.core.layout import PageSize
from workshop.typeset.design import A4, LETTER, Design, Margins, Style
from workshop.typeset.dice import Dice, Genre, random_genre
from workshop.typeset.faces import BUILT_IN, TIMES, Family
from workshop.typeset.styles import back_styles, display_styles, front_styles, heading_styles

RUNNING = (
    ("", "", ""),
    ("", "{page}", ""),
    ("", "", "{page}"),
    ("{journal}", "", "{page}"),
    ("{title}", "", "{page}"),
    ("", "{title}", "{page}"),
    ("{authors}", "", "{journal}"),
    ("{journal}", "", "Page {page}"),
)
TIMES_X_HEIGHT = 0.45  # ems


def random_design(seed: int, families: Sequence[Family] = BUILT_IN, genre: Genre | None = None) -> Design:
    dice, genre = Dice(f"design {seed}"), genre or random_genre(seed)
    page = _page(dice, genre)
    body = _body(dice, genre, families, page.columns)
    display = _family(dice, families, "sans") if dice.chance(0.5) and genre in ("journal", "magazine") else body.family
    text = body.but(indent=0, before=0, leading=min(body.leading, 1.3))

    def smaller(same: float = 0.2) -> Style:
        """For matter beside the body, which `same` of the time is in the body's own font."""
        if dice.chance(same) or genre == "typescript":
            return text
        return text.but(size=body.size * dice.uniform(0.76, 0.93), family=dice.pick(body.family, display))

    headings = heading_styles(dice, genre, body, display)
    design = replace(
        page,
        body=body,
        headings=headings,
        indent_after_heading=dice.chance(0.4),
        heading_mark=dice.pick("rule", "rule", "shade") if genre == "journal" and dice.chance(0.12) else "none",
        drop_cap=dice.pick(2, 3, 4)
        if dice.chance({"magazine": 0.8, "book": 0.3, "journal": 0.05}.get(genre, 0))
        else 0,
        quotation=smaller(0.5).but(before=0.5, after=0.5, italic=dice.chance(0.25)),
        **front_styles(dice, genre, page, text, headings[0], smaller(0.35), smaller(0.1)),
        **display_styles(dice, text, smaller(0.22), smaller(0.15), smaller(0.45)),
        **back_styles(dice, body, headings, smaller(0.2), smaller(0.25)),
        footnote=smaller(0.05).but(indent=dice.pick(0, 0, 1)),
        running=smaller(0.25).but(italic=dice.chance(0.3), case=dice.pick("", "", "", "capitals", "small capitals")),
    )
    return _typewritten(design, dice) if genre == "typescript" else design


def _family(dice: Dice, families: Sequence[Family], kind: str) -> Family:
    if kind == "serif" and TIMES in families and dice.chance(0.15):  # far the commonest face on paper
        return TIMES
    return dice.choice([family for family in families if family.kind == kind] or families)


def _page(dice: Dice, genre: Genre) -> Design:
    columns = {
        "journal": dice.pick(1, 1, 2, 2, 2, 2, 2, 2, 3),
        "conference": dice.pick(1, 2, 2, 2),
        "magazine": dice.pick(2, 3, 3),
    }.get(genre, 1)
    paper, margin = (
        dice.pick(A4, LETTER, PageSize(595, 791)),
        dice.uniform(38, 62) if columns > 1 else dice.uniform(66, 105),
    )
    if genre == "book" or (genre == "journal" and columns == 1 and dice.chance(0.25)):
        paper, margin = dice.pick(PageSize(396, 612), PageSize(432, 648), PageSize(468, 684)), dice.uniform(40, 58)
    head = dice.choice(RUNNING)
    return Design(
        paper=paper,
        margins=Margins(margin, dice.uniform(58, 84), margin * dice.uniform(0.85, 1.1), dice.uniform(54, 80)),
        columns=columns,
        gutter=dice.uniform(11, 26 if columns < 3 else 16),
        column_rule=dice.chance(0.3 if genre == "magazine" else 0.04),
        line_numbers=dice.pick(1, 1, 5)
        if dice.chance({"manuscript": 0.7, "typescript": 0.12, "conference": 0.1}.get(genre, 0))
        else 0,
        chapters=genre == "book" and dice.chance(0.4),
        cover=genre in ("journal", "typescript") and dice.chance(0.05),
        title_page=genre in ("typescript", "manuscript", "book") and dice.chance(0.25),
        stamp=dice.chance(0.12),
        head=head,
        foot=dice.choice([row for row in RUNNING if ("{page}" in "".join(row)) != ("{page}" in "".join(head))]),
        running_rule=dice.chance(0.35),
        first_page_number=dice.pick(1, 1, dice.randint(2, 1500)),
        floats_at=dice.pick("top", "top", "bottom", "here") if columns > 1 else dice.pick("top", "here", "here"),
        footnote_rule=dice.chance(0.7),
    )


def _body(dice: Dice, genre: Genre, families: Sequence[Family], columns: int) -> Style:
    typed = genre in ("typescript", "manuscript")
    family = _family(dice, families, "mono" if genre == "typescript" else "sans" if dice.chance(0.2) else "serif")
    size = dice.uniform(10.5, 12) if typed else dice.uniform(*{1: (9.5, 11.5), 2: (8.8, 10.6), 3: (8.5, 9.6)}[columns])
    justified, indented = dice.chance(0.15 if typed else 0.8), dice.chance(0.75)
    return Style(
        family=family,
        size=size * (TIMES_X_HEIGHT / family.face().x_height) ** 0.7,  # faces with large letters are set smaller
        refined=dice.chance(0.7),
        tracking=dice.pick(0, 0, 0, dice.uniform(-0.015, 0.02)),
        leading=dice.pick(1.15, 1.5, 2, 2)
        if typed
        else dice.uniform(1.1, 1.36) * (family.face().x_height / TIMES_X_HEIGHT) ** 0.5,
        align="justify" if justified else "left",
        hyphenated=dice.chance(0.8 if justified else 0.2),
        indent=(dice.uniform(2, 4) if typed else dice.uniform(0.9, 2.2)) * indented,
        before=dice.uniform(0.45, 1.2) if not indented or dice.chance(0.12) else 0,
        sentence_space=dice.pick(1, 2) if typed else dice.pick(1, 1, 1, 1.4),
    )


def _typewritten(design: Design, dice: Dice) -> Design:
    """One size and no bold: a typist has only capitals, underlining and space."""
    plain = design.body.but(indent=0, before=0, align="left", leading=1.15, hyphenated=False)
    heading = plain.but(before=design.body.leading * 1.2, after=design.body.leading * 0.6)
    first = heading.but(case="capitals", underlined=dice.chance(0.4), align=dice.pick("left", "centre"))
    second = heading.but(underlined=True, align=dice.pick("left", "left", first.align))
    return replace(
        design,
        title=first.but(align="centre", leading=design.body.leading, after=2),
        authors=plain.but(align="centre", after=1),
        addresses=plain.but(align="centre"),
        abstract=design.body.but(leading=dice.pick(1.15, design.body.leading)),
        abstract_label=first,
        headings=(first, second, second.but(run_in=dice.pick(".", ".-", ":"))),
        back_heading=first,
        back=design.body,
        caption=plain,
        caption_label=plain.but(run_in=dice.pick(".", ".-")),
        running=plain,
        footnote_rule=True,
    )
