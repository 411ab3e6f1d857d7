"""The running text, set as one long column."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from workshop.typeset.article import Element, Figure, Formula, Heading, Listing, Paragraph, PullQuote
from workshop.typeset.design import Design, Style
from workshop.typeset.displays import set_display, set_formula, set_listing
from workshop.typeset.lines import break_lines, indent_of, kept, label_tokens, set_text, set_tokens
from workshop.typeset.strips import SHADE, PrintedLine, Strip, rule, spaced, stack
from workshop.typeset.tokens import Tag, Token, tokenize
from workshop.typeset.truth import Role

INSET = 1.8  # ems, of a quotation
BESIDE_GAP, BESIDE_SHARE = 12, 0.62  # points from the text to what stands in the margin, and that one's share of it
HEADING_ROOM = 8  # lines: enough for a heading, a formula or a footnote with the text that it keeps
SMALL_TEXT = 0.87  # of the body's size
WRAPPED_SHARE = 0.45  # of the column, for a picture that the text flows round


class Galley:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.strips: list[Strip] = []
        self._numbers = count()  # of sentences and paragraphs
        self._last = Tag(Role.BODY)
        self._run_in: list[Token] = []
        self._wrapped: Strip | None = None
        self._beside = Strip()
        self._after_heading = True
        self._drop_cap = design.drop_cap
        self._opening: tuple[float, float] | None = None

    @property
    def width(self) -> float:
        return self._opening[0] if self._opening else self.design.column_width

    def open_with(self, width: float, height: float) -> None:
        """Set the first page's text in one column of its own measure."""
        self._opening = (width, height)
        self._close_opening(HEADING_ROOM)

    def add_parts(self, parts: Iterable[Element]) -> None:
        for part in parts:
            if isinstance(part, Heading | Formula) or (isinstance(part, Paragraph) and part.footnote):
                self._close_opening(HEADING_ROOM)
            match part:
                case Heading():
                    self._heading(part)
                case Paragraph():
                    self._paragraph(part)
                case Formula():
                    self.add([set_formula(part, self.design, self.width)])
                case Listing():
                    self._end_run_in()
                    self.add(set_listing(part, self.width) + [Strip(opens_page=True)] * part.ends_page)
                case Figure(wrapped=True):
                    self._wrapped = set_display(part, self.design, WRAPPED_SHARE * self.width)
                case _:
                    wide = not isinstance(part, PullQuote) and part.wide
                    strip = set_display(part, self.design, self.design.width if wide else self.design.column_width)
                    self.strips.append(replace(strip, floats=True, wide=wide))
        self._end_run_in()

    def add(self, strips: Iterable[Strip]) -> None:
        for strip in strips:
            self.strips.append(strip)
            if self._opening:
                width, room = self._opening
                footnote = strip.footnote.height + 2 * self.design.body.size if strip.footnote else 0
                self._opening = (width, room - strip.height - strip.before - strip.after - footnote)
                self._close_opening(2)

    def _close_opening(self, lines: int) -> None:
        """End the first page unless it has room for that many lines."""
        if self._opening and self._opening[1] < lines * self.design.body.pitch:
            self._opening = None
            self.strips.append(Strip(opens_page=True))

    def sentence_tokens(self, paragraph: Paragraph, style: Style) -> list[Token]:
        """The paragraph's words, tagged with the next numbers."""
        tag, tokens = Tag(paragraph.role), []
        numbered = paragraph.role in (Role.BODY, Role.ABSTRACT)
        if numbered:
            tag = self._last if paragraph.resumes else replace(tag, paragraph=next(self._numbers))
        for place, sentence in enumerate(paragraph.sentences):
            if numbered and (place or paragraph.resumes != "sentence"):
                self._last = tag = replace(tag, sentence=next(self._numbers))
            tokens += tokenize(sentence, style, tag)
            tokens[-1] = tokens[-1]._replace(space=tokens[-1].space * style.sentence_space)
        return tokens

    def _heading(self, heading: Heading) -> None:
        self._end_run_in()
        design, in_body = self.design, heading.role is Role.HEADING
        style = design.headings[min(heading.level, 3) - 1] if in_body else design.back_heading
        tokens = label_tokens(heading.text, style, Tag(heading.role, heading.level))
        if design.heading_tab and heading.text[0].isdigit():
            (number,) = tokenize(
                tokens[0].text, design.body.but(indent=style.indent, before=style.before), tokens[0].tag
            )
            tokens[0] = number._replace(space=design.heading_tab * style.size)
        self._after_heading = True
        if style.run_in is not None:
            self._run_in = tokens
            return
        if in_body and design.headings_beside:
            self._beside = self._in_margin(tokens, style)
            return
        lines = set_tokens(tokens, style, self.width)
        if in_body and heading.level == 1 and design.heading_mark == "rule":
            lines[-1].after = 0
            lines += spaced([rule(self.width, space=1)], after=style.size / 2)
        if in_body and heading.level == 1 and design.heading_mark == "shade":
            for line in lines:
                line.draw(f"{SHADE} g -2 -1 {self.width + 4:.2f} {line.height + 2:.2f} re f")
        if in_body and heading.level == 1 and design.chapters and self.strips:
            lines.insert(0, Strip(design.height / 6, opens_page=True))
            self._drop_cap = design.drop_cap
        self.add(kept(lines))

    def _in_margin(self, tokens: list[Token], style: Style) -> Strip:
        """The words in the wider margin, placed from the start of the column."""
        left, _, right, _ = self.design.margins
        width = BESIDE_SHARE * max(left, right)
        lines = stack(set_tokens(tokens, style.but(align="left", indent=0), width))
        return Strip(before=style.before * style.size).put(
            lines, -width - BESIDE_GAP if left > right else self.width + BESIDE_GAP
        )

    def _end_run_in(self) -> None:
        """A run-in heading with no paragraph to run into stands alone."""
        if self._run_in:
            self.add(kept(set_tokens(self._run_in, self._run_in[0].style, self.width)))
            self._run_in = []

    def _paragraph(self, paragraph: Paragraph) -> None:
        if paragraph.label or paragraph.role is Role.REFERENCE:
            self._end_run_in()
        style = self._style_of(paragraph)
        tokens = [*self._run_in, *self.sentence_tokens(paragraph, style)]
        before = max(style.before, self._run_in[0].style.before if self._run_in else 0) * style.size
        if paragraph.side_note:
            note = self.design.footnote
            self._beside = self._in_margin(tokenize(paragraph.side_note, note, Tag(Role.SIDE_BOX)), note)
        beside, self._beside = self._beside, Strip()
        inset, nested = INSET * style.size * paragraph.quoted, paragraph.depth * self.design.hang * style.size
        corner, corner_width = self._corner(paragraph, tokens, style)
        depth = 1 << 30 if paragraph.label else -(-corner.height // style.pitch)

        def measure(number: int) -> tuple[float, float]:
            return inset + nested + (corner_width if number < depth else indent_of(number, style)), self.width - inset

        lines: list[Strip] = []
        for line in break_lines(tokens, style, measure):
            if not lines:
                line.marks[:0] = Strip().put(beside).put(corner, nested).marks
                line.before = max(before, beside.before)
                if paragraph.footnote:
                    line.footnote = stack(set_text(paragraph.footnote, self.design.footnote, self.width, Role.FOOTNOTE))
            lines.append(line)
            line.keeps = len(lines) * style.pitch < corner.height
            self.add([line])
        lines[-1].after = max(style.after * style.size, max(corner.height, beside.height) - len(lines) * style.pitch)
        self._run_in, self._after_heading = [], False

    def _style_of(self, paragraph: Paragraph) -> Style:
        design = self.design
        if paragraph.role is Role.REFERENCE:
            return design.reference
        style = design.quotation if paragraph.quoted else design.body if paragraph.role is Role.BODY else design.back
        if paragraph.small:
            style = style.but(size=SMALL_TEXT * style.size)
        if self._run_in:
            return style.but(indent=max(self._run_in[0].style.indent, 0), before=0)
        if paragraph.resumes or (self._after_heading and not design.indent_after_heading):
            return style.but(indent=0, before=0)
        return style

    def _corner(self, paragraph: Paragraph, tokens: list[Token], style: Style) -> tuple[Strip, float]:
        """What stands at the paragraph's top left, and the width it takes. A drop cap is taken out of `tokens`."""
        if paragraph.label:
            role = Role.BULLET if paragraph.role is Role.BODY else paragraph.role
            label = stack(set_text(paragraph.label, style.but(indent=0, align="left"), self.width, role))
            return label, (self.design.hang + 0.6 * (paragraph.role is Role.REFERENCE)) * style.size
        if self._wrapped:
            picture, self._wrapped = self._wrapped, None
            return Strip(picture.height + 8).put(picture, y=3), WRAPPED_SHARE * self.width + style.size
        depth, self._drop_cap = self._drop_cap, 0
        first = tokens[0].pieces[0][0]
        if not depth or self._run_in or len(first) < 2 or not first[0].isupper():
            return Strip(), 0
        face = style.family.face()
        size = (depth - 1) * style.pitch / face.cap_height + style.size
        (letter,) = tokenize(first[0], style.but(size=size), tokens[0].tag)
        tokens[0] = tokens[0].split(1, "")[1]
        baseline = (depth - 0.5) * style.pitch + 0.3 * style.size
        return Strip(depth * style.pitch - 1, [(0, baseline, PrintedLine([(0, letter)]))]), letter.width + 2
