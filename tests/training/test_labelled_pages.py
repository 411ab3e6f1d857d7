import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsum_gui.core.errors import TrainingError
from docsum_gui.core.genre import Genre
from docsum_gui.core.marking.anchors import anchor_of
from docsum_gui.core.marking.annotations import edits_of
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.structure.build import build_document
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.examples import make_examples
from docsum_gui.training.labels import read_labels, save_labels
from docsum_gui.training.pairs import Pair
from workshop.typeset import invent_article, scan, typeset

FIXTURES = Path(__file__).parent / "fixtures"
PICKS = [1, 5]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=5),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def page():
    return typeset(invent_article(paragraphs=5))


@pytest.fixture(scope="module")
def analysis(page, pool, tmp_path_factory):
    path = scan(page, "clean").save(tmp_path_factory.mktemp("scan") / "scan.tif")
    return start(pool, Request(Source((path,)))).result()


def write_summary(path, page):
    path.write_text(" ".join(page.truth.text_of(page.truth.sentences[index]) for index in PICKS), "utf-8")


def test_labels_of_format_1_still_find_their_sentences(read):
    """The reader started the article at its second paragraph, and marked the first and third sentences from there."""
    example = read(FIXTURES).examples[0]
    assert (len(example.overlap), example.direct) == (4, [0, 2])


def test_labels_of_format_2_tell_pins_rejections_and_picks_that_were_left(read):
    """The reader also started the text at its second paragraph, and said that it is a judgment."""
    example = read(FIXTURES).examples[1]
    assert (example.direct, example.left, example.rejected) == ([0, 2], (0,), (1,))
    assert example.weight[example.direct].tolist() == [0.2, 1]
    assert example.views["text"].sections.genre is Genre.JUDGMENT


def test_saved_labels_keep_what_the_reader_did_apart_from_what_the_model_did(analysis, tmp_path):
    summary = replace(summarize(analysis.document, length=3), pinned=frozenset({1}), rejected=frozenset({2, 3}))
    save_labels(path := tmp_path / "scan.labels.json", summary)
    labels = read_labels(path)
    assert list(map(len, (labels.pinned, labels.rejected, labels.left))) == [1, 2, 2]
    save_labels(path, summary.about(summary.answer_click(summary.document.sentences[4].words[:3])))
    assert read_labels(path).left == ()


def test_marks_on_a_scan_teach_without_ocr(analysis, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    document, label = analysis.document, tmp_path / "scan.labels.json"
    end = Mark(MarkKind.END, anchor_of(document.layout, document.sentences[8].words[-1:]))
    summary = summarize(build_document(document.layout, frozenset({end})), length=0)
    save_labels(label, replace(summary, pinned=frozenset(PICKS)))
    [example] = make_examples(Pair(tmp_path / "scan.tif", label, ""), analysis)
    assert (len(example.overlap), example.direct, example.route) == (9, PICKS, "image")


def test_marks_of_another_document_are_a_problem(tmp_path, read):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "format-1.labels.json").write_text('{"format": 1, "sentences": [[[7, 0.1, 0.1, 0.2, 0.2]]]}')
    assert "may belong to another document" in read(tmp_path).problems[0].cause


def test_a_born_digital_pdf_is_aligned_through_its_text(page, tmp_path, read):
    page.save(tmp_path / "paper.pdf")
    write_summary(tmp_path / "paper.summary.txt", page)
    [example] = read(tmp_path).examples
    assert (example.direct, example.route) == (PICKS, "text")


def test_a_scan_with_a_typed_summary_is_aligned_through_its_transcript(page, analysis, tmp_path, read):
    shutil.copy(analysis.source.paths[0], tmp_path)
    write_summary(tmp_path / "scan.summary.txt", page)
    [example] = read(tmp_path).examples
    assert (example.direct, example.route) == (PICKS, "image")


def test_a_scan_that_cannot_be_spelled_is_skipped_and_says_so(analysis, tmp_path):
    with pytest.raises(TrainingError, match="cannot be spelled: mark the sentences"):
        make_examples(Pair(tmp_path / "scan.tif", tmp_path / "scan.summary.txt", ""), analysis)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 1, "sent', "cut short"),
        (b'{"format": 3}', "newer docsum"),
        (b'{"format": 1, "sentences": []}', "no sentence is marked"),
        (b'{"format": 1, "sentences": [[[0, 1, 2]]]}', "a place must be"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(content, cause, tmp_path):
    (path := tmp_path / "a.labels.json").write_bytes(content)
    with pytest.raises(TrainingError, match=f"^a.labels.json .*{cause}"):
        read_labels(path)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(junk=JSON, depth=st.integers(0, 4), version=st.integers(1, 2), data=st.data())
def test_labels_changed_anywhere_are_refused_or_usable(analysis, junk, depth, version, data):
    node = stored = json.loads((FIXTURES / f"format-{version}.labels.json").read_bytes())
    key = data.draw(st.sampled_from(list(stored)))
    for _ in range(depth):
        if isinstance(node[key], list | dict):
            node, key = node[key], 0 if isinstance(node[key], list) else data.draw(st.sampled_from(list(node[key])))
    node[key] = junk
    (path := analysis.source.paths[0].with_name("a.labels.json")).write_text(json.dumps(stored))
    try:
        labels = read_labels(path)
    except TrainingError as error:
        assert str(error).startswith("a.labels.json")
    else:
        assert labels.pinned or labels.left
        assert edits_of(analysis.layout, labels.structure).bounds.first in (None, *range(len(analysis.layout.words)))
