"""Makes the letters that a PDF paints read as they look.

A program may paint a letter twice to embolden it, paint an accent apart from its letter, raise a figure, or space out
a name. Taken one after another as they are painted, such letters would misquote the page.
"""

import re
import unicodedata
from dataclasses import dataclass, fields, replace
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pymupdf import mupdf

from docsum_gui.core.layout import Leaf
from docsum_gui.core.quoting.writing import has_shaped, has_unspaced, words_of
from docsum_gui.core.words import Bools, Floats, Ints

Char = dict[str, Any]  # as MuPDF gives it
Span = dict[str, Any]  # letters of one font, size and colour
Line = dict[str, Any]  # of spans, with the number of its block added

# In ems
SAME_BASELINE = 0.55  # a superscript is raised by less, and the next line lies further
LEAST_SPACE = 0.15  # MuPDF's own measure of a space between words
OVERPRINT = 0.12  # a letter's second print lies closer, and the narrowest letter is wider
RAISED, LOWERED, FAR_RAISED = 0.15, -0.07, 0.25  # smaller figures are off the line by so much; others by the last
WIDEST_SPACING = 0.9  # between the letters of a word; the columns of a table lie further apart

TIGHT_SPACE = 0.08  # in a line that is squeezed; no kerning adds so much
NARROW_SPACE = 0.12  # between Arabic words, whose fonts have narrower spaces than Latin ones

