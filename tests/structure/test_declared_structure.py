import pytest

from docsum_gui.core.document import Bounds
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.structure.build import build_document
from docsum_gui.structure.sentences.quality import NO_RUNNING_TEXT
from tests.structure.reading import text_of

ARTICLE = """# Herons of the Valley

The Field Survey Group

## Abstract

Herons are back. We counted them.

Keywords: herons, rivers

## 1 Introduction

Herons left the valley long ago. They came back last year.

### Reference sites

Two sites were watched.

## References

Survey of the river. Field Notes, 12.

### Older ones

Survey of the coast. Field Notes, 3.
"""


@pytest.fixture
def layout_of(tmp_path):
    def layout_of(text):
        (path := tmp_path / "article.md").write_text(text, "utf-8")
        return read_layout(path)

    return layout_of


def texts(document, parts):
    return [text_of(document, part.words) for part in parts]


def test_front_and_back_matter_stay_out_of_the_body(layout_of):
    document = build_document(layout_of(ARTICLE))
    assert text_of(document, document.title) == "Herons of the Valley"
    assert texts(document, document.abstract) == ["Herons are back.", "We counted them."]
    assert texts(document, document.headings) == ["1 Introduction", "Reference sites"]
    assert [heading.level for heading in document.headings] == [1, 2]
    assert [(text_of(document, s.words), s.paragraph, s.heading) for s in document.sentences] == [
        ("Herons left the valley long ago.", 0, 0),
        ("They came back last year.", 0, 0),
        ("Two sites were watched.", 1, 1),
    ]


def test_only_real_stops_end_a_sentence(layout_of):
    sentences = [
        "As Moss et al. (1990) show in Fig. 2, it was 3.5 m, e.g. Long Reach in the north.",
        "Did J. R. Reed count E. coli too?",
        "He called it “a bad year.”",
        "So did Moss et al.",
        "The rest agreed. [4]",
        "12 birds stayed.",
    ]
    document = build_document(layout_of("# Title\n\n" + " ".join(sentences)))
    assert texts(document, document.sentences) == sentences


def test_the_reader_sets_the_bounds(layout_of):
    layout = layout_of(ARTICLE)
    document = build_document(layout, Bounds(layout.words.text.index("They"), layout.words.text.index("river.")))
    assert texts(document, document.sentences) == [
        "They came back last year.",
        "Two sites were watched.",
        "Survey of the river.",
    ]


def test_a_title_alone_is_no_running_text(layout_of):
    assert build_document(layout_of("# Only a Title\n")).warnings == (NO_RUNNING_TEXT,)
