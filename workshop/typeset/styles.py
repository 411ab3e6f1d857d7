"""Random styles for the parts of a design, to go with its body text."""

from collections.abc import Sequence
from typing import Any

from workshop.typeset.design import Align, Design, Style
from workshop.typeset.dice import Dice, Genre
from workshop.typeset.faces import Family


def heading_styles(dice: Dice, genre: Genre, body: Style, display: Family) -> tuple[Style, Style, Style]:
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


def front_styles(
    dice: Dice, genre: Genre, page: Design, text: Style, heading: Style, abstract: Style, small: Style
) -> dict[str, Any]:
    journal = genre == "journal"
    side = journal and page.paper.width > 500 and dice.chance(0.35)
    align: Align = "left" if side or dice.chance(0.7 if journal or genre == "magazine" else 0.1) else "centre"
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
        "dark_banner": dice.chance(0.15),
        "author_grid": genre == "conference" and dice.chance(0.6),
        "keywords_beside": dice.chance(0.5),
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


def display_styles(dice: Dice, text: Style, caption: Style, table: Style, box: Style) -> dict[str, Any]:
    caption = caption.but(
        align=dice.pick(text.align, text.align, "left", "centre"), italic=dice.chance(0.1), bold=dice.chance(0.07)
    )
    label = caption.but(bold=dice.chance(0.7), case=dice.pick("", "", "", "capitals", "small capitals"))
    return {
        "caption": caption,
        "caption_beside": dice.chance(0.15),
        "caption_label": label.but(run_in=dice.pick(".", ".", ":", "", " |", None)),
        "table": table.but(align=dice.pick("left", "centre"), leading=dice.uniform(1.15, 1.6), hyphenated=False),
        "table_rules": dice.pick("three", "three", "three", "rows", "grid", "stripes", "none"),
        "dark_table_head": dice.chance(0.1),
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


def back_styles(dice: Dice, body: Style, headings: Sequence[Style], small: Style, reference: Style) -> dict[str, Any]:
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
