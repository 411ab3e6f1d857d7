"""The sentence features of the sections model that come from place and from term identity."""

import numpy as np

from docsum_gui.core.words import Bools, Ending, Floats, Opening
from docsum_gui.summary.curves import Features, standardized
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.outline import Outline, SectionKind
from docsum_gui.summary.features.salience import in_headings, in_title
from docsum_gui.summary.prose import Prose, firsts, places_in

STRETCH = 500  # sentences compared with each other at a time: a long article, or a chapter. It keeps the cost linear
ZONE = 40  # sentences of the introduction's end, or of the conclusion, that all others are compared with


def place_features(prose: Prose, outline: Outline) -> Features:
    """Counts stop where a further step makes no difference."""
    count = prose.sentence_count
    index = np.arange(count)
    before, after = places_in(prose.paragraph)
    return {
        "position": index / count,
        "sentences before": np.log1p(np.minimum(index, 20)),
        "paragraphs after": np.minimum(prose.paragraph[-1] - prose.paragraph, 3),
        "sections before": np.minimum(outline.section, 5),
        "sections after": np.minimum(outline.sections_after, 4),
        "size of section": np.bincount(outline.section)[outline.section] / count,
        "methods": outline.kind == SectionKind.METHODS,
        "results": outline.kind == SectionKind.RESULTS,
        "discussion": outline.kind == SectionKind.DISCUSSION,
        "conclusion": outline.kind == SectionKind.CONCLUSION,
        "paragraphs before in section": np.minimum(outline.paragraphs_before, 3),
        "paragraphs after in section": np.minimum(outline.paragraphs_after, 3),
        "ends introduction": outline.ends_introduction,
        "before in subsection": np.minimum(places_in(prose.heading)[0], 5),
        "before in paragraph": np.minimum(before, 4),
        "after in paragraph": np.minimum(after, 4),
        "distance from start": np.log1p(index),
        "distance from end": np.log1p(index[::-1]),
        "paragraphs before": np.minimum(prose.paragraph, 4),
        "after in subsection": np.minimum(places_in(prose.heading)[1], 8),
        "place in section": places_in(outline.section)[0] / np.bincount(outline.section)[outline.section],
    }


def topic_features(prose: Prose, outline: Outline, mentions: Mentions, stop: Bools) -> Features:
    reach, size = mentions.reach[mentions.term], mentions.size
    commonness = np.log(reach)
    rarity = np.log1p(prose.sentence_count / mentions.reach)
    titled = in_title(prose, mentions)
    echoes = _echoes(outline, mentions)
    bracketed = (prose.opening == Opening.BRACKET) & (prose.ending != Ending.NONE)
    defined = bracketed & firsts(prose.term, prose.frequency[prose.term] > 3)
    return {
        "common terms": mentions.by_sentence(commonness - commonness.sum() / max(len(reach), 1)) / size,
        "content words": np.log(size),
        "defines": np.minimum(prose.by_sentence(defined), 2),
        "first mentions": mentions.by_sentence(commonness * mentions.is_first) / np.sqrt(size),
        "title": mentions.by_sentence((titled * rarity)[mentions.term]) / max(rarity[titled].sum(), 1),
        "like title": mentions.by_sentence(titled[mentions.term]) / (size + titled.sum()),
        "headings": mentions.by_sentence(in_headings(prose, mentions)[mentions.term]) / size,
        "phrases in other sections": _travelling_pairs(prose, outline, stop),
        "relative echo": standardized(echoes["echo in other section"]),
        **echoes,
    }


def _travelling_pairs(prose: Prose, outline: Outline, stop: Bools) -> Floats:
    """The share of a sentence's pairs of neighbouring words that another section has too."""
    following, section = np.roll(prose.term, -1), outline.section[prose.sentence]
    _, first, kind = np.unique(prose.term * prose.term_count + following, return_index=True, return_inverse=True)
    travels = np.bincount(kind, section != section[first][kind]) > 0
    counts = (np.diff(prose.sentence, append=-1) == 0) & ~(stop[prose.term] & stop[following])
    return prose.by_sentence(counts & travels[kind]) / np.maximum(prose.length, 1)


def _echoes(outline: Outline, mentions: Mentions) -> Features:
    """How like each sentence is to the most like of some others. What authors say twice, they also put in a summary."""
    count = len(outline.section)
    introduction = np.flatnonzero(outline.ends_introduction)[-ZONE:]
    conclusion = np.flatnonzero(outline.concludes)[-ZONE:]
    found = []
    for these in np.array_split(np.arange(count), -(-count // STRETCH)):
        those = np.concatenate([these, introduction, conclusion])
        likeness = mentions.likeness(these, those)
        near = likeness[:, : len(these)]
        apart = likeness * (mentions.paragraph[these, None] != mentions.paragraph[those])
        _, to_introduction, to_conclusion = np.split(apart, [len(these), len(these) + len(introduction)], axis=1)
        others = {
            "echo in other section": likeness * (outline.section[these, None] != outline.section[those]),
            "echo of introduction": to_introduction,
            "echo of conclusion": to_conclusion,
            "echo earlier": np.tril(near),
            "echo later": np.triu(near),
            "like previous": np.append(0, np.diag(near, 1))[:, None],
            "like next": np.append(np.diag(near, 1), 0)[:, None],
        }
        found.append({name: values.max(axis=1, initial=0) for name, values in others.items()})
    return {name: np.concatenate([part[name] for part in found]) for name in found[0]}
