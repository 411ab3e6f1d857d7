"""The signs that a document or a chapter begins on a leaf, and what a network makes of them."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import pairwise

import numpy as np

from docsum_gui.core.arrays import ramp, shifted
from docsum_gui.core.cues import SECTION_NAMES, Cue, among
from docsum_gui.core.runtime import shipped_network
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import CROWDED, FEWEST_LINES, LARGER, Leaves
from docsum_gui.structure.layout.page_numbers import PageNumber, numbered_leaves
from docsum_gui.structure.parts.page_changes import change_signs, head_signs
from docsum_gui.structure.roles.classifiers import Features
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.front_lines import Description, letters_of

COVER_GAIN = 2  # times a cover's own chance, which is added to it
STRETCH = 60  # leaves that the network compares with each other, at most
HEAD_LINES = 6  # from the top of a leaf, among which its first words are sought
TEXT_AHEAD = 6  # leaves from a cover, within which its text begins
TEXT_SHARE = 0.05  # of the lines of a leaf; a table has less
FEWEST_SHARED = 3  # long words that two titles have in common, if they are one
ONE_FONT = 0.04  # log of the ratio of x-heights in large type; its sizes lie a fifth apart
# The values between which a sign grows from nothing to full.
LARGE_TITLE = (1.15, 1.6)  # times the text's x-height
SHORT_LEAF = (1.5, 5)  # pitches by which the leaf before ends early; a typesetter leaves one line to avoid a widow
SUNK_TEXT = (2, 6)  # pitches by which the text begins lower than usual
SUNK_TITLE = (0.5, 3)  # likewise for the title


class Opens(IntEnum):
    """What may begin on a leaf, in the order of the network's outputs."""

    DOCUMENT = 0
    CHAPTER = auto()
    APPARATUS = auto()  # a preface, the contents, an index


def describe_leaves(leaves: Leaves, signs: Features) -> Description:
    """A row for each leaf: its signs, the looks of its first line and of its largest title, and its first words."""
    lines, runs, places = leaves.lines, leaves.runs, np.arange(len(leaves.runs))
    first = _least(leaves, np.where(leaves.content, lines.baseline, np.inf))
    largest = _least(
        leaves, np.where(leaves.titles & leaves.worded, -lines.size, lines.baseline + ~leaves.content * 1e4)
    )
    columns = [*signs.values(), *_looks(leaves, first), *_looks(leaves, largest)]
    counts = [leaves.text_lines, leaves.word_counts / 10, runs.sum(leaves.titles), runs.sum(leaves.in_contents)]
    counts += [runs.sum(leaves.display & ~leaves.above_text), runs.sum(~leaves.worded), places.clip(max=8) * 1.0]
    columns += [np.log1p(count) / 2 for count in counts]
    heads = [
        " ".join(map(leaves.segments.spelled, own[(leaves.titles | leaves.content)[own] & ~leaves.is_text[own]][:2]))
        for own in (leaves.own(leaf)[:HEAD_LINES] for leaf in places.tolist())
    ]
    neighbours = np.column_stack([places - 1, places + 1]).clip(0, places[-1])
    return Description(np.array(columns, np.float32).T, letters_of(heads), neighbours)


def _least(leaves: Leaves, values: Floats) -> Ints:
    """By leaf: its line with the least value."""
    return np.lexsort((values, leaves.runs.index))[leaves.runs.first]


def _looks(leaves: Leaves, line: Ints) -> list[Floats | Bools]:
    lines = leaves.lines
    return [
        *(column[line] for column in (leaves.centred, leaves.capitals, leaves.is_text, lines.bold, lines.closed)),
        *leaves.openings[line][:, [Opening.LOWER, Opening.DIGIT]].T,
        np.tanh(2 * np.log(leaves.scale[line])),
        np.tanh((lines.baseline[line] - leaves.usual_top) / leaves.pitch / 5),
        np.tanh(lines.space_below[line] / leaves.pitch / 3),
        leaves.width[line].clip(0, 2),
        np.log(lines.runs.lengths[line]) / 2,
    ]


def opening_chances(leaves: Leaves, printed: Sequence[PageNumber]) -> Floats:
    """By leaf: the chance of each of Opens, from the network of models/structure-starts.onnx."""
    count = len(leaves.runs)
    if count == 1:
        return np.zeros((1, len(Opens)))
    signs = page_signs(leaves, printed)
    features, letters, neighbours = describe_leaves(leaves, signs)
    network = shipped_network("structure-starts")
    stretches = np.array_split(np.arange(count), -(-count // STRETCH))
    inputs = ((features[own], letters[own], neighbours[own].clip(own[0], own[-1]) - own[0]) for own in stretches)
    chances = np.vstack([network(*own)[0] for own in inputs])
    chances[0] = chances[signs["apparatus"], Opens.DOCUMENT] = (
        0  # an index or a form at the end belongs to its document
    )
    chances[signs["section number"], Opens.CHAPTER] = 0
    chances[~signs["title"], Opens.APPARATUS] = 0
    # The network shares its belief between a cover and the leaf that says its title again.
    chances[:, Opens.DOCUMENT] *= 1 + COVER_GAIN * signs["title said again"]
    return chances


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
