"""Designs drawn at random, after the habits of journals, proceedings, typists, books and magazines."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

from docsum_gui.layout import PageSize
from workshop.typeset.design import A4, LETTER, Design, Margins, Style
from workshop.typeset.faces import BUILT_IN, TIMES, Family
from workshop.typeset.furnishing import Genre

T = TypeVar("T")

GENRES: dict[Genre, int] = {
    "journal": 54,
    "conference": 12,
    "typescript": 9,
    "manuscript": 6,
    "book": 11,
    "magazine": 8,
}
RUNNING = (
    ("", "", ""),
    ("", "{page}", ""),
    ("", "", "{page}"),
    ("{journal}", "", "{page}"),
    ("{title}", "", "{page}"),
    ("", "{title}", "{page}"),
    ("{authors}", "", "{journal}"),
    ("{journal}", "", "Page {page} of 12"),
)
TIMES_X_HEIGHT = 0.45  # ems


class Dice(Random):
    def pick(self, *options: T) -> T:
        return self.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random() < probability


def random_genre(seed: int) -> Genre:
    return Random(f"genre {seed}").choices(list(GENRES), list(GENRES.values()))[0]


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

    headings = _headings(dice, genre, body, display)
    design = replace(
        page,
        body=body,
        headings=headings,
        indent_after_heading=dice.chance(0.4),
        heading_rule=genre == "journal" and dice.chance(0.08),
        drop_cap=dice.pick(2, 3, 4)
        if dice.chance({"magazine": 0.8, "book": 0.3, "journal": 0.05}.get(genre, 0))
        else 0,
        quotation=smaller(0.5).but(before=0.5, after=0.5, italic=dice.chance(0.25)),
        **_front(dice, genre, page, text, headings[0], smaller(0.35), smaller(0.1)),
        **_displays(dice, text, smaller(0.22), smaller(0.15), smaller(0.45)),
        **_back(dice, body, headings, smaller(0.2), smaller(0.25)),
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
        line_numbers=dice.pick(1, 1, 5) if dice.chance({"manuscript": 0.7, "typescript": 0.12}.get(genre, 0)) else 0,
        chapters=genre == "book" and dice.chance(0.4),
        cover=genre in ("journal", "typescript") and dice.chance(0.05),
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


def _headings(dice: Dice, genre: Genre, body: Style, display: Family) -> tuple[Style, Style, Style]:
    """Each level looks unlike the body and unlike the level above."""
    bold, italic, capitals = {"bold": True}, {"italic": True}, {"case": "capitals"}
    large = {"size": body.size * dice.uniform(1.1, 1.9 if genre == "book" else 1.4)}
    looks: list[list[dict[str, Any]]] = [
        [bold | large] * 5
        + [
            bold,
            bold,
            bold | capitals,
            bold | capitals,
            bold | capitals | large,
            large,
            capitals,
            {"case": "small capitals"},
        ],
        [
            bold,
            bold,
            bold,
            italic,
            italic,
            bold | italic,
            bold | {"size": body.size * 1.08},
            {"size": body.size * 1.15},
        ],
        [italic, italic, bold | italic, bold],
    ]
    plain = Style(
        display, body.size, refined=body.refined, leading=min(body.leading, 1.25), grey=dice.pick(0, 0, 0, 0, 0.3)
    )
    centred, chosen, styles = dice.chance(0.7 if genre == "book" else 0.2), [], []
    for level, options in enumerate(looks):
        chosen.append(dice.choice([look for look in options if look not in chosen]))
        space = body.leading / 1.2 * 0.85**level
        style = plain.but(
            **chosen[-1], before=dice.uniform(0.9, 1.9) * space, after=dice.pick(0, 0.3, 0.5, 0.9) * space
        )
        if "size" not in chosen[-1] and dice.chance((0.03, 0.2, 0.55)[level]) and genre != "book":
            style = style.but(run_in=dice.pick(".", ".", ":", "", ".—"), before=dice.pick(0, 0.6, 1))
        styles.append(style.but(align="centre") if centred and (not level or dice.chance(0.3)) else style)
    return styles[0], styles[1], styles[2]


def _front(
    dice: Dice, genre: Genre, page: Design, text: Style, heading: Style, abstract: Style, small: Style
) -> dict[str, Any]:
    journal = genre == "journal"
    side = journal and page.paper.width > 500 and dice.chance(0.3)
    align = "left" if side or dice.chance(0.7 if journal or genre == "magazine" else 0.1) else "centre"
    scale = dice.uniform(*{"journal": (1.35, 2.5), "magazine": (2.4, 4.2)}.get(genre, (1.15, 1.8)))
    title = Style(
        dice.pick(heading.family, heading.family, text.family), text.size * scale, dice.chance(0.7), align=align
    )
    run_in = abstract.but(bold=True, italic=dice.chance(0.2), run_in=dice.pick(".", ":", "", "—"))
    spaced_out = heading.but(size=text.size, bold=False, case="capitals", tracking=0.25, after=0.6, run_in=None)
    return {
        "banner": title.but(
            size=text.size * dice.pick(0.8, 0.9, 1.3, 2, 2.8), italic=dice.chance(0.3), after=dice.uniform(1, 2.5)
        )
        if journal and dice.chance(0.75)
        else None,
        "title": title.but(
            case="capitals" if dice.chance(0.12 if journal else 0.3) else "",
            after=dice.uniform(0.4, 1.2),
            leading=dice.uniform(1.05, 1.3),
        ),
        "authors": title.but(
            size=text.size * dice.uniform(1, 1.25), bold=dice.chance(0.4), after=dice.uniform(0.4, 1.2)
        ),
        "addresses": small.but(align=align, italic=dice.chance(0.4), hyphenated=False),
        "addresses_at": dice.pick("head", "head", "side" if side else "foot") if journal else "head",
        "imprint": small.but(
            align="left" if side else dice.pick("left", text.align),
            before=dice.pick(0, 0.4, 0.8),
            size=min(small.size, 8) if side else small.size,
        ),
        "imprint_at": "side"
        if side
        else dice.pick("head", "after abstract", "foot", "foot", "end")
        if journal
        else "foot",
        "side": dice.pick("abstract", "first page", "every page" if page.columns == 1 else "first page"),
        "wide_foot": dice.chance(0.35),
        "abstract": abstract.but(bold=dice.chance(0.12), italic=dice.chance(0.07), before=dice.pick(0, 0.4)),
        "abstract_label": dice.pick(
            heading, heading, heading, heading.but(size=text.size), run_in, run_in, spaced_out, None, None
        ),
        "abstract_word": dice.pick(*["Abstract"] * 7, "ABSTRACT", "Summary"),
        "abstract_in_column": dice.chance(0.65 if genre == "conference" else 0.25),
        "abstract_inset": dice.pick(0, 0, dice.uniform(15, 0.13 * page.width)),
        "abstract_frame": dice.pick("none", "none", "none", "box", "shade", "rules") if journal else "none",
        "blank_abstract": dice.chance(0.25),
    }


def _displays(dice: Dice, text: Style, caption: Style, table: Style, box: Style) -> dict[str, Any]:
    caption = caption.but(
        align=dice.pick(text.align, text.align, "left", "centre"), italic=dice.chance(0.1), bold=dice.chance(0.07)
    )
    label = caption.but(bold=dice.chance(0.7), case=dice.pick("", "", "", "capitals", "small capitals"))
    return {
        "caption": caption,
        "caption_label": label.but(run_in=dice.pick(".", ".", ":", "", " |", None)),
        "table": table.but(align=dice.pick("left", "centre"), leading=dice.uniform(1.15, 1.6), hyphenated=False),
        "table_rules": dice.pick("three", "three", "three", "rows", "grid", "stripes", "none"),
        "figure_frame": dice.pick("none", "none", "none", "none", "box", "rules"),
        "side_box": box.but(before=0.5),
        "side_box_frame": dice.pick("box", "shade", "rules"),
        "pull_quote": Style(
            box.family,
            text.size * dice.pick(1, 1.3, 1.6, 1.9),
            dice.chance(0.5),
            dice.chance(0.5),
            align=dice.pick("left", "centre"),
        ),
    }


def _back(dice: Dice, body: Style, headings: Sequence[Style], small: Style, reference: Style) -> dict[str, Any]:
    run_in = small.but(bold=True, before=0.9, run_in=dice.pick(":", ".", ""))
    heading = dice.pick(
        headings[0], headings[0], headings[0], headings[1], small.but(bold=True, before=1, align="left"), run_in
    )
    hang = dice.pick(-1, -1.5, -2, 0)
    return {
        "back_heading": heading,
        "back": body if heading in headings and dice.chance(0.7) else small,
        "reference": reference.but(indent=hang, before=dice.pick(0, 0, 0.4) if hang else 0.6),
    }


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
    )
