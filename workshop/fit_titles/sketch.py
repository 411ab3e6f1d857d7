"""Lays out pages as bare lines, with no glyphs, and wears them as a scan would. That takes a millisecond a page."""

import re
import string
import textwrap
from dataclasses import dataclass, replace
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.structure.parts.page_signs import Opens
from docsum_gui.structure.titles.front_lines import CAPITAL, FRONT_LEAVES, FrontLines
from workshop.fit_titles.wording import Wording
from workshop.typeset.dice import Dice

# Widths of a letter, in x-heights.
SMALL_LETTER, CAPITAL_LETTER, TYPED_LETTER = 0.97, 1.4, 1.35
MISREADINGS = dict(zip("loOIeitnmrsSahEBcu", "1001clirnt85oblRen", strict=True))
UNFORESEEN = 0.06  # share of the other lines that say something that phrases.txt does not know
FOOT = 0.92  # of the leaf's height, where the text ends


class Tag(IntFlag):
    """What a line gives. The bits are in the order of the network's outputs."""

    NONE = 0
    TITLE = 1
    AUTHOR = 2
    DATE = 4
    SOURCE = 8
    UNKNOWN = 16  # whether it is any of those


TAGS = 4  # that the network gives


class Example(NamedTuple):
    lines: FrontLines
    truth: Floats  # (lines, TAGS): 1 or 0 for each Tag, and NaN where that is not known
    chapter: bool = False


@dataclass(frozen=True)
class Line:
    leaf: int
    x0: float
    x1: float
    y: float
    size: float
    bold: float
    italic: float
    text: str
    tag: Tag = Tag.NONE
    rise: float = CAPITAL  # of its tall letters, in x-heights as they are measured


