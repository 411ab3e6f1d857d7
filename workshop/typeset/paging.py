"""Filling pages: columns, floats, footnotes, line numbers and running heads."""

import re
import textwrap
from collections import deque
from collections.abc import Iterator
from itertools import count, islice, pairwise

from workshop.typeset.article import Article
from workshop.typeset.design import Design, Style
from workshop.typeset.faces import HELVETICA
from workshop.typeset.front import Front
from workshop.typeset.lines import set_text
from workshop.typeset.strips import Strip, rule, stack, turned
from workshop.typeset.truth import Role

FLOAT_SHARE = 0.88  # of a page or column; further floats wait for the next
STAMP = "Downloaded from the archive on 3 March 2011. For personal use only."
FEWEST_LINES = 3  # a column with less room stays empty


class Pager:
    """A page is a strip whose origin is the top left corner of the margins."""

    def __init__(self, design: Design, front: Front, galley: list[Strip]) -> None:
        self.design, self.front = design, front
        self.head, self.waiting = deque(front.head), deque(galley)
        self.floats: list[Strip] = []
        self.line_numbers = count(1)
        self.gap = 1.4 * design.body.size

    def pages(self) -> Iterator[Strip]:
        yield self._page(is_first=True)
        while self.head or self.waiting or self.floats:
            yield self._page(is_first=False)

    def _page(self, is_first: bool) -> Strip:
        design, page, bottom = self.design, Strip(), self.design.height
        foot = self.front.foot if is_first and self.front.foot.marks else None
        top = self._put_head(page, bottom - (foot.height + self.gap if foot else 0))
        top, bottom = self._put_floats(page, 0, top, bottom, wide=True)
        has_side = is_first and design.side_width > 0 and design.side != "abstract"
        columns = 1 if has_side and design.side == "first page" else design.columns
        even_bottom = top + _height([*self.floats, *self.waiting]) / columns + 2 * design.body.pitch  # on the last page
        if self.waiting and not (is_first and has_side):
            self.waiting[0].opens_page = False
        for column in range(columns):
            x = design.side_width if has_side else design.width - design.text_width
            x += column * (design.column_width + design.gutter)
            end = bottom - (foot.height + self.gap if foot and (design.wide_foot or not column) else 0)
            if not self.head and end - top > FEWEST_LINES * design.body.pitch:
                self._fill_column(page, x, top, end if column == columns - 1 else min(end, even_bottom))
            if column and design.column_rule:
                page.draw(f"{x - design.gutter / 2:.2f} {top:.2f} 0.4 {max(min(end, even_bottom) - top, 0):.2f} re f")
        if foot:
            page.put(foot, y=design.height - foot.height)
        return page.put(self.front.side) if is_first else page

    def _put_head(self, page: Strip, bottom: float) -> float:
        strips: list[Strip] = []
        while self.head and (
            not strips or (not self.head[0].opens_page and _height([*strips, self.head[0]]) <= bottom)
        ):
            strips.append(self.head.popleft())
        return page.put(stack(strips)).height + self.gap if strips else 0

    def _put_floats(self, page: Strip, x: float, top: float, bottom: float, wide: bool) -> tuple[float, float]:
        """Returns the top and bottom of the room that is left."""
        room, is_alone = FLOAT_SHARE * (bottom - top), not page.marks
        for strip in [strip for strip in self.floats if strip.wide == wide]:
            if strip.height > room and not is_alone:
                break
            self.floats = [other for other in self.floats if other is not strip]
            if self.design.floats_at == "bottom" and self.waiting:
                page.put(strip, x, bottom - strip.height)
                bottom -= strip.height + self.gap
            else:
                page.put(strip, x, top)
                top += strip.height + self.gap
            room, is_alone = room - strip.height, False
        return top, bottom

    def _fill_column(self, page: Strip, x: float, top: float, bottom: float) -> None:
        top, bottom = self._put_floats(page, x, top, bottom, wide=False)
        y, space = top, 0.0
        footnotes: list[Strip] = []
        while self.waiting and not self.waiting[0].opens_page:
            strip = self.waiting[0]
            start = y + max(space, strip.before) if y > top else y
            group = self._unbroken()
            notes = footnotes + [member.footnote for member in group if member.footnote]
            fits = start + _height(group) + (_height(notes) + self.gap if notes else 0) <= bottom
            if strip.floats and (strip.wide or self.design.floats_at != "here" or not fits):
                self.floats.append(self.waiting.popleft())
                continue
            if not fits and page.marks:
                break
            page.put(self.waiting.popleft(), x, start)
            self._number_line(page, strip, x, start)
            y, space = start + strip.height, strip.after
            footnotes += [strip.footnote] if strip.footnote else []
        if footnotes:
            notes_strip = stack([*([rule(self.design.column_width / 3)] * self.design.footnote_rule), *footnotes])
            page.put(notes_strip, x, bottom - notes_strip.height)

    def _unbroken(self) -> list[Strip]:
        """The next strip and those that it keeps with."""
        group = [self.waiting[0]]
        for strip in islice(self.waiting, 1, None):
            if not group[-1].keeps or strip.opens_page:
                break
            if not strip.floats:
                group.append(strip)
        return group

    def _number_line(self, page: Strip, line: Strip, x: float, y: float) -> None:
        design = self.design
        if design.line_numbers and line.baseline and (number := next(self.line_numbers)) % design.line_numbers == 0:
            style = design.running.but(align="right", italic=False, tracking=0)
            (label,) = set_text(str(number), style, 40, Role.LINE_NUMBER)
            page.put(
                label,
                x - 40 - (design.gutter / 4 if design.columns > 1 else 14),
                y + line.baseline - (label.baseline or 0),
            )


def add_running_heads(page: Strip, index: int, article: Article, design: Design) -> None:
    number = design.first_page_number + index
    names = {"journal": article.journal, "title": article.title, "authors": article.authors}
    most = int(0.75 * design.width / design.running.size)  # characters that leave room for the other two places
    values = {
        name: textwrap.shorten(re.sub(r"\*|\^\{.*?\}", "", text), most, placeholder="") for name, text in names.items()
    }
    gap = design.running_gap
    rows = [(design.foot, design.height + gap, -5), (design.head, -gap - 12, design.running.pitch + 2)]
    for texts, y, rule_offset in rows[: 2 if index else 1]:
        for text, align in zip(texts[:: 1 if number % 2 else -1], ("left", "centre", "right"), strict=True):
            style = design.running.but(align=align)
            page.put(stack(set_text(text.format(page=number, **values), style, design.width, Role.RUNNING_HEAD)), y=y)
        if design.running_rule and any(texts):
            page.put(rule(design.width), y=y + rule_offset)
    marking = design.headings[0].but(size=min(design.headings[0].size, 14), align="centre", run_in=None)
    for y in (-gap - 30, design.height + gap + 14):
        page.put(stack(set_text(design.marking, marking, design.width, Role.RUNNING_HEAD)), y=y)


def add_stamp(page: Strip, design: Design) -> None:
    line = stack(set_text(STAMP, Style(HELVETICA, 8, align="centre"), design.height, Role.RUNNING_HEAD))
    page.put(turned(line), design.width + design.margins.right - 22, design.height)


def _height(strips: list[Strip]) -> float:
    spaces = sum(max(above.after, below.before) for above, below in pairwise(strips))
    return spaces + sum(strip.height for strip in strips)
