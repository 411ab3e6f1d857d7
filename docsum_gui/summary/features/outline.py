"""Where each sentence stands among the sections, and the features of that."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Bools, Ints
from docsum_gui.summary.curves import Features
from docsum_gui.summary.prose import Prose, places_in, renumbered


class SectionKind(IntEnum):
    """What a section's heading says that it is."""

    OTHER = 0
    INTRODUCTION = auto()
    METHODS = auto()
    RESULTS = auto()
    DISCUSSION = auto()
    CONCLUSION = auto()


SECTION_KINDS = {
    Cue.INTRODUCTION: SectionKind.INTRODUCTION,
    Cue.BACKGROUND: SectionKind.INTRODUCTION,
    Cue.METHODS: SectionKind.METHODS,
    Cue.RESULTS: SectionKind.RESULTS,
    Cue.DISCUSSION: SectionKind.DISCUSSION,
    Cue.CONCLUSION: SectionKind.CONCLUSION,
    Cue.SUMMARY: SectionKind.CONCLUSION,
}


@dataclass(frozen=True)
class Outline:
    """Each sentence's section and its place there. A section runs from one heading of the top level to the next."""

    section: Ints  # from 0
    kind: Ints  # the SectionKind of its section
    paragraphs_before: Ints  # in its section
    paragraphs_after: Ints

    @classmethod
    def of(cls, prose: Prose) -> "Outline":
        headings = prose.document.headings
        cues = (prose.words.cue[heading.words].tolist() for heading in headings)
        # Entry 0 stands for the text before the first heading.
        kinds = (next(filter(None, map(SECTION_KINDS.get, cue)), SectionKind.OTHER) for cue in cues)
        named = np.array([SectionKind.OTHER, *kinds])
        levels = sorted(heading.level for heading in headings)
        top_level = max(levels[:2], default=0)  # a lone heading above all others divides nothing
        is_top = np.array([True, *(heading.level <= top_level for heading in headings)])
        top = np.maximum.accumulate(np.arange(len(is_top)) * is_top)[prose.heading + 1]
        kind = np.where(named[prose.heading + 1] == SectionKind.CONCLUSION, SectionKind.CONCLUSION, named[top])

        section, paragraph, index = renumbered(top), prose.paragraph, np.arange(prose.sentence_count)
        before, after = places_in(section)
        paragraphs = paragraph - paragraph[index - before], paragraph[index + after] - paragraph
        return cls(section, kind, *paragraphs)

    @cached_property
    def sections_after(self) -> Ints:
        return self.section.max(initial=0) - self.section

    @property
    def ends_introduction(self) -> Bools:
        """The last paragraph of the first section, where authors say what they set out to do."""
        return (self.section == 0) & (self.paragraphs_after == 0) & (self.sections_after > 0)

    @property
    def concludes(self) -> Bools:
        """The conclusions, and the last paragraph in any case."""
        return (self.kind == SectionKind.CONCLUSION) | ((self.sections_after == 0) & (self.paragraphs_after == 0))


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