class Sketch:
    """A document that is written from the top down. Sizes are times that of its text, and gaps are in its pitches."""

    def __init__(self, wording: Wording, typed: float, small_paper: bool = False) -> None:
        """`typed` is the chance that it comes from a typewriter, which has one size."""
        self.dice = wording.dice
        dice = self.dice if wording.house_style is None else Dice(wording.house_style)
        self.wording, self.lines, self.typed = wording, list[Line](), dice.chance(typed)
        self.size = dice.uniform(0.009, 0.014) if small_paper and not self.typed else dice.uniform(0.0065, 0.0095)
        self.aspect = dice.uniform(1.4, 1.65) if small_paper else dice.uniform(1.28, 1.43)
        self.left = dice.uniform(0.07, 0.2)
        self.right = 1 - self.left + dice.uniform(-0.05, 0.05)
        self.pitch = self.size * dice.uniform(2.4, 3) / self.aspect
        self.spacing = dice.pick(1, 1.5, 2) if self.typed else dice.pick(1, 1, 1, 1, 1.15, 1.8)
        self.align = dice.pick("centre", "centre", "centre", "left")
        self.capitals, self.bold = dice.pick(0.05, 0.3, 0.9), dice.pick(0, 0.3, 0.8)  # chances, for a display line
        self.top, self.columns = dice.uniform(0.08, 0.13), 1  # of a leaf of text
        self.leaf, self.y, self.in_paragraph = -1, 0.0, False
        self.opens: dict[int, Opens | None] = {}  # by leaf; None where a reader might decide either way

    def page(self, *tops: float) -> None:
        """Begin a leaf, between those two heights or else where its text usually does."""
        self.leaf, self.y = self.leaf + 1, self.dice.uniform(*tops) if tops else self.top

    def down_to(self, highest: float, lowest: float) -> None:
        self.y = max(self.y, self.dice.uniform(highest, lowest))

    def put(
        self,
        template: str,
        tag: Tag = Tag.NONE,
        size: tuple[float, float] = (0.9, 1.15),
        gap: tuple[float, float] = (0, 1.5),
        chance: float = 1,
        align: str = "",
        span: tuple[float, float] | None = None,
        plain: bool = False,
        small_capitals: bool = False,
    ) -> bool:
        """Perhaps set a text, in a random display style unless it is `plain`. Its lines may be parted by newlines."""
        dice = self.dice
        if not dice.chance(chance):
            return False
        self.in_paragraph = False
        text, (left, right) = self.wording.fill(template), span or (self.left, self.right)
        if not tag and "{" in template and dice.chance(UNFORESEEN):
            text = self.wording.fill(
                dice.pick("{Word} {Word}", "{Word} {Word} {Word}", "{any_title}", "{Word}, {Word}")
            )
        scale = 1 if self.typed or plain else dice.uniform(*size)
        titled, align = Tag.TITLE in tag, align or self.align
        capitals = dice.chance(0.08 if plain else max(self.capitals, (0.3 + 0.4 * self.typed) * titled))
        bold = not (self.typed or plain) and dice.chance(max(self.bold, 0.55 * titled))
        if titled and not capitals:
            text = re.sub(r"\b[a-z](?=\w{3})", lambda first: first[0].upper(), text) if dice.chance(0.65) else text
        if not self.typed and (small_capitals or (capitals and not (titled or plain) and dice.chance(0.25))):
            scale, capitals = scale * 0.72, True
        text = text.upper() if capitals else text[:1].upper() + text[1:] if titled else text
        letter = self.size * scale * (TYPED_LETTER if self.typed else CAPITAL_LETTER if capitals else SMALL_LETTER)
        letter *= dice.uniform(0.9, 1.15)
        room = max(int((right - left) / letter * (1 if plain else dice.uniform(0.6, 1))), 10)
        leading = 1 if plain else dice.pick(0.9, 1, 1, 1.2, 2 if self.typed else 1.4, 2 if titled else 1)
        italic = not self.typed and dice.chance(0.1)
        self.y += dice.uniform(*gap) * self.pitch
        for own in (own for piece in text.split("\n") for own in textwrap.wrap(piece, room, break_long_words=False)):
            width = len(own) * letter
            x0 = {"left": left, "right": right - width}.get(align, (left + right - width) / 2)
            x0 += dice.gauss(0, 0.012) * (self.typed and align == "centre")
            self.y += self.pitch * max(scale, 0.8) * leading
            self.lines.append(
                Line(self.leaf, x0, x0 + width, self.y, self.size * scale, 1.0 * bold, 1.0 * italic, own, tag)
            )
        return True

    def plain(self, template: str, tag: Tag = Tag.NONE, gap: float = 0, chance: float = 1, x: float = 0) -> bool:
        """A line in the text's type, that far across the measure."""
        span = (self.left + x * (self.right - self.left), self.right)
        return self.put(template, tag, gap=(0.6 * gap, 1.5 * gap), chance=chance, align="left", span=span, plain=True)

    def labelled(self, label: str, template: str, tag: Tag = Tag.NONE, gap: float = 1, tab: float = 0) -> None:
        """A field of a form. With a `tab`, its value is a line of its own."""
        if not tab:
            self.plain(f"{label} {template}", tag, gap)
            return
        self.plain(label, gap=gap)
        self.y -= self.pitch
        self.plain(template, tag, x=tab)

    def text(self, lines: int = 99, columns: int = 1, scale: float = 1, headings: float = 0.15) -> None:
        """Paragraphs, down to the foot of the leaf at most. A heading stands between two with that chance."""
        dice, top, width = self.dice, self.y, (self.right - self.left + 0.03) / columns
        letter = self.size * scale * (TYPED_LETTER if self.typed else SMALL_LETTER)
        self.columns, room = columns, max(int((width - 0.03) / letter), 15)
        for left in (self.left + column * width for column in range(columns)):
            self.y = top
            for place in range(lines):
                if self.y > FOOT:
                    break
                opens, self.in_paragraph = not self.in_paragraph, place < lines - 1 and dice.chance(0.86)
                if opens and place:
                    heading = dice.pick("{section}", "{heading}", "{heading}", "{caption}")
                    self.put(heading, size=(1, 1.3), gap=(0.6, 1.5), chance=headings, span=(left, left + width - 0.03))
                share = 1 - self.typed * dice.uniform(0, 0.1) if self.in_paragraph else dice.uniform(0.15, 1)
                own = self.wording.prose(max(int(room * share / 6.3), 1)).rstrip(".") + "." * (not self.in_paragraph)
                own = own.title() if dice.chance(0.04) else own  # as a line that is full of names looks
                own = own[:1].upper() + own[1:] if opens else own or "it"
                self.y += self.pitch * self.spacing * scale
                x0, x1 = left + 0.03 * opens, left + 0.03 + (width - 0.06) * share
                self.lines.append(Line(self.leaf, x0, x1, self.y, self.size * scale, 0, 0, own.strip() or "It"))

    def anywhere(self, template: str, leaf: int, y: float, size: tuple[float, float], wide: bool = False) -> None:
        """A stamp or a note, which takes no room."""
        place, typed, left = (self.leaf, self.y), self.typed, self.dice.uniform(0.02, 0.65)
        self.leaf, self.y, self.typed = leaf, y, False
        span = (0.03, 0.97) if wide else (left, left + 0.35)
        self.put(template, size=size, gap=(0, 0), align="centre", span=span)
        (self.leaf, self.y), self.typed = place, typed

    def example(self, chapter: bool = False) -> Example:
        """The lines as vision might report them, on paper with other margins."""
        dice, wear = self.dice, self.dice.pick(0, 0.2, 0.5, 1, 1)
        lines = [line for line in self.lines if line.y < 0.99 and not FRONT_LEAVES <= line.leaf < self.leaf]
        lines += [speck(dice, self.leaf, self.size) for _ in range(int(wear * dice.pick(0, 2, 5, 15)))]
        lines = [piece for line in lines for piece in split(line, dice, 0.03 * wear)]
        all_spelled = not wear or dice.chance(0.2)
        *columns, texts = zip(*(_seen(worn(line, dice, wear), dice, wear, all_spelled) for line in lines), strict=True)
        if dice.chance(0.06):  # in another script, which is spelled as it is, as nonsense or not at all
            letters = dice.pick("я", string.ascii_lowercase, "")
            texts = tuple(letters and re.sub(r"[^\W\d]", lambda _: dice.choice(letters), str(own)) for own in texts)
        seen = FrontLines(*map(np.array, columns), np.array(texts, object))  # type: ignore[call-arg, arg-type]
        tags = np.array([line.tag for line in lines])[:, None]
        truth = np.where(tags & Tag.UNKNOWN, np.nan, tags >> np.arange(TAGS) & 1)
        return Example(moved(seen._replace(leaf=seen.leaf.clip(max=FRONT_LEAVES)), dice), truth, chapter)


