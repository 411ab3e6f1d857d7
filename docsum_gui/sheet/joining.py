"""Makes the images of a span's rows ready to be set: whole, the right way round, and with signs for the gaps."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import inf

import cv2
import numpy as np

from docsum_gui.core.quoting.quotation import QuotedWord
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.scripts import UNSPACED
from docsum_gui.core.words import GAP, Ending, Words
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.passages import HEADINGS, Passage, PassageKind, looks_broken
from docsum_gui.sheet.word_images import RESOLUTION, SPACE, TRACE, X_HEIGHTS, WordImage, side_by_side, trimmed

# In x-heights
EM = 2.0  # the side of a Chinese character's square
LETTER_GAP = 0.07  # the white between two letters of a word
AFTER_HYPHEN = 0.5  # a narrower gap was no space
AFTER_LABEL = 1.2  # more than a space, between a chapter's number and its name

# In ems, for Chinese and Japanese
MIDDLE = 0.38  # of the square, above the baseline
BEARING = 0.08  # the least white between two characters
WIDEST = 1.25  # what is longer is a Latin word or a number, which lies along a vertical line
THINNEST = 0.22  # a long stroke that is thinner is a dash, or the sign of a long vowel, which turn with their line
STOP_SIZE = 0.42  # no stop or comma is larger, and every bracket is
SMALL_KANA = 0.7  # a syllable that is smaller, and to the right of its column, belongs on the baseline
AFTER_MARK = 0.3  # of white

LABEL_WORDS = 2  # a first line with no more is such a number


def whole_words(excerpt: Excerpt, passage: Passage, place: int, cut: Sequence[WordImage]) -> tuple[WordImage, ...]:
    """From one image for each row of the passage's span at that place. Each word gets its text, if it has one."""
    layout, span, whole = excerpt.layout, passage.spans[place], []
    rows, em = excerpt.own_rows(span), EM * X_HEIGHTS[passage.kind] * RESOLUTION
    own, is_unspaced = dict(zip(span, rows.tolist(), strict=True)), layout.words.main_script(rows) in UNSPACED
    for word in _joined_words(excerpt, passage, place, cut, is_unspaced):
        if word.rows and (leaf := layout.leaves[layout.words.leaf[own[word.rows[-1]]]]).direction != "ltr":
            word = _upright(word, em) if leaf.direction == "ttb" else word._replace(pixels=leaf.as_printed(word.pixels))
        if word.rows and is_unspaced:
            word = _in_square(word, em, layout.words.ending[own[word.rows[-1]]].argmax() != Ending.NONE)
        whole.append(word._replace(span=span))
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


def _in_square(word: WordImage, em: float, is_punctuated: bool) -> WordImage:
    """With the white that belongs to it, so that characters are set evenly with no space between them."""
    width = word.pixels.shape[1]
    white = max(em - width, BEARING * em if width < WIDEST * em else AFTER_MARK * em) / 2
    sides = round(white), round(max(white, AFTER_MARK * em * is_punctuated))
    return word._replace(pixels=np.pad(word.pixels, ((0, 0), sides), constant_values=255), unspaced=True)


def _upright(word: WordImage, em: float) -> WordImage:
    """A character that was cut lying on its side. Its brackets are right as they lie, and its stops change corners."""
    start, stop = word.core[0] or 0, word.core[1] or word.pixels.shape[1]
    stop += int((word.pixels[:, stop:] >= TRACE).all(axis=0).argmax()) if stop < word.pixels.shape[1] else 0  # at white
    before, core, after = (trimmed(piece, word.baseline) for piece in np.split(word.pixels, [start, stop], axis=1))
    is_small = (
        max(core.pixels.shape) < SMALL_KANA * em and core.baseline - len(core.pixels) / 2 > (MIDDLE + BEARING / 2) * em
    )
    height = core.pixels.shape[1] / 2 if is_small else MIDDLE * em
    pieces = [before, core if _lies_along(core, em) else _turned(core, height), after]
    pieces = [_turned(one, STOP_SIZE * em / 3) if _is_stop(one, em) else one for one in pieces if not one.is_blank]
    whole = side_by_side(pieces, round(2 * BEARING * em)) if pieces else word
    return word._replace(pixels=whole.pixels, baseline=whole.baseline, core=(None, None))


def _lies_along(core: WordImage, em: float) -> bool:
    across, along = np.divide(core.pixels.shape, em)
    return bool(along > WIDEST or (across < THINNEST and along > STOP_SIZE) or _is_stop(core, em))


def _is_stop(mark: WordImage, em: float) -> bool:
    """Whether it is small, and in the corner of its square that is to the right of the column."""
    return max(mark.pixels.shape) < STOP_SIZE * em and mark.baseline - len(mark.pixels) / 2 > (MIDDLE + BEARING) * em


def _turned(piece: WordImage, height: float) -> WordImage:
    """Upright, with its middle that many pixels above the baseline."""
    pixels = np.rot90(piece.pixels, -1)
    return piece if piece.is_blank else WordImage(pixels, round(height + len(pixels) / 2))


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
