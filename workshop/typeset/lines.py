"""Breaking words into lines."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import pyphen

from workshop.typeset.design import Style
from workshop.typeset.strips import PrintedLine, Strip, spaced
from workshop.typeset.tokens import Tag, Token, tokenize
from workshop.typeset.truth import Role

SHRINK = 0.15  # share of a space that a justified line may lose
HYPHENATION_ZONE = 1.2  # ems left over at a line's end before a word is broken to fill them
ASCENT = 0.3  # ems from the middle of a line down to its baseline

Measure = Callable[[int], tuple[float, float]]  # a line's number -> its left and right ends


def set_text(text: str, style: Style, width: float, role: Role) -> list[Strip]:
    return set_tokens(tokenize(text, style, Tag(role)), style, width)


def set_tokens(tokens: Sequence[Token], style: Style, width: float) -> list[Strip]:
    lines = list(break_lines(tokens, style, lambda number: (indent_of(number, style), width)))
    return spaced(lines, style.before * style.size, style.after * style.size)


def set_labelled(
    label: Sequence[Token], label_style: Style, text: Sequence[Token], style: Style, width: float
) -> list[Strip]:
    """Text under its label, or after it if that runs in."""
    if label_style.run_in is not None:
        return spaced(set_tokens([*label, *text], style, width), label_style.before * label_style.size)
    return [*kept(set_tokens(label, label_style, width)), *set_tokens(text, style, width)]


def label_tokens(text: str, style: Style, tag: Tag) -> list[Token]:
    """A heading or label, with the mark and the wider space that follow it if it runs in."""
    tokens = tokenize(text if text.endswith((".", "?", ":")) else text + (style.run_in or ""), style, tag)
    if tokens:
        tokens[-1] = tokens[-1]._replace(space=tokens[-1].space * (1.5 if style.run_in else 3))
    return tokens


def kept(strips: list[Strip]) -> list[Strip]:
    """Together, and with whatever follows."""
    for strip in strips:
        strip.keeps = True
    return strips


def indent_of(line: int, style: Style) -> float:
    return max(0, -style.indent if line else style.indent) * style.size


def break_lines(tokens: Sequence[Token], style: Style, measure: Measure) -> Iterator[Strip]:
    """First fit. Each line is measured only when it is asked for, so the measure may change on the way."""
    waiting, number = deque(tokens), 0
    while waiting:
        left, right = measure(number)
        words = _take_line(waiting, style, right - left)
        yield _line(words, style, left, right, is_last=not waiting)
        number += 1


def _take_line(waiting: deque[Token], style: Style, room: float) -> list[Token]:
    words: list[Token] = []
    squeeze = 1 - SHRINK if style.align == "justify" else 1
    while waiting and waiting[0].width <= room:
        words.append(waiting.popleft())
        room -= words[-1].width + squeeze * words[-1].space
    if waiting and (not words or room > HYPHENATION_ZONE * style.size):
        halves = _broken(waiting[0], room, style.hyphenated, forced=not words)
        if halves:
            words.append(halves[0])
            waiting[0] = halves[1]
    return words or [waiting.popleft()]


def _broken(token: Token, room: float, hyphenated: bool, forced: bool) -> tuple[Token, Token] | None:
    text = token.pieces[0][0]
    places = [(place + 1, "") for place, character in enumerate(text[:-2]) if character == "-" and place > 1]
    if hyphenated and not places and text.rstrip(".,;:)").isalpha():
        places = [(place, "-") for place in _hyphenator().positions(text.rstrip(".,;:)"))]
    if forced:  # a web address or a gene sequence, longer than the line
        places = [(place, "") for place in range(1, len(text))]
    splits = (token.split(place, hyphen) for place, hyphen in reversed(places))
    return next((halves for halves in splits if halves[0].width <= room), None)


def _line(words: list[Token], style: Style, left: float, right: float, is_last: bool) -> Strip:
    spaces = sum(word.space for word in words[:-1])
    slack = right - left - spaces - sum(word.width for word in words)
    stretch = 1 + slack / spaces if style.align == "justify" and spaces and (slack < 0 or not is_last) else 1
    x = left + slack * {"centre": 0.5, "right": 1}.get(style.align, 0)
    baseline = style.pitch / 2 + ASCENT * style.size
    strip, placed = Strip(style.pitch, baseline=baseline), []
    for word in words:
        placed.append((x, word))
        step = word.width + stretch * word.space
        if word.style.underlined:
            length = word.width if word is words[-1] else step
            strip.draw(f"{x:.2f} {baseline + 0.13 * style.size:.2f} {length:.2f} 0.5 re f")
        x += step
    strip.marks.append((0, baseline, PrintedLine(placed)))
    return strip


@cache
def _hyphenator() -> pyphen.Pyphen:
    return pyphen.Pyphen(lang="en_US", left=2, right=3)
