"""Makes whole words of the images of a span's rows: broken words are joined, and gaps are shown."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import inf

import cv2
import numpy as np

from docsum_gui.core.quoting.quotation import QuotedWord
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.scripts import UNSPACED
from docsum_gui.core.words import GAP, Ending, Words
from docsum_gui.sheet.characters import in_square, upright
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.passages import HEADINGS, Passage, PassageKind, looks_broken
from docsum_gui.sheet.word_images import RESOLUTION, SPACE, X_HEIGHTS, WordImage, side_by_side

# In x-heights
EM = 2.0  # the side of a Chinese character's square
LETTER_GAP = 0.07  # the white between two letters of a word
AFTER_HYPHEN = 0.5  # a narrower gap was no space
AFTER_LABEL = 1.2  # more than a space, between a chapter's number and its name

LABEL_WORDS = 2  # a first line with no more is such a number


def whole_words(excerpt: Excerpt, passage: Passage, place: int, cut: Sequence[WordImage]) -> tuple[WordImage, ...]:
    """From one image for each row of the passage's span at that place. Each word gets its text, if it has one."""
    layout, rows, whole = excerpt.layout, excerpt.own_rows(passage.spans[place]), []
    is_unspaced, em = layout.words.main_script(rows) in UNSPACED, EM * X_HEIGHTS[passage.kind] * RESOLUTION
    for word in _joined_words(excerpt, passage, place, cut, is_unspaced):
        if word.rows:
            row = int(excerpt.own_rows(word.rows)[-1])
            leaf = layout.leaves[layout.words.leaf[row]]
            word = upright(word, em) if leaf.direction == "ttb" else word._replace(pixels=leaf.as_printed(word.pixels))
            word = in_square(word, em, layout.words.ending[row].argmax() != Ending.NONE) if is_unspaced else word
        whole.append(word)
    return tuple(_with_text(whole, passage.quoted[place]) if passage.quoted else whole)


def _joined_words(
    excerpt: Excerpt, passage: Passage, place: int, cut: Sequence[WordImage], is_unspaced: bool
) -> list[WordImage]:
    words, span, joints = excerpt.layout.words, passage.spans[place], dict(passage.joints)
    own, x_height = excerpt.own_rows(span).tolist(), X_HEIGHTS[passage.kind] * RESOLUTION
    whole: list[WordImage] = []
    gap = None  # in x-heights, between the last word and what belongs to it
    for index, (row, image) in enumerate(zip(span, cut, strict=True)):
        follows = own[index + 1] if index + 1 < len(own) and row not in passage.gaps else None
        if not words.covered[own[index]]:
            after, bare = (None, False) if follows is None else _joint(words, own[index], follows, joints.get(row))
            if follows is not None and row in passage.split and not words.covered[follows]:
                after = max(min(cut[index + 1].gap / x_height, AFTER_HYPHEN), 0)
            is_phrase = passage.kind is PassageKind.PHRASES
            image = image.without_marks(is_phrase and not index, bare or (is_phrase and index + 1 == len(own)))
            image = image._replace(rows=(row,))
            if gap is not None:
                whole[-1] = side_by_side([whole[-1], image], round(gap * x_height))
            elif image.is_blank and words.text and set(words.text[own[index]]) == {"_"}:  # erased as an underline
                whole.append(_blank_to_fill(x_height)._replace(rows=(row,)))
            elif image.is_blank and whole:  # its ink went with a neighbour, or it has none
                whole[-1] = whole[-1]._replace(rows=(*whole[-1].rows, row))
            else:
                if whole and passage.kind in HEADINGS and not is_unspaced:
                    whole[-1] = _widened(whole[-1], _further_space(cut, index, x_height, passage.kind))
                whole.append(image)
            gap = after
        if (words.covered[own[index]] or row in passage.gaps) and not (whole and whole[-1].text == GAP):
            whole.append(_gap_sign(x_height))
    return whole


def _joint(words: Words, row: int, following: int, spelled: str | None) -> tuple[float | None, bool]:
    """The gap between two rows of one word, or None if a space parts them; and whether a hyphen between them goes."""
    if words.covered[following]:
        return None, False
    if spelled is not None:
        return (None if spelled.endswith(" ") else LETTER_GAP), not spelled
    if words.continues[following]:
        return LETTER_GAP, looks_broken(words, following)
    if words.ending[row].argmax() != Ending.HYPHEN:
        return None, False
    if words.line[row] != words.line[following]:
        return LETTER_GAP, False
    gap = float(words.box[following, 0] - words.box[row, 2]) / float(words.size[following])
    return (max(gap, LETTER_GAP) if words.text is None and gap < AFTER_HYPHEN else None), False


def _further_space(cut: Sequence[WordImage], index: int, x_height: float, kind: PassageKind) -> float:
    """Pixels to add before a heading's word. Letter-spaced type needs wide spaces, as does "Chapter I" on its line."""
    if cut[index].gap < inf:
        return min(cut[index].gap - SPACE * x_height, x_height)
    ends_label = kind is PassageKind.PART and index <= LABEL_WORDS and all(one.gap < inf for one in cut[1:index])
    gaps = [one.gap for one in cut if one.gap < inf] or [0]
    return min(float(np.median(gaps)) - SPACE * x_height, x_height) + AFTER_LABEL * x_height * ends_label


def _blank_to_fill(x_height: float) -> WordImage:
    """The rule of "slip op., at ___"."""
    return WordImage(np.zeros((max(round(x_height / 12), 1), round(3 * x_height)), np.uint8), 0)


def _widened(word: WordImage, pixels: float) -> WordImage:
    white = np.full((len(word.pixels), max(round(pixels), 0)), 255, np.uint8)
    return word._replace(pixels=np.hstack([word.pixels, white]))


def _with_text(images: Sequence[WordImage], quoted: Sequence[QuotedWord]) -> Iterator[WordImage]:
    starting = {word.rows[0]: word for word in quoted if word.rows}
    for image in images:
        own = [starting[row] for row in image.rows if row in starting]
        text, doubtful = joined(word.text for word in own), any(word.doubtful for word in own)
        yield image._replace(text=text, doubtful=doubtful) if own else image


@cache
def _gap_sign(x_height: float) -> WordImage:
    """GAP, drawn large and then reduced. Its lengths are in hundredths of an x-height."""
    sign = np.full((190, 300), 255, np.uint8)
    for points in ([(45, 6), (6, 6), (6, 183), (45, 183)], [(254, 6), (293, 6), (293, 183), (254, 183)]):
        cv2.polylines(sign, [np.array(points)], False, 0, 12)
    for x in (85, 150, 215):
        cv2.circle(sign, (x, 137), 13, 0, cv2.FILLED)
    scale = x_height / 100
    return WordImage(cv2.resize(sign, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), round(150 * scale), GAP)
