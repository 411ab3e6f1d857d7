from types import SimpleNamespace

import numpy as np
import pytest

from docsum_gui.structure.build import build_document
from tests.structure.reading import layout_of, text_of
from workshop.typeset import Design, typeset


@pytest.fixture(scope="session")
def read():
    """Typeset an article, and build the document of its text layer."""

    def read(article, design=None, **changes):
        printed = typeset(article, design or Design(**changes))
        layout = layout_of(printed.pdf)
        document, truth = build_document(layout), printed.truth
        return SimpleNamespace(
            layout=layout,
            document=document,
            truth=truth,
            sentences=[_plain(text_of(document, sentence.words)) for sentence in document.sentences],
            wanted=[_plain(truth.text_of(sentence)) for sentence in truth.sentences],
            headings=[(heading.level, text_of(document, heading.words)) for heading in document.headings],
            row_of=lambda text: int(np.flatnonzero(np.array(layout.words.text) == text)[-1]),
        )

    return read


def _plain(text):
    """A hyphen at a line's end may or may not belong to the word."""
    return text.replace("-", "")
