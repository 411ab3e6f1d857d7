"""A file's own text layer as a second reading of words that were found in its pixels."""

import re
from dataclasses import replace

import numpy as np

from docsum_gui.core.layout import Layout
from docsum_gui.core.transcript import DOUBTFUL, Transcript
from docsum_gui.recognize.overlay import lay_over

AGREED = 0.99  # the confidence of a word that both readings spell alike
DISPUTED = 0.9 * DOUBTFUL  # that of the layer's word in place of a doubtful one: nobody has checked the layer either
_MARKS = re.compile(r"[\W_]")


def with_layer(layout: Layout, transcript: Transcript, layer: Layout) -> tuple[Transcript, dict[int, str]]:
    """The transcript helped by `layer`, the same file by the text route, and the other reading of rows that differ.

    The layer's word replaces only one that is doubtful, so that unseen text never overrules clear print.
    """
    text, confidence, others = list(transcript.text), transcript.confidence.copy(), {}
    for row, word in _layer_words(layout, layer).items():
        if _bare(word) == _bare(text[row]):
            confidence[row] = max(confidence[row], AGREED)
        elif confidence[row] >= DOUBTFUL:
            others[row] = word
        else:
            if text[row]:
                others[row] = text[row]
            text[row], confidence[row] = word, DISPUTED
    lacking = sum(not word for word in text) > sum(not word for word in transcript.text) / 2
    warnings = transcript.warnings if lacking else ()  # they tell of a script that could not be spelled
    return replace(transcript, text=text, confidence=confidence, warnings=warnings), others


def _bare(word: str) -> str:
    return _MARKS.sub("", word).casefold()


def _layer_words(layout: Layout, layer: Layout) -> dict[int, str]:
    """What the layer has over each row that is not covered."""
    words, spelled = layout.words, list(layer.words.text or ())
    everything = np.arange(len(layer.words))
    pages, boxes = layer.pages_of(everything), layer.page_boxes(everything)
    found: dict[int, str] = {}
    for number, leaf in enumerate(layout.leaves):
        rows = np.arange(*np.searchsorted(words.leaf, [number, number + 1]))
        own = np.arange(*np.searchsorted(pages, [leaf.page, leaf.page + 1]))
        on_page = leaf.bounds(words.box[rows])
        text, _ = lay_over(on_page, boxes[own], [spelled[row] for row in own.tolist()], np.ones(len(own)))
        found |= {row: word for row, word in zip(rows.tolist(), text, strict=True) if word and not words.covered[row]}
    return found