LONGEST_WORD = 20  # letters; a longer one may be such a line
SMALLER = (0.45, 0.92)  # the size of an index over that of its line; beside a drop capital, type is smaller still
WORD_SPACE = 1.25  # times the gap between spaced letters
SPACES = [0xA0, *range(0x202A, 0x202F)]  # besides the space and control codes
INVISIBLE = [0x200B, 0x2060, 0xFEFF]  # zero-width hints to a line breaker
SOFT_HYPHEN, FIRST_HEBREW = 0xAD, 0x5D0
LINES_APART = 1e5  # points; more than any leaf measures, so that one number can tell both line and place
# What fonts report for a character that they draw alike: a dictionary's radical, or a mark's vertical form
OTHER_FORMS = re.compile("[\u2e80-\u2fdf\ufe10-\ufe19\ufe30-\ufe48]")
FULL_WIDTH = str.maketrans(",:;!?()", "，：；！？（）")
ACCENTS = {ord(accent): unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸˛"}  # to combining ones
ACCENTS |= dict(zip(map(ord, "`ˆ^~ˇ"), "\u0300\u0302\u0302\u0303\u030c", strict=True))
DOTTED = str.maketrans("ıȷ", "ij")
SUPERSCRIPTS = str.maketrans("0123456789+-−–=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
SUBSCRIPTS = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
NUMERATOR = re.compile(r"[⁰¹²³⁴-⁹][/⁄∕]")  # small figures after it are the denominator, even on the line
INDEX = re.compile(r"(?!.*[^\W\d]{2})[\W\da-z]*[\da-z+−][\W\da-z]*")  # figures and single letters, but no "st" or "TM"


@dataclass(frozen=True)
class Letters:
    """The letters that run along a leaf, in the order of the file and without spaces."""

    text: NDArray[np.object_]
    code: Ints  # of the letter as it was painted
    span: NDArray[np.object_]
    block: Ints
    x0: Floats
    x1: Floats
    baseline: Floats
    em: Floats
    painted: Bools
    opens: Bools  # a word
    spaced: Bools  # a space is painted before it, and not just left

    def __len__(self) -> int:
        return len(self.code)

    @classmethod
    def of(cls, lines: list[Line], leaf: Leaf) -> Self:
        spans = [(line, span) for line in lines for span in line["spans"]]
        chars = list(chain.from_iterable(span["chars"] for _, span in spans))
        owner = np.repeat(np.arange(len(spans)), [len(span["chars"]) for _, span in spans])
        text = list(map(itemgetter("c"), chars))
        code = np.frombuffer("".join(text).encode("utf-32-le", "surrogatepass"), np.uint32)
        if chars and "text" in chars[0]:  # each is a cluster
            text = list(map(itemgetter("text"), chars))
        values = chain.from_iterable(chain.from_iterable(map(itemgetter("bbox", "origin"), chars)))
        places = leaf.from_page(np.fromiter(values, float, 6 * len(chars)).reshape(-1, 2)).reshape(-1, 3, 2)
        about = [(id(line), line["block"], span["size"], is_painted(span)) for line, span in spans]
        line, block, em, painted = np.array(about, float).reshape(-1, 4)[owner].T
        is_space = (code <= ord(" ")) | np.isin(code, SPACES, kind="sort")
        is_typed = is_space.copy()
        is_typed[is_space] = [not chars[place]["synthetic"] for place in np.flatnonzero(is_space).tolist()]
        kept = np.flatnonzero(~is_space & ~np.isin(code, INVISIBLE, kind="sort"))
        return cls(
            text=np.array(text, object)[kept],
            code=code[kept],
            span=np.array([span for _, span in spans], object)[owner[kept]],
            block=block[kept].astype(int),
            x0=np.minimum(places[kept, 0, 0], places[kept, 1, 0]),
            x1=np.maximum(places[kept, 0, 0], places[kept, 1, 0]),
            baseline=places[kept, 2, 1],
            em=em[kept].clip(1),
            painted=painted[kept] > 0,
            opens=(np.diff(np.cumsum(is_space)[kept], prepend=0) > 0) | (np.diff(line[kept], prepend=-1) != 0),
            spaced=np.diff(np.cumsum(is_typed)[kept], prepend=0) > 0,
        )

    @property
    def gaps(self) -> Floats:
        """The white before each letter, in ems. It is infinite where the letter before is on another line."""
        em, gaps = np.maximum(self.em[1:], self.em[:-1]), self.x0[1:] - self.x1[:-1]
        follows = (np.abs(np.diff(self.baseline)) < SAME_BASELINE * em) & (gaps > -em)
        return np.append(np.inf, np.where(follows, gaps / em, np.inf))[: len(self)]

    def take(self, rows: Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def without(self, dropped: Bools) -> Self:
        """The other letters. Where some were dropped, their places alone tell whether two are of one word."""
        if not dropped.any():
            return self
        rest = self.take(kept := np.flatnonzero(~dropped))
        return replace(rest, opens=np.where(np.diff(kept, prepend=-1) > 1, rest.gaps > LEAST_SPACE, rest.opens))


def chars_of(line: Line) -> list[Char]:
    return [char for span in line["spans"] for char in span["chars"]]


def is_painted(span: Span) -> bool:
    return bool(span["alpha"] and span["char_flags"] & (mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED))


def as_seen(letters: Letters) -> Letters:
    """The letters and words that a reader sees."""
    mends = [_printed_once, _with_accents, _with_soft_hyphens, _with_indices, _unspaced, _parted]
    if letters.code.max(initial=0) >= FIRST_HEBREW:
        text = "".join(letters.text)
        mends[1:1] = [_from_the_left] * bool(has_shaped(text))
        mends += [_by_characters] * bool(has_unspaced(text))
    for mend in mends:
        letters = mend(letters) if len(letters) > 1 else letters
    return letters


def _from_the_left(letters: Letters) -> Letters:
    """Put the letters of each line as they stand, whatever the order of painting, and part its words by its white."""
    line = np.cumsum(np.abs(np.diff(letters.baseline, prepend=0)) > SAME_BASELINE * letters.em)
    letters = letters.take(np.lexsort((letters.x0, line)))
    reach = np.maximum.accumulate(letters.x1 + LINES_APART * line)  # a stretching stroke lies under several
    letters = replace(
        letters, opens=letters.x0 + LINES_APART * line - np.append(-np.inf, reach[:-1]) > NARROW_SPACE * letters.em
    )
    word = np.cumsum(letters.opens)
    return letters.without(np.bincount(word, letters.text != "")[word] == 0)


def _by_characters(letters: Letters) -> Letters:
    """Each character of a line of Chinese or Japanese is a word. White between two of them parts nothing more."""
    text, opens, gaps = letters.text.copy(), letters.opens.copy(), letters.gaps
    for place in np.flatnonzero([bool(OTHER_FORMS.match(one)) for one in text]).tolist():
        text[place] = unicodedata.normalize("NFKC", text[place]).translate(FULL_WIDTH)
    for start, stop in pairwise([*np.flatnonzero(gaps > WIDEST_SPACING).tolist(), len(text)]):
        own = text[start:stop].tolist()
        spaced = [" " * (bool(opens[start + n]) and not has_unspaced(own[n - 1] + one)) for n, one in enumerate(own)]
        line = "".join(map(str.__add__, spaced, own))
        if len(words := words_of(line)) > len(line.split()):
            firsts = np.cumsum([0, *map(len, words)])
            opens[start:stop] = np.isin(np.cumsum([0, *map(len, own[:-1])]), firsts)
    return replace(letters, text=text, opens=opens)


def _printed_once(letters: Letters) -> Letters:
    """Of the prints of a word in one place, as for boldness or a shadow, keep the topmost."""
    down = np.argsort(letters.baseline, kind="stable")
    row = np.empty(len(letters), int)
    row[down] = np.cumsum(np.diff(letters.baseline[down], prepend=0) > OVERPRINT * letters.em[down])
    order = np.lexsort((letters.x0, letters.code, row))
    width = (letters.x1 - letters.x0)[order]
    near = np.minimum(OVERPRINT * letters.em[order[1:]], np.minimum(width[1:], width[:-1]) / 2)
    same = (np.diff(letters.code[order]) == 0) & (np.abs(np.diff(letters.x0[order])) < near)
    same &= np.abs(np.diff(letters.baseline[order])) < OVERPRINT * letters.em[order[1:]]
    if not same.any():
        return letters
    place, word = np.empty(len(letters), int), np.cumsum(letters.opens)
    place[order] = np.cumsum(np.append(True, ~same))
    # Two different words may share some letters, as when one is written over the other.
    repeated = (np.bincount(word, (np.bincount(place)[place] == 1) & (letters.x1 > letters.x0)) == 0)[word]
    by_rank = np.lexsort((letters.painted, ~repeated))
    top = np.empty(place.max() + 1, int)
    top[place[by_rank]] = by_rank
    top = top[place]
    dropped = (top != np.arange(len(letters))) & (repeated | (word[top] == word))
    dropped |= (np.bincount(word, dropped) > 0)[word] & repeated & (letters.x1 == letters.x0)  # the rest of a ligature
    span, bold = letters.span.copy(), dict[int, Span]()
    for kept in np.unique(top[dropped & letters.painted]).tolist():
        span[kept] = bold.setdefault(id(span[kept]), span[kept] | {"font": span[kept]["font"] + "-Bold"})
    return replace(letters, span=span).without(dropped)


def _with_accents(letters: Letters) -> Letters:
    """Put each accent on the letter that it is painted over or under, as TeX and typewriters do."""
    is_accent = np.isin(letters.code, list(ACCENTS))
    text, dropped, middles = letters.text.copy(), np.zeros(len(letters), bool), (letters.x0 + letters.x1) / 2
    for accent in np.flatnonzero(is_accent).tolist():
        off = np.abs(middles - middles[accent]) / (letters.x1 - letters.x0 + 1e-6)
        off[is_accent | (np.abs(letters.baseline - letters.baseline[accent]) > SAME_BASELINE * letters.em)] = np.inf
        if off[base := off.argmin()] < 0.5 and text[base][0].isalpha():
            combined = text[base].translate(DOTTED) + ACCENTS[letters.code[accent]]
            text[base], dropped[accent] = unicodedata.normalize("NFC", combined), True
    return replace(letters, text=text).without(dropped)


def _with_soft_hyphens(letters: Letters) -> Letters:
    """A soft hyphen stays only where it breaks a word. Within a line it is a hyphen if it shows, and else nothing."""
    if not len(soft := np.flatnonzero(letters.code == SOFT_HYPHEN)):
        return letters
    text, opens, ends_line = letters.text.copy(), letters.opens.copy(), np.append(letters.gaps[1:] > 2, True)
    dropped = np.zeros(len(letters), bool)
    for place in soft.tolist():
        follows = not opens[place] and text[place - 1].isalnum()
        if not (follows and ends_line[place]):
            shows = follows and letters.x1[place] - letters.x0[place] > LEAST_SPACE * letters.em[place]
            text[place], dropped[place] = "-", not shows
    return replace(letters, text=text).without(dropped)


def _with_indices(letters: Letters) -> Letters:
    """Write raised and lowered figures as such: 10⁶, H₂O, and a footnote's mark¹²."""
    baseline, em, gaps, text = letters.baseline, letters.em, np.append(letters.gaps, np.inf), letters.text.copy()
    changes = (np.abs(np.diff(baseline)) > 0.05 * em[1:]) | (np.abs(np.diff(em)) > 0.05 * em[1:]) | (gaps[1:-1] > 1)
    opens = letters.opens.copy()
    body = 0  # the last letter that was on the line
    for start, stop in pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(letters)]):
        near = np.abs(baseline[body] - baseline[start]) < em[body] and -em[body] < letters.x0[start] - letters.x1[body]
        is_after = start and near and letters.x0[start] - letters.x1[start - 1] < em[body] / 2
        beside = body if is_after and em[body] > 0.95 * em[start] else stop if gaps[stop] < 0.5 else start
        rise, size = (baseline[beside] - baseline[start]) / em[beside], em[start] / em[beside]
        is_small = SMALLER[0] < size < SMALLER[1]
        raised = rise > RAISED if is_small else rise > FAR_RAISED and beside < start and not letters.opens[start]
        lowered = is_small and (rise < LOWERED or bool(NUMERATOR.search("".join(text[max(start - 2, 0) : start + 1]))))
        if not (letters.painted[start] and (raised or lowered)):
            body = stop - 1
        elif INDEX.fullmatch(index := "".join(text[start:stop])) and (raised or not any(map(str.isalpha, index))):
            in_word = index.isalpha() and stop < len(letters) and not letters.opens[stop] and text[stop].isalpha()
            if not in_word:  # as in "McAdam"
                text[start:stop] = [own.translate(SUPERSCRIPTS if raised else SUBSCRIPTS) for own in text[start:stop]]
                opens[start] &= not (beside < start - 1 and letters.x0[start] < letters.x1[start - 1])  # under another
    return replace(letters, text=text, opens=opens)


def _unspaced(letters: Letters) -> Letters:
    """Join the letters of a word that is spaced out for emphasis. They stand closer than the words around it."""
    firsts = np.flatnonzero(letters.opens)
    lengths, before = np.diff(firsts, append=len(letters)), np.append(letters.gaps[firsts], np.inf)
    links = (lengths[1:] <= 2) & (lengths[:-1] <= 2) & (before[1:-1] < 3 * WIDEST_SPACING)
    room = before + np.append(letters.spaced[firsts], 0) * LEAST_SPACE  # a painted space counts for more
    opens = letters.opens.copy()
    for first, last in np.flatnonzero(np.diff(links, prepend=False, append=False)).reshape(-1, 2).tolist():
        if last - first < 2 or np.sort(before[first + 1 : last + 1])[(last - first - 1) // 2] > WIDEST_SPACING:
            continue
        wide = WORD_SPACE * np.sort(room[first + 1 : last + 1])[(last - first - 1) // 2]
        edges = [edge for edge in range(first, last + 2) if room[edge] > wide]
        words = [(a, b) for a, b in pairwise(edges) if b - a > 1 and (lengths[a:b] == 1).mean() > 0.7]
        if any(sum(map(str.isalpha, letters.text[firsts[a:b]])) > 2 for a, b in words):
            for a, b in words:
                opens[firsts[a + 1 : b]] = False
    return replace(letters, opens=opens)


def _parted(letters: Letters) -> Letters:
    """Part the words of a line that is set so tightly that MuPDF sees no spaces in it."""
    word, gaps = np.cumsum(letters.opens), letters.gaps
    apart = (gaps > TIGHT_SPACE) & (gaps < LEAST_SPACE) & ~letters.opens
    lengths, spaces = np.bincount(word), np.bincount(word, apart)
    squeezed = (lengths > LONGEST_WORD) & (spaces > lengths / 12) & (spaces < lengths / 3)  # as words are long
    return replace(letters, opens=letters.opens | (apart & squeezed[word]))
