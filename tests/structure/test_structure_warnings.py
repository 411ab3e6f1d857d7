from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.words import Ending, Opening
from docsum_gui.structure.build import build_document
from docsum_gui.structure.sentences.quality import NO_RUNNING_TEXT
from workshop.typeset import Article, Design, Paragraph, Table, invent_article


@pytest.fixture(scope="module")
def layout(read):
    """As if seen in pixels, without a fault."""
    layout = read(invent_article(seed=3, paragraphs=30)).layout
    return replace(layout, route="image", words=replace(layout.words, text=None), warnings=("Page 9 is lost.",))


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_a_few_stray_words_are_no_running_text(layout, count):
    document = build_document(replace(layout, words=layout.words.take(np.arange(count) * 300)))
    assert document.sentences == ()
    assert document.warnings == ("Page 9 is lost.", NO_RUNNING_TEXT)


@pytest.mark.parametrize("requests", [1, 8])
def test_a_form_is_no_running_text(read, requests):
    rows = tuple((f"Item {n}", "Yes", "No", f"{n * 37}", "Date") for n in range(32 // requests))
    request = Paragraph(("Please tick one box in each row, and sign it below.",))
    document = read(
        Article("Order Form", (request, Table("", "", rows)) * requests), columns=1, floats_at="here"
    ).document
    assert (document.sentences, document.warnings) == ((), (NO_RUNNING_TEXT,))


@pytest.mark.parametrize(("align", "is_print"), [("left", False), ("justify", True)])
def test_words_that_never_repeat_are_handwriting_unless_justified(read, align, is_print):
    layout = read(invent_article(), body=Design().body.but(align=align, hyphenated=False)).layout
    unmatched = replace(layout.words, term=np.arange(len(layout.words)), text=None)
    document = build_document(replace(layout, route="image", words=unmatched))
    assert bool(document.sentences) == bool(document.headings) == is_print
    assert (NO_RUNNING_TEXT in document.warnings) != is_print


def test_a_poor_page_keeps_its_sentences_and_is_named(layout):
    words = layout.words
    poor = (words.leaf == 1)[:, None]
    opening = np.where(poor, 0.8 * words.opening + 0.2 / len(Opening), words.opening)
    ending = np.where(poor, 0.9 * words.ending + 0.1 / len(Ending), words.ending)
    document = build_document(replace(layout, words=replace(words, opening=opening, ending=ending)))
    assert len(document.sentences) == pytest.approx(len(build_document(layout).sentences), abs=5)
    assert document.warnings == ("Page 9 is lost.", "The print is poor on page 2, so sentences there may be broken.")
