"""The signs that a document or a chapter begins on a leaf, and what each is worth."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from docsum_gui.core.arrays import ramp, shifted
from docsum_gui.core.cues import SECTION_NAMES, Cue, among
from docsum_gui.core.words import Bools, Floats, Opening
from docsum_gui.structure.layout.leaves import CROWDED, FEWEST_LINES, LARGER, Leaves
from docsum_gui.structure.layout.page_numbers import PageNumber, numbered_leaves
from docsum_gui.structure.parts.page_changes import change_signs, head_signs
from docsum_gui.structure.roles.classifiers import Features
from docsum_gui.structure.titles import keywords

TEXT_AHEAD = 6  # leaves from a cover, within which its text begins
TEXT_SHARE = 0.05  # of the lines of a leaf; a table has less
FEWEST_SHARED = 3  # long words that two titles have in common, if they are one
ONE_FONT = 0.04  # log of the ratio of x-heights in large type; its sizes lie a fifth apart
# The values between which a sign grows from nothing to full.
LARGE_TITLE = (1.15, 1.6)  # times the text's x-height
SHORT_LEAF = (1.5, 5)  # pitches by which the leaf before ends early; a typesetter leaves one line to avoid a widow
SUNK_TEXT = (2, 6)  # pitches by which the text begins lower than usual
SUNK_TITLE = (0.5, 3)  # likewise for the title

# Log odds. Each sign runs from 0 to 1, and a part begins where their weighted sum is positive.
DOCUMENT = {
    "always": -7.0,
    "title": 1.0,
    "large title": 2.5,
    "sunk": 1.0,
    "front matter": 3.0,
    "salutation": 4.0,
    "abstract": 2.0,
    "cover": 1.0,
    "title said again": 3.0,
    "after references": 2.0,
    "table": -4.0,
    "section name": -4.0,
    "after an ending": 1.5,
    "number one": 4.5,
    "numbers break": 2.0,
    "numbers go on": -1.2,
    "heads change": 1.0,
    "heads go on": -1.5,
    "other font": 2.5,
    "other paper": 2.0,
    "new vocabulary": 5.0,
    "runs on": -5.0,
    "prose above": -1.5,
    "captioned": -2.0,
    "apparatus": -8.0,
    "bookmarked": 2.0,
    "no opening": -3.5,
    "no text follows": -4.0,
}
CHAPTER = {
    "always": -6.0,
    "title": 2.0,
    "large title": 1.5,
    "sunk": 2.0,
    "sunken title": 2.0,
    "after an ending": 2.5,
    "head missing": 1.5,
    "heads change": 0.5,
    "drop cap": 1.0,
    "in the contents": 1.5,
    "bookmarked": 1.5,
    "apparatus": 1.5,
    "runs on": -5.0,
    "prose above": -4.0,
    "as in mid-page": -2.0,
    "section number": -8.0,
    "captioned": -3.0,
}


def odds(signs: Features, weights: dict[str, float]) -> Floats:
    return np.sum([weight * signs[name] for name, weight in weights.items()], axis=0)


def page_signs(leaves: Leaves, printed: Sequence[PageNumber]) -> Features:
    """By leaf: how it opens, how the one before it ends, and what changes between them."""
    signs = _opening(leaves) | _numbering(leaves, printed) | head_signs(leaves) | change_signs(leaves)
    blank_before = np.diff(leaves.number, prepend=0) > 1
    ending = np.maximum(ramp(shifted(leaves.room_below, -1), *SHORT_LEAF), blank_before)
    opening = np.max([signs[name] for name in ("large title", "front matter", "salutation", "number one")], axis=0)
    full = leaves.text_lines >= FEWEST_LINES
    return signs | {
        "always": np.ones(len(ending)),
        "title said again": signs["title said again"] & ~signs["numbers go on"],  # or it is a chapter's half title
        "after an ending": ending,
        "bookmarked": _bookmarked(leaves),
        "no opening": 1 - ramp(opening, 0.2, 0.6),
        "no text follows": ~np.any([full, *(shifted(full, ahead) for ahead in range(1, TEXT_AHEAD))], axis=0),
    }


def _bookmarked(leaves: Leaves) -> Bools:
    """By leaf: whether a bookmark of the first level leads to it, unless one leads to most pages."""
    layout = leaves.segments.layout
    pages = list({bookmark.page for bookmark in layout.bookmarks if bookmark.level == 1})
    own = [layout.leaves[number].page for number in leaves.number.tolist()]
    return np.isin(own, pages) & (2 * len(pages) < len(layout.pages))


def _opening(leaves: Leaves) -> Features:
    lines, runs = leaves.lines, leaves.runs
    leaf, words = runs.index, lines.words
    above, titles = leaves.content & leaves.above_text, leaves.titles
    has_text = np.isfinite(leaves.text_top)
    title_top = runs.min(np.where(titles, lines.baseline, np.inf))
    titled = np.isfinite(title_top)
    first_text = np.minimum.reduceat(np.where(leaves.is_text, np.arange(len(lines)), len(lines) - 1), runs.first)
    small = words.opening[lines.first[first_text], Opening.LOWER] * has_text
    caption = among(words.cue[lines.first], {Cue.FIGURE, Cue.TABLE}) & (words.opening[lines.first, Opening.LOWER] < 0.5)
    labels = (
        leaves.content
        & among(words.cue[lines.first], {Cue.ABSTRACT, Cue.KEYWORDS})
        & (words.opening[lines.first, 0] < 0.5)
    )
    addresses = above & (lines.runs.sum((words.cue == Cue.AFFILIATION)[lines.rows]) > 0)
    introduction = (words.cue[lines.last] == Cue.INTRODUCTION) & (lines.runs.lengths <= 3) & ~leaves.running
    initial = (words.box[lines.first, 3] - words.box[lines.first, 1] > 4 * leaves.size[leaf]) & (
        lines.runs.lengths == 1
    )
    in_type_area = lines.baseline > (leaves.usual_top - leaves.pitch)[leaf]
    wide = leaves.width > np.where(in_type_area, 0.15, 0.3)  # above it, a page number may seem large
    large = ramp(runs.max(leaves.scale * (titles & wide)), *LARGE_TITLE)
    section = among(words.cue[lines.last], SECTION_NAMES) & (lines.runs.lengths <= 2) & titles
    sparse = leaves.text_lines < FEWEST_LINES
    cover = (titled | (np.arange(len(runs)) == 0)) & sparse & (leaves.word_counts <= CROWDED)
    references = (words.cue[lines.last] == Cue.REFERENCES) & (lines.runs.lengths <= 2) & ~leaves.running
    return {
        "title": titled,
        "large title": large,
        "sunk": ramp((leaves.text_top - leaves.usual_top) / leaves.pitch, *SUNK_TEXT) * has_text * titled,
        "sunken title": ramp((title_top - leaves.usual_top) / leaves.pitch, *SUNK_TITLE) * titled,
        "front matter": np.minimum(
            0.7 * leaves.runs.any(labels) + 0.4 * leaves.runs.any(addresses) + 0.4 * leaves.runs.any(introduction), 1
        )
        * titled,
        "salutation": _says(leaves, above, keywords.SALUTATION, keywords.SUBJECT),
        "apparatus": _says(leaves, titles & (lines.runs.lengths < 6), keywords.APPARATUS)
        | leaves.runs.any(titles & references),
        "section number": _says(leaves, titles & (lines.baseline == title_top[leaf]), keywords.SECTION_NUMBER),
        "section name": runs.any(section & (leaves.scale == runs.max(leaves.scale * (titles & wide))[leaf])),
        "abstract": large * leaves.runs.any(labels) * ~sparse,
        "cover": cover,
        "title said again": _title_said_again(leaves, cover),
        "table": (sparse | (leaves.text_lines < TEXT_SHARE * runs.lengths))
        & (leaves.word_counts > CROWDED)
        & ~leaves.runs.any(labels),
        "after references": np.any([shifted(leaves.runs.any(references), -back) for back in (1, 2, 3)], axis=0),
        "prose above": leaves.runs.any(leaves.is_prose & in_type_area & (lines.baseline < title_top[leaf])),
        "as in mid-page": _as_in_mid_page(leaves),
        "drop cap": leaves.runs.any(
            initial & (np.abs(lines.baseline - leaves.text_top[leaf]) < 4 * leaves.pitch[leaf])
        ),
        "runs on": small * (shifted(_ends_open(leaves), -1) + 1) / 2 * (1 - 0.6 * (title_top < leaves.text_top)),
        "captioned": leaves.runs.any(caption & above),
    }


def _title_said_again(leaves: Leaves, cover: Bools) -> Bools:
    """By leaf: whether it is a cover, and words of its title stand over the text of a leaf soon after it."""

    def said(leaf: int) -> set[str]:
        own = leaves.own(leaf)
        return set(keywords.long_words(" ".join(map(leaves.segments.spelled, own[leaves.titles[own]].tolist()))))

    found = np.zeros(len(cover), bool)
    for leaf in np.flatnonzero(cover).tolist():
        texts = leaf + np.flatnonzero(leaves.text_lines[leaf : leaf + TEXT_AHEAD] >= FEWEST_LINES)[:2]
        found[leaf] = any(len(said(leaf) & said(other)) >= FEWEST_SHARED for other in texts.tolist())
    return found


def _as_in_mid_page(leaves: Leaves) -> Bools:
    """By leaf: whether more lines of its title's size stand under text than over it, as sections' headings do."""
    sizes = np.log(leaves.lines.size)
    large = leaves.display & (leaves.scale > LARGER) & leaves.segments.blocks.opens
    own = leaves.runs.max(np.where(leaves.titles & leaves.worded, sizes, -np.inf))
    under, over = (
        np.diff(np.searchsorted(np.sort(sizes[large & chosen]), [own - ONE_FONT, own + ONE_FONT]), axis=0)[0]
        for chosen in (~leaves.above_text, leaves.above_text)
    )
    return np.asarray(under > over)


def _says(leaves: Leaves, chosen: Bools, *patterns: re.Pattern[str]) -> Bools:
    """By leaf: whether one of the chosen lines begins with one of the patterns."""
    found = np.zeros(len(leaves.runs), bool)
    for line in np.flatnonzero(chosen).tolist():
        text = keywords.corrected(leaves.segments.spelled(line))
        found[leaves.runs.index[line]] |= any(pattern.match(text) for pattern in patterns)
    return found


def _ends_open(leaves: Leaves) -> Bools:
    """By leaf: whether its last line of text is full and has no stop."""
    last = np.maximum.reduceat(np.arange(len(leaves.lines)) * leaves.is_text, leaves.runs.first)
    return (leaves.lines.closed[last] < 0.5) & (leaves.width[last] > 0.9) & (leaves.text_lines > 0)


def _numbering(leaves: Leaves, printed: Sequence[PageNumber]) -> Features:
    numbers = numbered_leaves(printed, len(leaves.segments.layout.leaves))
    here = [numbers.get(leaf) for leaf in leaves.number.tolist()]
    pairs = list(zip([None, *here], here, strict=False))
    goes_on = np.array([bool(a and b and a.run == b.run) for a, b in pairs])
    read = np.isin(leaves.number, [number.leaf for number in printed])
    enclosed = np.zeros(len(here), bool)  # by two printed numbers of one run
    for before, after in pairwise(printed):
        enclosed[slice(*np.searchsorted(leaves.number, [before.leaf + 1, after.leaf + 1]))] = before.run == after.run
    after_roman = np.array([bool(a and a.style in "iI") for a, _ in pairs])
    skips = np.array([bool(a and b and a.style == b.style and 0 < b.value - a.value < 4) for a, b in pairs])
    listed = _listed_pages(leaves)
    return {
        "number one": np.array([bool(b and b.value == 1 and b.style == "1") for b in here])
        & ~after_roman
        & (leaves.text_lines > 0)
        & (read | shifted(read, 1) | shifted(read, 2)),
        "numbers break": np.array([bool(a or b) for a, b in pairs]) & ~goes_on & ~skips & ~after_roman,
        "numbers go on": enclosed,
        "in the contents": np.array([str(number) in listed for number in here]),
    }


def _listed_pages(leaves: Leaves) -> set[str]:
    """The numbers that end the lines of a printed table of contents, if it is short enough to single pages out."""
    layout = leaves.segments.layout
    listed = {layout.spelling(row).strip(". ") for row in leaves.lines.last[leaves.in_contents].tolist()}
    listed = set(filter(str.isdecimal, listed))
    return listed if len(listed) < len(layout.leaves) / 4 else set()
