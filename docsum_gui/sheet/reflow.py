"""Sets a passage at any width. The exported sheet and the window's pane both draw the result.

Lengths are in points from the passage's top left. No pixel is touched until something is drawn.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import inf

from unicode_segmentation_rs import line_break_units, text_width

from docsum_gui.core.layout import Box
from docsum_gui.core.quoting.writing import has_unspaced, is_right_to_left
from docsum_gui.sheet.content import MAX_FIGURES
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.sheet.typeset import Label, PlacedImage, SheetLine, Tone, TypesetPassage
from docsum_gui.sheet.word_images import RESOLUTION, SPACE, X_HEIGHTS, PassageImages, WordImage

GUTTER = 30.0  # points for the page number beside a sentence
WIDE_GUTTER = 50.0  # with its place in the file too
DIGIT_WIDTH = 4.2  # points, in a page number
INDENT = 11.0  # points for each level of the table of contents
HANG = 6.0  # points by which the further lines of a heading are set in
NUMBER_WIDTH = 26.0  # points for the page number after a heading
FIGURE_GAP = 14.0  # points
FIGURE_HEIGHT = 105.0  # points
CAPTION_LINES = 2
TITLE_LINES = 2.6  # full ones, at most
SMALLEST_TITLE = 0.65  # of the usual size: still larger than the sentences
HAIRLINE = 0.4  # points
LETTER_WIDTH = 0.55  # of a label's size: a little over the mean in sans serif faces
BOLD_WIDTH = 0.62

# In x-heights
WIDEST_SPACE = 1.7  # a line that would need more stays ragged
WIDEST_SPREAD = 0.2  # likewise, between characters that take no spaces
PHRASE_GAP = 3.2
MIN_JUSTIFIED = 70  # a narrower column cannot be justified evenly without hyphens
ASCENT, DESCENT = 1.95, 1.0  # with the leading: 14 points for 10.7-point type

SQUEEZE = 0.2  # of a space: how much narrower it may be set
RUNT = 0.85  # of the measure: a last line that leaves more than this empty looks lost


def set_passage(passage: Passage, cut: PassageImages | None, width: float) -> TypesetPassage:
    """A passage that holds only our own words needs no cut."""
    is_own = passage.kind in (PassageKind.TITLE, PassageKind.REMARK) and not passage.spans
    typeset = _from_the_left(passage, cut or PassageImages(), width)
    return _mirrored(typeset, passage.right_to_left or (is_own and is_right_to_left(passage.label.split())))


def _from_the_left(passage: Passage, cut: PassageImages, width: float) -> TypesetPassage:
    words, size = [word for span in cut.spans for word in span], X_HEIGHTS.get(passage.kind, 0)
    match passage.kind:
        case PassageKind.TITLE if not passage.spans:
            return _stack(_typed(passage.label, width, 16, Tone.INK, bold=True), width, after=3)
        case PassageKind.TITLE:
            scale = _title_scale(words, width, size)
            return _stack(_lines(words, 0, width, size, leading=0.93, balance=True, scale=scale), width, after=3)
        case PassageKind.NAME | PassageKind.NOTE:
            return _stack(_typed(passage.label, width, 8, Tone.QUIET), width, after=2)
        case PassageKind.SECTION:
            return _stack([_section(passage.label, width)], width, before=12)
        case PassageKind.ABSTRACT:
            return _stack(_lines(words, 0, width, size, justify=True), width, after=3)
        case PassageKind.AUTHORS | PassageKind.PHRASES:
            return _stack(_phrases(cut.spans, width, size), width, after=2)
        case PassageKind.PART:
            return _stack(_part(words, passage, width, size), width, before=3, after=2.5)
        case PassageKind.REMARK:
            left = passage.level * WIDE_GUTTER
            return _stack(
                [line.moved(left, 0) for line in _typed(passage.label, width - left, 8.5, Tone.ACCENT)], width, after=6
            )
        case PassageKind.SENTENCE | PassageKind.HIGHLIGHT:
            return _stack(_sentence(words, passage, width, size), width, after=6)
        case PassageKind.CONTENTS:
            return _stack(_entry(words, passage, width, size), width, after=1.5)
        case PassageKind.FIGURES:
            return _stack([_figures(cut, passage.page.splitlines(), width, size)], width, before=2, after=2)


def set_words(passage: Passage, cut: PassageImages, width: float) -> TypesetPassage:
    """Just the words, with no label, indent or spare room: a picture to stand in for their text."""
    size = X_HEIGHTS[passage.kind]
    if passage.kind in (PassageKind.AUTHORS, PassageKind.PHRASES):
        lines = _phrases(cut.spans, width, size)
    else:
        lines = _lines([word for span in cut.spans for word in span], 0, width, size)
    return _mirrored(_stack(lines, max((line.right for line in lines), default=1)), passage.right_to_left)


def _mirrored(typeset: TypesetPassage, wanted: bool) -> TypesetPassage:
    return replace(typeset, lines=tuple(line.mirrored(typeset.width) for line in typeset.lines)) if wanted else typeset


def _stack(lines: Sequence[SheetLine], width: float, before: float = 0, after: float = 0) -> TypesetPassage:
    placed, top = [], before
    for line in lines:
        placed.append(line.moved(0, top))
        top += line.height
    return TypesetPassage(width, top + after, tuple(placed))


def _typed(text: str, width: float, size: float, tone: Tone, bold: bool = False) -> list[SheetLine]:
    letters = max(1, int(width / (LETTER_WIDTH * size)))
    rows = [row for line in text.splitlines() for row in _wrapped(line, letters)]
    return [SheetLine(1.35 * size, size, labels=(Label(row, 0, size, size, tone, bold),)) for row in rows]


def _wrapped(text: str, letters: int) -> list[str]:
    """In lines of that many letters, of which a Chinese or Japanese character counts for two."""
    if not has_unspaced(text):
        return textwrap.wrap(text, letters)
    units = line_break_units(text)
    return ["".join(units[line]).strip() for line in break_lines(list(map(text_width, units)), 0, letters, False)]


def _section(name: str, width: float) -> SheetLine:
    label = Label(name.upper(), 0, 8, 7.5, Tone.ACCENT, bold=True)
    return SheetLine(17, 8, labels=(label,), rules=(Box(0, 12, width, 12 + HAIRLINE),))


def _title_scale(words: Sequence[WordImage], width: float, size: float) -> float:
    """A long title, such as a caption with all its parties, is set smaller."""
    length = sum(word.width + SPACE * size * (not word.unspaced) for word in words)
    return min(max(TITLE_LINES * width / max(length, 1), SMALLEST_TITLE), 1)


def _lines(
    words: Sequence[WordImage],
    left: float,
    right: float,
    size: float,
    *,
    justify: bool = False,
    balance: bool = False,
    leading: float = 1,
    scale: float = 1,
) -> list[SheetLine]:
    size *= scale
    measure = max(right - left, size)
    widths = [min(scale * word.width, measure) for word in words]
    space, lines = SPACE * size * (not any(word.unspaced for word in words)), []
    for run in break_lines(widths, space, measure, balance):
        spread = (measure - sum(widths[run])) / max(run.stop - run.start - 1, 1)
        stretches = justify and run.stop < len(words) and measure >= MIN_JUSTIFIED * size
        gap = (
            spread if stretches and spread <= (WIDEST_SPACE if space else WIDEST_SPREAD) * size else min(space, spread)
        )
        lines.append(_line(words[run], widths[run], gap, size * leading).moved(left, 0))
    return lines


def _line(words: Sequence[WordImage], widths: Sequence[float], gap: float, size: float) -> SheetLine:
    """Words on one baseline. One that is wider than the column is shrunk to it."""
    images, x = [], 0.0
    for word, width in zip(words, widths, strict=True):
        scale = width / word.width / RESOLUTION
        box = Box(x, -word.baseline * scale, x + width, (len(word.pixels) - word.baseline) * scale)
        images.append(
            PlacedImage(box, word.pixels, word.span, word.text, doubtful=word.doubtful, descent=box.y1, x_height=size)
        )
        x += width + gap
    ascent = max(ASCENT * size, *(-image.box.y0 for image in images))
    descent = max(DESCENT * size, *(image.box.y1 for image in images))
    return SheetLine(ascent + descent, ascent, tuple(images), shift=(0, ascent))


def _sentence(words: Sequence[WordImage], passage: Passage, width: float, size: float) -> list[SheetLine]:
    """With its page number in the gutter. A long label is set smaller."""
    gutter = WIDE_GUTTER if passage.page.endswith(")") else GUTTER
    lines = _lines(words, gutter, width, size, justify=True)
    type_size = min(7.5, gutter / (LETTER_WIDTH * max(len(passage.label), 1)))
    numbered = (
        replace(line, labels=(Label(passage.label, 0, line.baseline, type_size, Tone.QUIET),)) for line in lines
    )
    return [*islice(numbered, 1), *lines[1:]]


def _phrases(phrases: Sequence[Sequence[WordImage]], width: float, size: float) -> list[SheetLine]:
    """Phrases with a dot between them, each kept on one line if it fits."""
    pieces = [line for phrase in phrases for line in _lines(phrase, 0, width, size)]
    widest, dot, lines = PHRASE_GAP * size, size / 3, []
    for run in break_lines([piece.right for piece in pieces], widest, width, balance=True):
        spread = (width - sum(piece.right for piece in pieces[run])) / max(run.stop - run.start - 1, 1)
        gap = min(widest, spread)
        baseline = max(piece.baseline for piece in pieces[run])
        images: list[PlacedImage] = []
        dots, x = [], 0.0
        for piece in pieces[run]:
            images += piece.moved(x, baseline - piece.baseline).images
            x += piece.right + gap
            dots.append(Label("•", x - gap / 2 - dot * 0.8, baseline + 0.1 * size, 1.6 * size, Tone.ACCENT))
        lines.append(SheetLine(baseline + DESCENT * size, baseline, tuple(images), tuple(dots[:-1])))
    return lines


def _entry(words: Sequence[WordImage], passage: Passage, width: float, size: float) -> list[SheetLine]:
    """A heading, with a leader to its page number."""
    room = max(NUMBER_WIDTH, DIGIT_WIDTH * len(passage.page) + 2 * HANG)
    lines = _lines(words, passage.level * INDENT + HANG, width - room + HANG, size, leading=0.93)
    if lines:
        lines[0] = lines[0].moved(-HANG, 0)
        lines[-1] = _with_leader(lines[-1], lines[-1].right, passage.page, width, size)
    return lines


def _part(words: Sequence[WordImage], passage: Passage, width: float, size: float) -> list[SheetLine]:
    """The title of a part, as printed or as typed, with a leader to its page number."""
    if words or not (lines := _typed(passage.label, width - WIDE_GUTTER, 10, Tone.INK, bold=True)):
        return _entry(words, passage, width, size)
    right = text_width(lines[-1].labels[0].text) * 10 * BOLD_WIDTH
    return [*lines[:-1], _with_leader(lines[-1], right, passage.page, width, size)]


def _with_leader(line: SheetLine, right: float, page: str, width: float, size: float) -> SheetLine:
    start, stop = right + size, width - 5 - DIGIT_WIDTH * len(page)
    leader = (Box(start, line.baseline - HAIRLINE, stop, line.baseline),) if stop - start > 2 * size else ()
    number = Label(page, width, line.baseline, 7.5, Tone.QUIET, align="right")
    return replace(line, labels=(*line.labels, number), rules=leader)


def _figures(cut: PassageImages, pages: Sequence[str], width: float, size: float) -> SheetLine:
    """Thumbnails side by side, each standing on the start of its caption and its page number."""
    count = max(len(cut.thumbnails), MAX_FIGURES - 1)
    cell = max((width - FIGURE_GAP * (count - 1)) / count, GUTTER)
    shapes = [thumbnail.shape for thumbnail in cut.thumbnails]
    scales = [min(cell / across, FIGURE_HEIGHT / down) for down, across, _ in shapes]
    floor = max((shape[0] * scale for shape, scale in zip(shapes, scales, strict=True)), default=0)
    images, labels, bottom = [], [], floor
    for place, (thumbnail, caption, scale) in enumerate(zip(cut.thumbnails, cut.spans, scales, strict=True)):
        x, (down, across, _) = place * (cell + FIGURE_GAP), thumbnail.shape
        box = Box(x, floor - down * scale, x + across * scale, floor)
        images.append(PlacedImage(box, thumbnail, caption[0].span if caption else ()))
        lines = _lines(caption, x, x + cell - 3 * size, size, leading=0.93)
        shown = _stack(lines[:CAPTION_LINES], cell, before=floor + 5, after=11)
        labels.append(Label(f"p. {pages[place]}", x, shown.height - 3, 7, Tone.QUIET))
        images += [image for line in shown.lines for image in line.images]
        if len(lines) > CAPTION_LINES:
            labels.append(Label("…", shown.lines[-1].right + size / 2, shown.lines[-1].baseline, 7, Tone.QUIET))
        bottom = max(bottom, shown.height)
    return SheetLine(bottom, floor, tuple(images), tuple(labels))


def break_lines(widths: Sequence[float], space: float, measure: float, balance: bool) -> list[slice]:
    """The breaks with the least sum of squared slack (Knuth and Plass, without hyphens).

    The last line may be short, unless the lines are to `balance`, as those of a title should.
    """
    count = len(widths)
    costs, ends = [inf] * count + [0.0], [count] * count
    for start in reversed(range(count)):
        slack = measure + space
        for end in range(start + 1, count + 1):
            slack -= widths[end - 1] + space
            if slack < -SQUEEZE * space * (end - start - 1) and end > start + 1:
                break
            loose = slack if balance or end < count else slack - RUNT * measure
            cost = costs[end] + max(loose, -2 * slack, 0) ** 2
            if cost <= costs[start]:
                costs[start], ends[start] = cost, end
    lines, start = [], 0
    while start < count:
        lines.append(slice(start, ends[start]))
        start = ends[start]
    return lines