def moved(lines: FrontLines, dice: Dice) -> FrontLines:
    """The lines as they would lie on paper of another size."""
    scale, across = dice.pick(1, dice.uniform(0.75, 1.08)), dice.gauss(0.5, dice.pick(0.005, 0.04))
    x0, x1 = (across + (x - 0.5) * scale for x in (lines.x0, lines.x1))
    y = lines.y * scale + max(1 - scale, 0) * dice.random()
    return lines._replace(x0=x0, x1=x1, y=y, size=lines.size * scale)


def speck(dice: Dice, last_leaf: int, size: float) -> Line:
    """A scrap of a picture, of handwriting or of a page's edge."""
    words = ("".join(dice.choices(string.ascii_letters + "0123[]|.,%@é-_", k=dice.randint(1, 9))) for _ in range(3))
    text, size = " ".join(list(words)[: dice.pick(1, 1, 1, 2, 3)]), size * dice.lognormvariate(0.2, 0.7)
    leaf, x0 = dice.pick(0, dice.randint(0, min(last_leaf, FRONT_LEAVES))), dice.uniform(0, 0.9)
    return Line(leaf, x0, x0 + size * len(text), dice.random(), size, dice.random(), dice.random() ** 3, text.lower())


def split(line: Line, dice: Dice, chance: float) -> list[Line]:
    """The line, or with that chance its two halves, as when a wide space cuts it."""
    cut = line.text.find(" ", dice.randrange(len(line.text))) if dice.chance(chance) else -1
    if cut < 1 or not line.text[cut:].strip() or line.tag & Tag.DATE:
        return [line]
    x = line.x0 + (line.x1 - line.x0) * cut / len(line.text)
    return [replace(line, x1=x, text=line.text[:cut]), replace(line, x0=x + line.size, text=line.text[cut + 1 :])]


