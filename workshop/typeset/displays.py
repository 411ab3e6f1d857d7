"""Setting what stands apart from the running text: figures, tables, formulas, boxes and pull quotes."""

from itertools import accumulate

from workshop.typeset.article import Figure, Formula, Listing, PullQuote, SideBox, Table
from workshop.typeset.design import Design, Style
from workshop.typeset.lines import label_tokens, set_labelled, set_text, set_tokens
from workshop.typeset.strips import SHADE, FigureArea, Strip, framed, inner_width, rule, spaced, stack, turned
from workshop.typeset.tokens import Tag, tokenize
from workshop.typeset.truth import Role

CAPTION_GAP = 6  # points
CELL_PADDING = 4
TABLE_TRIMMINGS = 110  # points, for the caption, the last row and the note
TALLEST = 0.75  # of the text's height: a table or a box is cut short there


def set_display(part: Figure | Table | SideBox | PullQuote, design: Design, width: float) -> Strip:
    match part:
        case Figure():
            strip = _figure(part, design, width)
        case Table(sideways=True):
            strip = Strip(design.height).put(turned(_table(part, design, design.height, width)), y=design.height)
        case Table():
            strip = _table(part, design, width, TALLEST * design.height)
        case SideBox():
            strip = _side_box(part, design, width)
        case PullQuote():
            quote = stack(set_text(part.text, design.pull_quote, width, Role.PULL_QUOTE))
            strip = framed(quote, width, "rules" if design.footnote_rule else "none")
    strip.before = strip.after = 1.3 * design.body.size
    return strip


def set_formula(formula: Formula, design: Design, width: float) -> Strip:
    style, tag = design.body.but(align="centre", indent=0, before=0, after=0, hyphenated=False), Tag(Role.FORMULA)
    measure = width - 3 * style.size
    parts = set_tokens(tokenize(formula.text, style, tag), style, measure)
    if formula.denominator:
        length = min(measure, sum(token.width + token.space for token in tokenize(formula.text, style, tag)))
        parts.append(Strip().put(rule(length), (measure - length) / 2, 1))
        parts += set_tokens(tokenize(formula.denominator, style, tag), style, measure)
    strip = stack(parts)
    for number in set_tokens(tokenize(formula.number, style, tag), style.but(align="right"), width):
        strip.put(number, y=(strip.height - number.height) / 2)
    strip.before = strip.after = 0.7 * style.size
    return strip


def set_listing(listing: Listing, width: float) -> list[Strip]:
    style, strips = listing.style, []
    edges = [stop * width for stop in (*listing.stops, 1)]
    for first, *others in listing.rows:
        inset = 0.6 * style.size * (len(first) - len(first.lstrip()))
        strip = Strip(before=style.before * style.size)
        for cell, left, right in zip((first, *others), (edges[0] + inset, *edges[1:]), edges[1:], strict=False):
            tag, room = Tag(listing.role), right - left - CELL_PADDING
            tokens, is_last = tokenize(cell, style, tag), right == edges[-1]
            if listing.leader.strip() and not is_last:
                dot = tokenize(listing.leader * 10, style, tag)
                spare = room - sum(token.width + token.space for token in tokens)
                count = int(10 * spare / sum(token.width + token.space for token in dot))
                tokens += tokenize(listing.leader * count, style, tag)
            own = style.but(align="right") if listing.leader and is_last else style
            strip.put(stack(set_tokens(tokens, own, room)), left)
        strips.append(strip)
    return spaced(strips, style.after * style.size, style.after * style.size)


def _caption(part: Figure | Table, design: Design, width: float) -> list[Strip]:
    tag = Tag(Role.CAPTION)
    label = label_tokens(part.label, design.caption_label, tag) if part.label else []
    lines = set_labelled(
        label, design.caption_label, tokenize(part.caption, design.caption, tag), design.caption, width
    )
    return spaced(lines, CAPTION_GAP, CAPTION_GAP)


def _figure(figure: Figure, design: Design, width: float) -> Strip:
    inner = inner_width(width, design.figure_frame)
    beside = 0.27 * inner if design.caption_beside and figure.wide and len(figure.caption) < 300 else 0
    drawn = min(inner - beside, 0.6 * design.height)
    picture = figure.draw(drawn, design.table.but(size=min(design.table.size, 8), leading=1.1))
    picture.marks.append((0, 0, FigureArea(drawn, picture.height)))
    whole = Strip().put(picture, (inner + beside - drawn) / 2)
    if beside:
        whole.put(stack(_caption(figure, design, beside - 2 * CAPTION_GAP)))
    else:
        whole = stack([whole, *_caption(figure, design, inner)])
    return framed(whole, width, design.figure_frame)


def _table(table: Table, design: Design, width: float, height: float) -> Strip:
    style, tag, rules = design.table, Tag(Role.TABLE), design.table_rules
    rows = [row[: max(2, int(width / (6.5 * style.size)))] for row in table.rows]
    shares = [min(max(map(len, column)), 30) + 6 for column in zip(*rows, strict=True)]
    edges = [width * share / sum(shares) for share in accumulate(shares, initial=0)]
    parts = [] if rules == "none" else [rule(width, 0.8, 0)]
    for number, row in enumerate(rows):
        dark = design.dark_table_head and not number
        strip = _row(row, edges, style.but(bold=not number and design.caption_label.bold, grey=dark), tag)
        if dark:
            strip.draw(f"0.3 g 0 0 {width:.2f} {strip.height:.2f} re f")
        if rules == "grid":
            strip.draw(" ".join(f"{x:.2f} 0 0.4 {strip.height:.2f} re f" for x in edges))
        if rules == "stripes" and number % 2:
            strip.draw(f"{SHADE} g 0 0 {width:.2f} {strip.height:.2f} re f")
        parts.append(strip)
        is_last = number == len(rows) - 1 or sum(part.height for part in parts) > height - TABLE_TRIMMINGS
        if rules in ("rows", "grid") or (rules != "none" and (is_last or not number)):
            parts.append(rule(width, 0.4, 0))
        if is_last:
            break
    note = spaced(set_text(table.note, design.footnote, width, Role.TABLE), 3)
    return stack([*_caption(table, design, width), *parts, *note])


def _row(cells: tuple[str, ...], edges: list[float], style: Style, tag: Tag) -> Strip:
    strip = Strip()
    for cell, left, right in zip(cells, edges, edges[1:], strict=False):
        own = style if left else style.but(align="left")
        lines = set_tokens(tokenize(cell, own, tag), own, right - left - 2 * CELL_PADDING)
        strip.put(stack(lines), left + CELL_PADDING, 1)
    strip.height += 1
    return strip


def _side_box(box: SideBox, design: Design, width: float) -> Strip:
    style, inner = design.side_box, inner_width(width, design.side_box_frame)
    title = style.but(bold=True, align="left", indent=0, after=0.4)
    if box.advertises:
        style, title = style.but(align="centre", hyphenated=False), design.pull_quote.but(bold=True, align="centre")
    lines = set_text(box.title, title, inner, Role.SIDE_BOX)
    for paragraph in box.paragraphs:
        lines += set_text(paragraph, title if paragraph.isupper() else style, inner, Role.SIDE_BOX)
    return framed(stack(lines[: int(TALLEST * design.height / style.pitch)]), width, design.side_box_frame)
