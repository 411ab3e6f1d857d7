"""The truth of a document, carried over to the words that we found in it."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from docsum_gui.core.document import Role
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Ints

LABELS = np.dtype(
    [
        ("sentence", int),
        ("paragraph", int),
        ("sure", bool),
        ("heading", int),
        ("title", bool),
        ("abstract", bool),
        ("role", int),
    ]
)
UNTOLD = -1  # in place of a role: a publisher's markup tells none
UNLABELLED = np.array((-1, -1, False, -1, False, False, UNTOLD), LABELS)
# By the typesetter's names. Prose is body wherever it stands, since the zones tell front and back matter.
ROLES = {
    **dict.fromkeys(("BODY", "BULLET", "ABSTRACT", "ACKNOWLEDGEMENT", "DECLARATION"), Role.BODY),
    **dict.fromkeys(("HEADING", "BACK_HEADING", "ABSTRACT_LABEL"), Role.HEADING),
    **dict.fromkeys(("TITLE", "AUTHOR", "ADDRESS", "IMPRINT", "KEYWORDS"), Role.FRONT_MATTER),
    **dict.fromkeys(("REFERENCE", "SIGNATURE"), Role.BACK_MATTER),
    **dict.fromkeys(("SIDE_BOX", "PULL_QUOTE"), Role.SIDEBAR),
    "LISTING": Role.LIST,
}


@dataclass(frozen=True)
class Example:
    layout: Layout
    labels: np.ndarray  # of LABELS, one for each word

    def take(self, rows: Ints) -> "Example":
        return Example(replace(self.layout, words=self.layout.words.take(rows)), self.labels[rows])


def labelled(layout: Layout, truth: dict[str, Any]) -> Example:
    """`truth` is the content of a NAME.truth.json.gz."""
    labels = np.full(len(truth["words"]) + 1, UNLABELLED)  # the last is for words that match none
    paragraph = 0
    for number, sentence in enumerate(truth["sentences"]):
        paragraph += sentence["opens_paragraph"]
        labels[sentence["words"]] = (number, paragraph, sentence["sure"], -1, False, False, UNTOLD)
    for number, heading in enumerate(truth["headings"]):
        labels["heading"][heading["words"]] = number
    labels["title"][_largest_copy(truth["title"], truth["words"])] = True
    labels["abstract"][truth["abstract"]] = True
    if "roles" in truth:
        labels["role"] = [ROLES.get(name) or Role[name] for name in truth["roles"]] + [Role.UNKNOWN]
    return Example(layout, labels[true_words(layout, truth)])


def _largest_copy(span: list[int], words: list[list[Any]]) -> list[int]:
    """The truth may place the title in the small print that says how to cite the article."""
    if not span:
        return span
    spelled = [word[5].lower().strip(".,") for word in words]
    wanted = {spelled[index] for index in span}
    runs = (list(run) for inside, run in groupby(range(len(words)), lambda i: spelled[i] in wanted) if inside)
    copies = [run for run in runs if len(run) > 0.7 * len(span) and words[run[0]][0] == words[span[0]][0]]

    def height(run: list[int]) -> float:
        return float(np.median([words[index][4] - words[index][2] for index in run]))

    return max((run for run in copies if height(run) > 1.3 * height(span)), key=height, default=span)


def true_words(layout: Layout, truth: dict[str, Any]) -> Ints:
    """For each word, the true one that it overlaps most, or -1."""
    true = np.array([word[:5] for word in truth["words"]], np.float32)
    rows = np.arange(len(layout.words))
    pages, matches = layout.pages_of(rows), np.full(len(rows), -1)
    boxes = (layout.page_boxes(rows) / np.tile(layout.pages, 2)[pages]).astype(np.float32)
    for page in np.intersect1d(pages, true[:, 0]):
        ours, theirs = np.flatnonzero(pages == page), np.flatnonzero(true[:, 0] == page)
        (x0, y0, x1, y1), (left, top, right, bottom) = boxes[ours].T[:, :, None], true[theirs, 1:].T
        shared = (np.minimum(x1, right) - np.maximum(x0, left)).clip(0) * (
            np.minimum(y1, bottom) - np.maximum(y0, top)
        ).clip(0)
        enough = shared.max(axis=1) > 0.15 * ((x1 - x0) * (y1 - y0))[:, 0]
        matches[ours] = np.where(enough, theirs[shared.argmax(axis=1)], -1)
    return matches
