"""The text of passages, for the exports that need no pictures of them."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.model.document import Document
from docsum_gui.sheet.content import Passage, PassageKind
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options

AROUND_PHRASES = "\"'“”‘’()[],.;:"


def texts_of(extract: Extract, passages: Sequence[Passage], options: Options) -> dict[Passage, list[str]]:
    """The text of each span: the document's own, or Tesseract's if that is asked for, or else empty."""
    document = extract.document
    if options.read_text and document.words.text is None:
        from docsum_gui.sheet.cutting import cut  # loads the decoders

        clippings = cut(extract.source, document.layout, passages, options)
        return {passage: clipping.texts for passage, clipping in clippings.items()}
    return {passage: own_texts(document, passage) for passage in passages}


def own_texts(document: Document, passage: Passage) -> list[str]:
    texts = [document.text_of(np.array(span, int)) or "" for span in passage.spans]
    return [text.strip(AROUND_PHRASES) for text in texts] if passage.kind is PassageKind.PHRASES else texts
