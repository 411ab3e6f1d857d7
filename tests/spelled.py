"""A document of given lines with its transcript, for tests of quotation and search."""

import dataclasses

import numpy as np

from docsum_gui.core.layout import Layout, Leaf, PageSize
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Words
from docsum_gui.structure.build import build_document


def spelled(text):
    """Form feeds part the pages. A word that opens with # is covered, and one that opens with ? is doubtful."""
    pages = [[line.split() for line in page.split("\n")] for page in text.split("\f")]
    placed = [
        (leaf, 1000 * leaf + line, place, word)
        for leaf, lines in enumerate(pages)
        for line, words in enumerate(lines)
        for place, word in enumerate(words)
    ]
    leaf, line, place = (np.array(column) for column in list(zip(*placed, strict=True))[:3])
    texts, none = [word for *_, word in placed], Words.none()
    blank = {name: np.zeros((len(texts), *a.shape[1:]), a.dtype) for name, a in vars(none).items() if name != "text"}
    x, y = 50.0 + 40 * place, 60.0 + 12 * (line % 1000)
    known = {"leaf": leaf, "line": line, "box": np.column_stack([x, y - 8, x + 35, y]), "baseline": y}
    known |= {"size": np.full(len(texts), 5.0), "covered": np.array([word[0] == "#" for word in texts])}
    leaves = tuple(Leaf(page, 612, 792, np.eye(2, 3)) for page in range(len(pages)))
    empty = Layout("image", (PageSize(612, 792),) * len(pages), leaves, none)
    document = dataclasses.replace(
        build_document(empty), layout=dataclasses.replace(empty, words=Words(**blank | known))
    )
    confidence = np.array([0.3 if word[0] == "?" else 1 for word in texts])
    return document, Transcript(tuple(word.lstrip("#?") for word in texts), confidence, "recognizer")
