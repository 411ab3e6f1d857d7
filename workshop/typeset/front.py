"""The first page's matter: banner, title, authors, addresses, abstract, keywords and imprint."""

from dataclasses import dataclass, replace
from itertools import cycle

from workshop.typeset.article import Article
from workshop.typeset.design import Design
from workshop.typeset.displays import set_display
from workshop.typeset.galley import Galley
from workshop.typeset.lines import label_tokens, set_labelled, set_text, set_tokens
from workshop.typeset.strips import SHADE, Strip, framed, inner_width, rule, shifted, spaced, stack
from workshop.typeset.tokens import Tag
from workshop.typeset.truth import Role

SIDE_GUTTER = 16  # points
COVER_NOTICE = (
    "This copy is supplied by the library for private study and research. Use of it is subject to the terms of the "
    "archive, which forbid further copying without the permission of the publisher. Every copy of any part of it must "
    "carry this notice. For more information, please write to the library."
)


@dataclass(frozen=True)
class Front:
    head: list[Strip]  # across the page
    side: Strip  # down the left of the first page
    foot: Strip


def set_front(article: Article, galley: Galley) -> Front:
    """Also opens the galley, with the abstract if that stands in the first column."""
    design = galley.design
    inset = design.side_width if design.side != "abstract" else 0
    width, gap = design.width - inset, 1.5 * design.body.size
    side_lines = notes(article, design, "side", design.side_width - SIDE_GUTTER)
    if design.side_width and design.keywords_beside:
        keywords = set_text(article.keywords, design.imprint, design.side_width - SIDE_GUTTER, Role.KEYWORDS)
        side_lines += spaced(keywords, gap)
        article = replace(article, keywords="")
    banner, head, side = _banner(article, design), _byline(article, design, width), stack(side_lines)
    if design.title_page:
        head = [Strip(design.height / 5), *head, Strip(opens_page=True)]
    if design.side_width and not inset:
        head += spaced([side.put(stack(_abstract(article, galley, width - design.side_width)), design.side_width)], gap)
        side = Strip()
    elif design.abstract_in_column and not inset:
        galley.add(spaced(_abstract(article, galley, galley.width), after=gap))
    else:
        margin = 0 if inset else design.abstract_inset
        head += spaced(shifted(_abstract(article, galley, width - 2 * margin), margin), gap)
    head = [*banner, *spaced(shifted(head, inset), after=gap)]
    foot_lines = notes(article, design, "foot", width if design.wide_foot or inset else design.column_width)
    if foot_lines and design.footnote_rule:
        foot_lines.insert(0, rule(design.column_width / 2))
    foot = stack(shifted(foot_lines, inset))
    if inset and design.side == "first page":
        galley.open_with(width, design.height - stack(head).height - foot.height - 2 * gap)
    return Front(head, Strip().put(side, y=min(stack(banner).height + 3 * gap, design.height - side.height)), foot)


def set_cover(article: Article, design: Design) -> Strip:
    plain = design.body.but(align="left", indent=0, after=1.5, hyphenated=False)
    texts = [article.title, f"Author(s): {article.authors}", f"Source: {article.journal}", COVER_NOTICE]
    lines = [line for text in texts for line in set_text(text, plain, design.width, Role.IMPRINT)]
    return stack([_emblem(50), *spaced(lines, 40)])


def notes(article: Article, design: Design, place: str, width: float) -> list[Strip]:
    """The addresses and the imprint, if the design puts them at that place."""
    strips: list[Strip] = []
    if design.addresses_at == place:
        style = design.addresses if place == "head" else design.imprint
        strips += [line for text in article.addresses for line in set_text(text, style, width, Role.ADDRESS)]
    if design.imprint_at == place:
        lines = [line for text in article.imprint for line in set_text(text, design.imprint, width, Role.IMPRINT)]
        strips += spaced(lines, design.imprint.size)
    return strips


def _byline(article: Article, design: Design, width: float) -> list[Strip]:
    """The title, and what stands between it and the abstract."""
    kicker = design.imprint.but(size=design.body.size, case="capitals", after=1)
    lines = set_text(article.kicker, kicker, width, Role.IMPRINT) + set_text(
        article.title, design.title, width, Role.TITLE
    )
    if not design.author_grid:
        return (
            lines
            + set_text(article.authors, design.authors, width, Role.AUTHOR)
            + notes(article, design, "head", width)
        )
    names, grid = article.authors.split(", ")[:3], Strip()
    for place, (name, address) in enumerate(zip(names, cycle(article.addresses))):
        cell = set_text(name, design.authors.but(after=0.2), width / len(names) - SIDE_GUTTER, Role.AUTHOR)
        for text in address.split(", "):
            cell += set_text(text, design.addresses, width / len(names) - SIDE_GUTTER, Role.ADDRESS)
        grid.put(stack(cell), place * width / len(names))
    return [*lines, grid]


def _banner(article: Article, design: Design) -> list[Strip]:
    style = design.banner
    if not style or not article.journal:
        return []
    banner = stack(set_text(article.journal, style.but(grey=design.dark_banner), design.width - 50, Role.IMPRINT))
    if style.align == "left" and not design.dark_banner:
        banner.put(_emblem(28), design.width - 28)
    if design.dark_banner or design.abstract_frame == "shade":
        banner.draw(
            f"{0.15 if design.dark_banner else SHADE} g -3 -3 {design.width + 6:.2f} {banner.height + 6:.2f} re f"
        )
    return spaced([banner, *([rule(design.width, 1.5)] if design.running_rule else [])], after=style.after * style.size)


def _emblem(side: float) -> Strip:
    return Strip(side).draw(
        f"{side / 10} 0 0 {side / 10} 0 0 cm 0 0 10 10 re f 1 g 5 1 m 9 8 l 1 8 l f 0 g 4 5 2 2 re f"
    )


def _abstract(article: Article, galley: Galley, width: float) -> list[Strip]:
    design = galley.design
    style, label = design.abstract, design.abstract_label
    frame = design.abstract_frame if article.abstract else "none"
    inner, lines = inner_width(width, frame), []
    for place, paragraph in enumerate(article.abstract):
        tokens = galley.sentence_tokens(paragraph, style)
        if label and not place:
            heading = label_tokens(design.abstract_word, label, Tag(Role.ABSTRACT_LABEL))
            lines += set_labelled(heading, label, tokens, style, inner)
        else:
            lines += set_tokens(tokens, style, inner)
    if design.blank_abstract:
        lines = [Strip(line.height, before=line.before, after=line.after) for line in lines]
    lines += spaced(set_text(article.keywords, style.but(align="left", indent=0), inner, Role.KEYWORDS), style.size)
    if frame != "none" and stack(lines).height < design.height / 2:
        lines = [framed(stack(lines), width, frame)]
    if article.highlights:
        lines.append(set_display(article.highlights, design, width))
    return lines + notes(article, design, "after abstract", width)
