"""The first step of the sections model: how likely is each term to be in a summary, and so how rich is a sentence?"""

import numpy as np

from docsum_gui.summary.curves import Features
from docsum_gui.summary.mentions import Mentions
from docsum_gui.summary.outline import Outline, Part
from docsum_gui.summary.prose import Prose, flattened, places_in
from docsum_gui.summary.wording import CLAIMS, speaks_of_itself
from docsum_gui.words import Bools, Cue, Ending, Floats, Ints, Opening

SUMMARY_TERMS = (
    8  # added to a sentence's size, as the other sentence is in a Dice overlap, so that short ones gain little
)
ENOUGH = 4  # mentions in one kind of place; more say nothing more


def term_features(prose: Prose, outline: Outline, mentions: Mentions) -> Features:
    """One value to each of `mentions.terms`."""
    terms, reach, count = mentions.terms, mentions.reach, max(prose.sentence_count, 1)

    def within(sentences: Bools) -> Floats:
        return np.minimum(mentions.by_term(sentences[mentions.sentence]), ENOUGH)

    def spread(groups: Ints) -> Floats:
        size = int(groups.max(initial=0)) + 1
        met = np.unique(mentions.term.astype(np.int64) * size + groups[mentions.sentence]) // size
        return np.bincount(met, minlength=len(terms)) / size

    first, last = mentions.by_term(mentions.sentence * mentions.is_first), np.zeros(len(terms), np.int32)
    np.maximum.at(last, mentions.term, mentions.sentence)
    return {
        "reach": np.log(reach),
        "relative reach": np.log(reach / count),
        "document length": np.full(len(terms), np.log(count)),
        "first mention": np.log1p(first),
        "span": (last - first) / count,
        "sections": spread(outline.section),
        "subsections": spread(outline.subsection),
        "in first section": within(outline.section == 0),
        "at end of introduction": within(outline.ends_introduction),
        "in methods": within(outline.part == Part.METHODS),
        "in results": within(outline.part == Part.RESULTS),
        "in discussion": within(outline.part == Part.DISCUSSION),
        "at start of discussion": within((outline.part == Part.DISCUSSION) & (outline.paragraphs_before == 0)),
        "in conclusion": within(outline.concludes),
        "opens paragraphs": within(places_in(prose.paragraph)[0] == 0),
        "in claims": within(prose.by_sentence(prose.has_cue(*CLAIMS)) > 0),
        "in self-reference": within(speaks_of_itself(prose)),
        "beside citations": mentions.by_term((prose.by_sentence(prose.cue == Cue.ET_AL) > 0)[mentions.sentence])
        / reach,
        "width": prose.width[terms],
        "number": prose.is_number[terms],
        "capital": prose.by_term((prose.opening == Opening.CAPITAL) & (prose.place > 0))[terms],
        "bracketed": prose.by_term((prose.opening == Opening.BRACKET) | (prose.ending == Ending.BRACKET))[terms],
        "in title": in_title(prose, mentions),
        "in heading": in_headings(prose, mentions),
    }


def salience_features(mentions: Mentions, chances: Floats) -> Features:
    """One value to a sentence, from each term's chance of being in the summary."""
    chance = chances[mentions.term]
    total = mentions.by_sentence(chance)
    richness = total / (mentions.size + SUMMARY_TERMS)
    excess = richness - richness.mean()
    paragraph = mentions.paragraph
    return {
        "salience": excess / (richness.std() + 1e-6),
        "mean salience": total / mentions.size,
        "rare salient terms": mentions.by_sentence(chance / mentions.reach[mentions.term])
        / (mentions.size + SUMMARY_TERMS),
        "new salient terms": mentions.by_sentence(chance * mentions.is_first),
        "paragraph salience": (np.bincount(paragraph, excess) / np.bincount(paragraph))[paragraph],
    }


def in_title(prose: Prose, mentions: Mentions) -> Bools:
    """On pixels this seldom holds: a word in the title's font is in a class of its own."""
    title = prose.document.title
    return np.isin(mentions.terms, [] if title is None else prose.words.term[title])


def in_headings(prose: Prose, mentions: Mentions) -> Bools:
    rows, _ = flattened([heading.words for heading in prose.document.headings])
    return np.isin(mentions.terms, prose.words.term[rows])
