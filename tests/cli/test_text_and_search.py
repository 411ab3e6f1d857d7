"""`docsum text`, `docsum search` and `analyze --text`, as scripts see them."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import pymupdf
import pytest

import docsum_gui
from docsum_gui.cli import analyze, main
from docsum_gui.jobs.pool import Pool
from docsum_gui.store.cache import Cache

LINES = ["The Schottky barrier was mea-", "sured twice at the café.", "Nobody else was in the room that day."]


@pytest.fixture(autouse=True)
def note(tmp_path, monkeypatch):
    """A blank page and a page of three lines, numbered from 134, both as text and as a scan."""
    monkeypatch.chdir(tmp_path)
    with pymupdf.open() as pdf, pymupdf.open() as scan:
        pdf.new_page()
        pdf.new_page().insert_text((72, 100), LINES, fontname="tiro", fontsize=12)
        pdf.set_page_labels([{"startpage": 0, "style": "D", "firstpagenum": 134}])
        pdf.save("note.pdf")
        for page in pdf:
            scan.new_page().insert_image(page.rect, pixmap=page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY))
        scan.save("scan.pdf", deflate=True)


def test_text_keeps_the_lines_and_ends_every_page(capsys):
    assert main(["text", "note.pdf", "missing.pdf", "scan.pdf", "--jobs", "1"]) == 1
    out, err = capsys.readouterr()
    assert out == 2 * ("\f" + "".join(line + "\n" for line in LINES) + "\f")
    assert "missing.pdf was not found" in err


def test_search_cites_the_printed_page_and_marks_near_matches(capsys):
    assert main(["search", "CAFE Schottkv", "note.pdf"]) == 0
    assert capsys.readouterr().out == f"note.pdf:135:{LINES[0]}  (near: Schottky)\nnote.pdf:135:{LINES[1]}\n"


def test_a_near_match_cannot_move_the_terminals_cursor():
    hit = SimpleNamespace(page=0, label=None, line="a\x1b[2Jb", text="a\x1b[2Jb", exact=False)
    assert analyze._lines(False, "a.pdf", ([hit], ())).text == "a.pdf:1:a\\x1b[2Jb  (near: a\\x1b[2Jb)\n"


def test_a_hit_across_a_line_has_a_box_on_each_and_no_hit_is_no_error(capsys):
    assert main(["search", '"was measured"', "scan.pdf", "--json"]) == 0
    hit = json.loads(capsys.readouterr().out)
    assert (hit["file"], hit["page"], hit["text"], hit["exact"]) == ("scan.pdf", 1, "was measured", True)
    assert [round(box[1] / 10) for box in hit["boxes"]] == [17, 7]
    assert "The Schottky barrier was measured twice" in hit["context"]
    assert (main(["search", "absent", "scan.pdf"]), capsys.readouterr().out) == (0, "")


@pytest.mark.parametrize("query", ["Schottkv", '"was measured" room', "absent"])
def test_a_second_search_gives_the_same_from_the_index_with_no_worker(query, capsys, monkeypatch):
    def output(*options):
        assert main(["search", query, ".", "--jobs", "1", *options]) == 0
        return capsys.readouterr()

    Path("other.md").write_text("# Other\n\nNothing was measured in this room.")
    without = output("--json", "--no-cache")
    assert output("--json") == without
    monkeypatch.setattr(Pool, "submit", None)
    monkeypatch.setattr(analyze, "start", None)
    assert output("--json") == without and bool(without.out) == (query != "absent")


def test_the_index_follows_a_file_that_changes_and_a_cache_that_is_lost(capsys):
    def found():
        assert main(["search", "heron", "bird.md", "--jobs", "1"]) == 0  # the same worker each time
        return capsys.readouterr().out

    (file := Path("bird.md")).write_text("An egret stood there.")
    assert found() == ""
    before = file.stat()
    file.write_text("One heron was stood..")
    if os.name == "posix":  # Windows keeps no second time of change
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found() == "bird.md:1:One heron was stood..\n"
    Cache().clear()
    assert found() == "bird.md:1:One heron was stood..\n"


def test_text_adds_spellings_to_the_json_and_changes_no_pick(capsys, scanned_pdf):
    def sentences(*options):
        assert main(["analyze", str(scanned_pdf), *options]) == 0
        return json.loads(capsys.readouterr().out)["sentences"]

    spelled, plain = sentences("--text"), sentences()
    for word in (word for sentence in spelled for word in sentence["words"]):
        assert isinstance(word.pop("text"), str)
        assert 0 <= word.pop("confidence") <= 1
    assert spelled == plain


def test_the_library_spells_a_scan_when_it_is_first_searched():
    summary = docsum_gui.analyze("scan.pdf", jobs=1)
    assert [(hit.page, hit.text) for hit in summary.search("schottky")] == [(1, "Schottky")]
    assert summary.page_texts()[1].splitlines() == LINES