def worn(line: Line, dice: Dice, wear: float) -> Line:
    """The line with its type measured roughly, and perhaps joined to a blot."""
    if not wear:
        return line
    text, size, rise = line.text, line.size * dice.lognormvariate(0, 0.01 + 0.05 * wear), CAPITAL
    if text.isupper() and dice.chance(0.25 * wear):  # taken for small letters
        size, rise = size * CAPITAL, 1
    elif not text.isupper() and len(text) < 25 and dice.chance(0.03 * wear):  # or the other way
        text, size = text.upper(), size / CAPITAL
    bold, italic = (min(abs(style - abs(dice.gauss(0, 0.3 * wear))), 1) for style in (line.bold, line.italic))
    x0, x1 = (x + way * dice.uniform(0, 0.2) * dice.chance(0.03 * wear) for x, way in ((line.x0, -1), (line.x1, 1)))
    return Line(line.leaf, x0, x1, line.y, size, bold, italic, text, line.tag, rise)


def _seen(line: Line, dice: Dice, wear: float, all_spelled: bool) -> tuple[float | str, ...]:
    """A row of FrontLines."""
    text, words = line.text, line.text.split()
    count = len(words) + dice.chance(0.15 * wear) * dice.randint(1, len(words) + 1)  # spaced letters and specks
    initials = [word[0] for word in words]
    small, figures = sum(map(str.islower, initials)) / len(words), 1 - sum(map(str.isalpha, initials)) / len(words)
    closed = abs(text.endswith((".", "?")) - wear * dice.random() ** 4)
    is_prose = len(words) > 5 and small > 0.5 and not (line.bold > 0.6 or Tag.TITLE in line.tag)
    small, figures = (min(max(share + dice.gauss(0, 0.1 * wear), 0), 1) for share in (small, figures))
    looks = line.size * line.rise / CAPITAL, line.bold, line.italic, count, small, text.isupper(), figures, closed
    if not all_spelled and dice.chance(
        0.8 if is_prose else 0.05 * wear if line.tag else 0.04 + 0.06 * min(line.leaf, 6)
    ):
        text = ""
    elif dice.chance(0.2 * wear):  # some words cannot be read, and a space is lost or gained
        text, cut = " ".join(word for word in words if dice.chance(0.8)), dice.randint(0, len(text))
        text = text[:cut] + (text[cut:].replace(" ", "", 1) if dice.chance(0.5) else " " + text[cut:])
    if text and wear:
        text = misspelled(text.strip(), dice, wear * dice.pick(0, 0, 0.02, 0.06, 0.25))
    return line.leaf, line.x0, line.x1, line.y, *looks, text


def misspelled(text: str, dice: Dice, rate: float) -> str:
    """With that share of its letters lost or misread."""
    letters = list(text)
    for place in dice.sample(range(len(text)), int(rate * len(text) + dice.random()) if text else 0):
        letters[place] = dice.pick("", MISREADINGS.get(text[place], ""), dice.choice(string.ascii_lowercase))
    return "".join(letters)
