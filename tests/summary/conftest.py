import pytest

from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.structure.build import build_document
from workshop.typeset.prose import Writer


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """Makes a Document of a title and Markdown blocks."""
    path = tmp_path_factory.mktemp("written") / "article.md"

    def written(*blocks):
        path.write_text("\n\n".join(["# The salt marsh as a shelter for herring", *blocks]), "utf-8")
        return build_document(read_layout(path))

    return written


@pytest.fixture(scope="session")
def filler():
    """Twenty paragraphs of four sentences."""
    writer = Writer(1)
    writer.topic = "salt marsh"
    return [" ".join(writer.sentences(4)) for _ in range(20)]


@pytest.fixture(scope="session")
def find():
    def find(document, opening):
        """The indices of the sentences that open so."""
        transcript = Transcript.of_layer(document.words.text)
        texts = (quote(document, sentence.words, transcript) for sentence in document.sentences)
        return [index for index, text in enumerate(texts) if text.startswith(opening)]

    return find
