import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

import docsum_gui

EXAMPLES = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs/library.md").read_text("utf-8"), re.S)
REPORT = "\nimport sys, json; print(json.dumps([name for name in sys.modules if name.startswith('PySide')]))\n"


@pytest.fixture
def folder(tmp_path, scanned_pdf, printed_pdf):
    for file in (scanned_pdf, printed_pdf):
        shutil.copy(file, tmp_path)
    return tmp_path


@pytest.fixture(scope="module", autouse=True)
def _no_warm_workers_for_later_tests():
    yield
    from docsum_gui.api import _close_pools

    _close_pools()


def output_of(arguments, folder, **options):
    done = subprocess.run(
        [sys.executable, "-W", "error", *arguments], cwd=folder, capture_output=True, text=True, **options
    )
    assert (done.returncode, done.stderr) == (0, "")
    *lines, qt = done.stdout.splitlines()
    assert json.loads(qt) == []
    return lines


def test_the_first_example_runs_as_a_script_with_no_main_guard(folder):
    (folder / "script.py").write_text(EXAMPLES[0] + REPORT)
    assert sorted(line.split()[0] for line in output_of(["script.py"], folder)) == ["1", "2", "3"]
    with pymupdf.open(folder / "scan.summary.pdf") as sheet:
        assert sheet[0].get_images()


def test_the_second_example_runs_where_main_is_no_file_as_in_a_notebook(folder, printed):
    [example] = EXAMPLES[1:]
    *sentences, error = output_of(["-"], folder, input=example + REPORT)
    assert len(sentences) == 2
    assert all(sentence.split()[-1] in {word.text for word in printed.truth.words} for sentence in sentences)
    assert error.startswith("missing.pdf was not found")


def test_the_best_sentences_come_in_reading_order_with_boxes_on_their_words(printed_pdf, printed):
    summary = docsum_gui.analyze(printed_pdf)
    best, everything = summary.best(4), summary.best(9999)
    assert best == [sentence for sentence in everything if sentence.rank <= 4]
    assert everything[0].text == printed.truth.text_of(printed.truth.sentences[0])
    last = printed.truth.words[printed.truth.sentences[-1][-1]]
    page, *_, right, bottom = everything[-1].boxes[-1]
    assert (page, right, bottom) == (last.page, pytest.approx(last.box.x1, abs=2), pytest.approx(last.baseline, abs=4))


def test_a_sheet_is_not_cut_from_a_changed_file_nor_written_over_it(folder):
    summary = docsum_gui.analyze(folder / "article.pdf")
    with pytest.raises(docsum_gui.DocsumError, match="one of the documents"):
        summary.write_sheet(folder / "article.pdf")
    shutil.copy(folder / "scan.pdf", folder / "article.pdf")
    with pytest.raises(docsum_gui.DocsumError, match="changed"):
        summary.write_sheet(folder / "sheet.pdf")


@pytest.mark.parametrize("arguments", [{"route": "ocr"}, {"jobs": 0}, {"path": []}])
def test_nonsense_is_a_value_error(arguments, printed_pdf):
    with pytest.raises(ValueError):
        docsum_gui.analyze(**{"path": printed_pdf} | arguments)
