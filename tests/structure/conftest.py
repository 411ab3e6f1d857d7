from types import SimpleNamespace

import numpy as np
import pymupdf
import pytest

from docsum_gui.structure.build import build_document
from docsum_gui.text import layer
from workshop.typeset import Design, typeset


@pytest.fixture(scope="session")
def read():
    """Typeset an article, and build the document of its text layer."""

    def read(article, design=None, **changes):
        printed = typeset(article, design or Design(**changes))
        with pymupdf.open(stream=printed.pdf) as pdf:
            layout = layer.gather([layer.read_page(page) for page in pdf], printed.truth.pages)
        document, truth = build_document(layout), printed.truth
        return SimpleNamespace(
            layout=layout,
            document=document,
            truth=truth,
            sentences=[_plain(document.text_of(sentence.words)) for sentence in document.sentences],
            wanted=[_plain(truth.text_of(sentence)) for sentence in truth.sentences],
            headings=[(heading.level, document.text_of(heading.words)) for heading in document.headings],
            row_of=lambda text: int(np.flatnonzero(np.array(layout.words.text) == text)[-1]),
        )

    return read


def _plain(text):
    """A hyphen at a line's end may or may not belong to the word."""
    return text.replace("-", "")
