"""The first step of the sections model: how likely is each term to be in a summary, and so how rich is a sentence?"""

import numpy as np

from docsum_gui.core.words import Bools, Ending, Floats, Opening
from docsum_gui.summary.curves import Features, best_first, standardized
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.outline import Outline, SectionKind
from docsum_gui.summary.prose import Prose, distinct_pairs, ends_of, next_of, previous_of

SUMMARY_TERMS = 8  # added to a sentence's size, as in a Dice overlap, so that being short gains little
ENOUGH = 4  # mentions in one kind of place; more say nothing more
LIKELY = 0.4  # a term's chance; capped at this, two or three keywords cannot carry a sentence
# A term is known by the company it keeps: the mean of these features over its sentences.
COMPANY = (
    *("echo in other section", "phrases in other sections", "title"),
    *("length", "numbers", "brackets", "cites", "points to a figure"),
    *("centrality", "citations"),
)


def term_features(prose: Prose, outline: Outline, mentions: Mentions, sentences: Features) -> Features:
    """The features of each of `mentions.terms`, given those of the sentences."""
    terms, reach, count = mentions.terms, mentions.reach, max(prose.sentence_count, 1)

    def within(sentences: Bools) -> Floats:
        return np.minimum(mentions.by_term(sentences[mentions.sentence]), ENOUGH)

    def among_words(words: Bools) -> Floats:
        return prose.by_term(words)[terms]

    visitors, _ = distinct_pairs(mentions.term, outline.section[mentions.sentence])
    titled = np.isin(prose.term, terms[mentions.in_title])
    opening, close = ends_of(count)
    first, last = mentions.by_term(mentions.sentence * mentions.is_first), np.zeros(len(terms), np.int32)
    np.maximum.at(last, mentions.term, mentions.sentence)
    return {
        "reach": np.log(reach),
        "relative reach": np.log(reach / count),
        "document length": np.full(len(terms), np.log(count)),
        "first mention": np.log1p(first),
        "span": (last - first) / count,
        "sections": np.bincount(visitors) / (outline.section.max() + 1),
        "in first section": within(outline.section == 0),
        "at end of introduction": within(outline.ends_introduction),
        "in methods": within(outline.kind == SectionKind.METHODS),
        "in results": within(outline.kind == SectionKind.RESULTS),
        "in discussion": within(outline.kind == SectionKind.DISCUSSION),
        "at start of discussion": within((outline.kind == SectionKind.DISCUSSION) & (outline.paragraphs_before == 0)),
        "in conclusion": within(outline.kind == SectionKind.CONCLUSION),
        "at end": within(outline.concludes),
        "size of end": np.full(len(terms), np.log1p(outline.concludes.sum())),
        "opens paragraphs": within(sentences["before in paragraph"] == 0),
        "in opening": within(opening),
        "in close": within(close),
        "in decisions": within(sentences["holds"] | sentences["asks"]),
        "in claims": within(sentences["claims"]),
        "in self-reference": within(sentences["speaks of itself"]),
        "width": prose.width[terms],
        "repeated number": prose.is_number[terms] * np.minimum(reach, ENOUGH),
        "capital": among_words((prose.opening == Opening.CAPITAL) & (prose.place > 0)),
        "bracketed": among_words((prose.opening == Opening.BRACKET) | (prose.ending == Ending.BRACKET)),
        "in title": mentions.in_title,
        "beside title word": among_words(previous_of(titled) | next_of(titled)),
        "in heading": mentions.in_headings,
        **{f"company: {name}": mentions.by_term(sentences[name][mentions.sentence]) / reach for name in COMPANY},
    }


def salience_features(mentions: Mentions, chances: Floats) -> Features:
    """The features of each sentence that follow from each term's chance of being in the summary.

    A summary sentence matches only one of the document's, so it also counts whether another says it better.
    """
    chance, paragraph, size = chances[mentions.term], mentions.paragraph, mentions.size
    salience = standardized(mentions.by_sentence(chance) / (size + SUMMARY_TERMS))
    order = best_first(salience)
    claim = np.exp(np.clip(salience, -3, 3))[mentions.sentence]  # sentences share a term out by this
    owned = mentions.by_sentence(chance * claim / mentions.by_term(claim)[mentions.term])
    best_in_paragraph = np.maximum.reduceat(salience, np.flatnonzero(np.diff(paragraph, prepend=-1)))
    return {
        "salience": salience,
        "rank by salience": np.log1p(np.argsort(order)),
        "mean salience": mentions.by_sentence(chance) / size,
        "even salience": mentions.by_sentence(np.minimum(chance, LIKELY)) / (size + SUMMARY_TERMS / 2),
        "share of salient terms": standardized(owned / (size + SUMMARY_TERMS)),
        "outdone": mentions.outdone(order),
        "behind in paragraph": best_in_paragraph[paragraph] - salience,
        "paragraph salience": (np.bincount(paragraph, salience) / np.bincount(paragraph))[paragraph],
        "neighbours' salience": np.convolve(salience, (1, 0, 1))[1:-1],
    }
