import os
import re
import shutil
from dataclasses import replace
from difflib import SequenceMatcher
from unicodedata import normalize

import pymupdf
import pytest

from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.annotations import Note
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.export.kinds import SHEET
from docsum_gui.pages.source import Source
from docsum_gui.sheet.content import heading_depths, passages
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.passages import PassageKind
from tests.export.writing import write

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def written(extracts, folder, **options):
    write(SHEET, extracts, folder / "sheet.pdf", Options(**options))
    return pymupdf.open(folder / "sheet.pdf")


def share_found(extract, truth, text):
    """Of the words of the title and the chosen sentences, in order."""
    spans = [extract.document.title, *(extract.document.sentences[index].words for index in extract.chosen)]
    wanted = re.findall(r"\w+", " ".join(truth.text_of(span) for span in spans))
    blocks = SequenceMatcher(None, wanted, re.findall(r"\w+", text), autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / len(wanted)


def test_tesseract_reads_the_sheet_of_a_scan_back(of_scan, printed, run_tool, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    [page] = written([of_scan], tmp_path, figures=False)
    picture = page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY).tobytes("pgm")
    assert share_found(of_scan, printed.truth, run_tool("tesseract", "-", "-", stdin=picture).decode()) > 0.97


def test_the_sheet_of_a_text_holds_that_text_in_order_with_page_numbers(of_text, printed, tmp_path):
    [page] = written([of_text], tmp_path)
    text = page.get_text()
    assert share_found(of_text, printed.truth, text) == 1
    assert re.findall("^[A-Z’ ]{7,}$", text, re.M) == [
        *("KEY SENTENCES", "KEY PHRASES", "AUTHOR’S ABSTRACT", "CONTENTS", "FIGURES")
    ]
    pages = [printed.truth.words[printed.truth.sentences[index][0]].page + 1 for index in of_text.chosen]
    assert [int(number) for number in re.findall(r"^p\. (\d)", text, re.M)][:6] == pages
    assert set(pages) == {1, 2}


@pytest.mark.parametrize("read_text", [False, pytest.param(True, marks=needs_tesseract)])
def test_a_scans_sheet_can_be_searched_with_or_without_tesseract(read_text, of_scan, printed, tmp_path):
    sheet = written([of_scan], tmp_path, read_text=read_text)
    assert "machine-read" in sheet[0].get_text()
    assert share_found(of_scan, printed.truth, sheet[0].get_text()) > 0.97
    assert sheet.metadata["title"] == f"Summary of {printed.truth.text_of(printed.truth.title)}"


@needs_tesseract
def test_a_language_that_tesseract_lacks_is_named(of_scan, tmp_path):
    with pytest.raises(DocsumError, match="klingon"):
        written([of_scan], tmp_path, read_text=True, tesseract_language="klingon")


def test_asking_for_a_missing_tesseract_says_so(of_scan, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DocsumError, match="Tesseract is not installed"):
        written([of_scan], tmp_path, read_text=True)


def test_paper_and_figures_follow_the_options(of_text, tmp_path):
    [page] = written([of_text], tmp_path, paper="letter", figures=False)
    assert page.rect == (0, 0, 612, 792)
    assert "FIGURES" not in page.get_text()


def test_six_sentences_fit_one_page_even_with_a_long_abstract_and_many_headings(of_scan, tmp_path):
    document = of_scan.document
    long = replace(document, abstract=document.sentences[:20], headings=document.headings * 30)
    assert len(written([replace(of_scan, document=long)], tmp_path, paper="letter")) == 1


def test_the_text_can_be_enlarged(of_text, tmp_path):
    def size_of_a_heading(**options):
        return written([of_text], tmp_path, **options)[0].search_for("KEY SENTENCES")[0].width

    assert size_of_a_heading(text_size=200) == pytest.approx(2 * size_of_a_heading(), rel=0.15)


def test_a_digest_has_a_bookmark_for_each_document(of_scan, of_text, printed, tmp_path):
    long = replace(of_scan, chosen=tuple(range(40)))
    digest = written([long, of_text], tmp_path)
    assert digest.get_toc() == [[1, printed.truth.text_of(printed.truth.title), page] for page in (1, len(digest))]
    assert len(digest) > 2
    assert not digest.is_repaired


def test_a_files_name_stays_text(of_scan, tmp_path):
    name = "Žluť (1) \\ 文書 <b>.tif" if os.name == "posix" else "Žluť (1) 文書 &b;.tif"
    shutil.copy(of_scan.source.paths[0], tmp_path / name)
    sheet = written([replace(of_scan, source=Source((tmp_path / name,)), chosen=(0,))], tmp_path)
    assert name in sheet[0].get_text()


def test_a_page_without_prose_gets_its_name_and_the_warning(of_scan, tmp_path):
    bare = replace(of_scan.document, sentences=(), abstract=(), headings=(), figures=(), warnings=("No prose.",))
    [page] = written([replace(of_scan, document=bare, chosen=(), keyphrases=())], tmp_path)
    assert page.get_text().splitlines() == ["scan.tif", "2 pages", "No prose."]
    assert not page.get_images()


def test_the_contents_are_a_tree_that_loses_its_lowest_levels_first(of_text):
    heading = of_text.document.headings[0]
    document = replace(of_text.document, headings=tuple(replace(heading, level=n) for n in (2, 1, 3, 3, 1, 2, 3)))
    assert heading_depths(document.headings) == [0, 0, 1, 1, 0, 1, 2]
    shown = passages(replace(of_text, document=document), figures=False, max_headings=5)
    assert [passage.index for passage in shown if passage.kind is PassageKind.CONTENTS] == [0, 1, 4]
    assert shown[-1].label == "3 of 7 headings"


@pytest.mark.parametrize("note", ["אבג דהו", "گربه می\u200cرود"])
def test_a_note_in_hebrew_or_persian_runs_from_right_to_left(note, of_text, tmp_path):
    extract = replace(of_text, chosen=(0,), notes=(Note(Mark(MarkKind.NOTE, (), note)),))
    [page] = written([extract], tmp_path, figures=False)
    drawn = [(char[2][0], normalize("NFKC", chr(char[0]))) for span in page.get_texttrace() for char in span["chars"]]
    letters = [letter for _, letter in sorted(drawn, reverse=True) if letter.isalpha() and letter in note]
    assert letters == list(filter(str.isalpha, note))
