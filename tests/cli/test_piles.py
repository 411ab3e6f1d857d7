"""Nothing in a folder, an archive or a portfolio is skipped in silence, and copies hold the documents inside."""

import json
from pathlib import Path

import pymupdf
import pytest

from docsum_gui.cli import main
from tests.pages.test_holders import LOGO, attaching, pdf, zipped

PROSE = "The committee reviewed the budget of the {0} and found that its costs had risen. Work on the {0} was late. "
HARBOUR, CANAL = (pdf(PROSE.format(place) * 12) for place in ("harbour", "canal"))


@pytest.fixture
def docsum(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    return lambda *arguments: (main([*arguments, "--jobs", "1"]), *capsys.readouterr())


@pytest.mark.parametrize(("name", "hold"), [("both.zip", zipped), ("both.pdf", attaching)])
def test_each_document_inside_is_a_part_and_is_in_the_copy(name, hold, docsum):
    Path(name).write_bytes(hold({"1.pdf": HARBOUR, "2.pdf": CANAL, "logo.png": LOGO}))
    assert len(json.loads(docsum("analyze", name)[1])["parts"]) == 2
    assert docsum("summarize", name, "--annotated", "copy.pdf")[0] == 0
    with pymupdf.open("copy.pdf") as copy:
        assert [page.get_text().split()[7] for page in copy] == ["harbour", "canal"]


def test_a_document_inside_takes_no_page_number_from_the_next(docsum):
    with pymupdf.open(stream=pdf(*[PROSE.format("canal") * 12] * 3)) as numbered:
        for page in numbered:
            page.insert_text((290, 800), str(41 + page.number), fontname="tiro")
        Path("a.zip").write_bytes(zipped({"1.pdf": HARBOUR, "2.pdf": numbered.tobytes(), "3.pdf": HARBOUR}))
    pages = json.loads(docsum("analyze", "a.zip")[1])["pages"]
    assert [page.get("label") for page in pages] == [None, "41", "42", "43", None]


def test_a_blank_first_page_and_a_bar_do_not_shift_the_page_numbers(docsum):
    with pymupdf.open(stream=pdf("", *[PROSE.format("canal") * 12] * 3)) as numbered:
        for page in numbered.pages(1):
            page.insert_text((290, 800), str(40 + page.number), fontname="tiro")
        numbered[1].draw_rect(numbered[1].search_for("budget")[0], fill=0)
        numbered.save("a.pdf")
    pages = json.loads(docsum("analyze", "a.pdf")[1])["pages"]
    assert [page.get("label") for page in pages[1:]] == ["41", "42", "43"]


def test_a_word_file_in_a_folder_is_named_and_is_no_failure(docsum):
    Path("in/letter.docx").write_bytes(zipped({"word/document.xml": b""}))
    assert docsum("text", "in")[0] == 1
    Path("in/a.pdf").write_bytes(HARBOUR)
    status, out, err = docsum("text", "in")
    assert (status, "harbour" in out) == (0, True)
    assert "letter.docx is a Word file, and is not read" in err


def test_a_copy_stands_for_a_scan_that_was_replaced_and_is_kept_when_that_is_copied(docsum):
    Path("in/scan.pdf").write_bytes(HARBOUR)
    docsum("summarize", "in", "--annotated", "in/")
    assert "highlighted" not in docsum("search", "harbour", "in")[1]
    Path("in/scan.pdf").write_bytes(CANAL)
    assert "scan.highlighted.pdf" in docsum("search", "harbour", "in")[1]
    assert docsum("summarize", "in", "--annotated", "in/")[0] == 0
    assert "scan (earlier).highlighted.pdf" in docsum("search", "harbour", "in")[1]
