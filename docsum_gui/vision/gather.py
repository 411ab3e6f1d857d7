"""The pages' words become one Layout, with classes that hold across the whole document."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.layout import Box, Graphic, Layout, Leaf, PageSize
from docsum_gui.core.words import NO_TERM, Ending, Floats, Ints, Words
from docsum_gui.pages.numbering import name_pages
from docsum_gui.vision.ink_loops import connected
from docsum_gui.vision.page import LeafContent, LeafWords, PageContent
from docsum_gui.vision.words.classes import DOCUMENT_LIKENESS, WordClasses, merge

BATCH = 8000  # classes of single pages that are merged at a time
MEMORY = 5000  # classes carried to the next batch, so that a page costs the same in a long document
USUAL_X_HEIGHT = 4.6  # points; that of ten-point type
PLAUSIBLE_X_HEIGHT = (2.5, 9.0)  # points; outside this the file's dpi is wrong
MIN_CUE = 0.55  # probability; a clear majority of a term's votes
FULL_LEAF = 80  # words; on a leaf with fewer, most may be display type
SAME_SHEET = 0.2  # logarithm of the ratio of two sides; A4, letter and legal differ by less
DOTTED_CUES = (Cue.ABBREVIATION, Cue.INITIAL)  # these count only with their period


def gather(contents: Sequence[PageContent], pages: Sequence[PageSize]) -> Layout:
    """Join the pages' leaves and words in order, and merge their word classes into terms."""
    seen = [leaf for content in contents for leaf in content]
    factors = _scale_factors(seen)
    leaves = tuple(_scaled(content.leaf, factor) for content, factor in zip(seen, factors, strict=True))
    graphics = tuple(
        Graphic(leaf, Box(*box))
        for leaf, content in enumerate(seen)
        for box in (content.graphics * factors[leaf]).tolist()
    )
    texts = {leaf: content.text for leaf, content in enumerate(seen) if content.text}
    words = _joined(texts, factors) if texts else Words.none()
    curled = sorted({leaves[leaf].page for leaf, text in texts.items() if text.curled})
    warnings = (f"The lines are curved on {name_pages(curled)}, so sentences there may be broken.",) if curled else ()
    return Layout("image", tuple(pages), leaves, words, graphics, warnings=warnings)


def _scale_factors(seen: list[LeafContent]) -> Floats:
    """What each leaf's lengths must be multiplied by to undo a wrong dpi, be it the whole file's or its own."""
    size = np.array([np.median(content.text.words.size) if content.text else np.nan for content in seen])
    if np.isnan(size).all():
        return np.ones(len(seen))
    side = np.array([max(content.leaf.width, content.leaf.height) for content in seen])
    usual_size, usual_side = np.nanmedian(size), np.quantile(side, 0.5, method="lower")
    usual_size = np.nanmedian([usual_size, *size[np.abs(np.log(side / usual_side)) < SAME_SHEET]])
    # A larger sheet has type of the usual size; a wrong dpi changes both alike.
    odd_side, odd_size = np.log(side / usual_side), np.log(size / usual_size)
    mistagged = (np.abs(odd_side) > SAME_SHEET) & (np.abs(odd_size - odd_side) < np.abs(odd_size))
    whole = 1 if PLAUSIBLE_X_HEIGHT[0] < usual_size < PLAUSIBLE_X_HEIGHT[1] else USUAL_X_HEIGHT / usual_size
    # A camera is never twice at the same distance, so only the type tells the scale of a photograph.
    if np.mean([len(content.leaf.matrix) == 3 for content in seen]) > 0.5:
        is_full = [content.text is not None and len(content.text.words) > FULL_LEAF for content in seen]
        return whole * np.where(is_full, usual_size / size, 1)
    return whole * np.where(mistagged, usual_side / side, 1)


def _scaled(leaf: Leaf, factor: float) -> Leaf:
    matrix = leaf.matrix / (factor, factor, 1)
    return replace(leaf, width=float(leaf.width * factor), height=float(leaf.height * factor), matrix=matrix)


def _joined(texts: dict[int, LeafWords], factors: Floats) -> Words:
    parts = list(texts.values())
    words = Words.join([part.words for part in parts])
    owner = np.repeat(np.arange(len(parts)), [len(part.words) for part in parts])
    leaf = np.array(list(texts), np.int32)[owner]
    factor = factors[leaf].astype(np.float32)

    def offsets(counts: list[int]) -> Ints:
        return (np.cumsum(counts) - counts)[owner]

    term_of_class = _merged_terms([part.classes for part in parts])
    own_class = words.term + offsets([len(part.classes) for part in parts])
    term = np.where(words.term == NO_TERM, NO_TERM, term_of_class[own_class])
    return replace(
        words,
        leaf=leaf,
        line=(words.line + offsets([int(part.words.line[-1]) + 1 for part in parts])).astype(np.int32),
        box=words.box * factor[:, None],
        core=words.core * factor[:, None],
        baseline=words.baseline * factor,
        size=words.size * factor,
        term=term.astype(np.int32),
        cue=_cues(parts, term_of_class, term, words.ending),
    )


def _merged_terms(pages: list[WordClasses]) -> Ints:
    """The term of every class of every page, one page after another."""
    ends = np.cumsum([len(page) for page in pages])
    known, names = pages[0].take(np.empty(0, int)), np.empty(0, int)  # a class is named after one of its members
    links = []
    for batch in np.split(np.arange(len(pages)), np.flatnonzero(np.diff(ends // BATCH)) + 1):
        members = np.append(names, np.arange(ends[batch[0]] - len(pages[batch[0]]), ends[batch[-1]]))
        known, numbers = merge(WordClasses.join([known, *(pages[page] for page in batch)]), DOCUMENT_LIKENESS)
        names = np.zeros(len(known), int)
        np.maximum.at(names, numbers, members)
        links.append((members, names[numbers]))
        age = (ends[batch[-1]] - names) / BATCH
        kept = np.sort(np.argsort(age - np.log2(known.count), kind="stable")[:MEMORY])
        known, names = known.take(kept), names[kept]
    return connected(int(ends[-1]), *np.hstack(links))


def _cues(parts: list[LeafWords], term_of_class: Ints, term: Ints, ending: Floats) -> Ints:
    """All the images of a term vote on its cue."""
    count = np.concatenate([part.classes.count for part in parts])
    ballots, ballot = np.unique(term_of_class * len(Cue) + np.concatenate([p.cue for p in parts]), return_inverse=True)
    votes = np.bincount(ballot, count * np.concatenate([part.cue_chance for part in parts]))
    voters, (terms, cues) = np.bincount(term_of_class, count), np.divmod(ballots, len(Cue))
    won, cue_of_term = votes > MIN_CUE * voters[terms], np.full(len(voters), Cue.NONE)
    cue_of_term[terms[won]] = cues[won]
    cue = np.where(term == NO_TERM, Cue.NONE, cue_of_term[term])
    return np.where(np.isin(cue, DOTTED_CUES) & (ending[:, Ending.PERIOD] < 0.3), Cue.NONE, cue).astype(np.int32)
