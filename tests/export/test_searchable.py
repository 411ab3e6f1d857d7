import re
from collections import Counter
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pymupdf
import pypdfium2
import pytest
from PIL import Image

from docsum_gui.core.errors import ExportError
from docsum_gui.core.layout import PageSize
from docsum_gui.core.transcript import Transcript
from docsum_gui.export.kinds import SEARCHABLE
from docsum_gui.pages.source import Source
from docsum_gui.sheet.options import Options
from tests.export.writing import write

POPPLER_WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')


def written(extract, folder):
    notices = write(SEARCHABLE, [extract], folder / "copy.pdf", Options())
    return pymupdf.open("pdf", (folder / "copy.pdf").read_bytes()), notices


@pytest.mark.parametrize(("degrees", "rotate"), [(0, 0), (3, 90), (88, 0), (182, 270), (270, 180)])
def test_each_viewer_finds_each_word_on_its_ink_on_turned_and_skewed_pages(
    degrees, rotate, of_spelled_scan, printed, extract_of, run_tool, tmp_path
):
    side, turn = 1000, cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    matrix = np.column_stack([turn, side / 2 - turn @ np.array(printed.truth.pages[0]) / 2])
    with pymupdf.open() as pdf:
        for _ in printed.truth.pages:
            pdf.new_page(width=side, height=side).set_rotation(rotate)
        pdf.save(tmp_path / "turned.pdf")
    extract = extract_of(tmp_path / "turned.pdf", printed.truth, matrix=matrix, pages=(PageSize(side, side),) * 2)
    copy, _ = written(replace(extract, transcript=of_spelled_scan.transcript), tmp_path)
    listed = run_tool("pdftotext", "-bbox", "-l", 1, tmp_path / "copy.pdf", "-").decode()
    poppler = [(pymupdf.Rect(*map(float, box)), text) for *box, text in POPPLER_WORD.findall(listed)]
    mupdf = [(pymupdf.Rect(word[:4]) * copy[0].rotation_matrix, word[4]) for word in copy[0].get_text("words")]
    rows = np.concatenate([sentence.words for sentence in extract.document.sentences[:8]])
    boxes = extract.document.layout.page_boxes(rows)
    for found in (poppler, mupdf):
        for row, box in zip(rows, boxes, strict=True):
            centre = pymupdf.Point(*(box[:2] + box[2:]) / 2)
            assert printed.truth.words[row].text in [text for rect, text in found if centre in rect]
    phrase = " ".join(printed.truth.words[row].text for row in rows[1:4])
    assert copy[0].search_for(phrase)
    assert phrase in run_tool("pdftotext", "-l", 1, tmp_path / "copy.pdf", "-").decode()
    with closing(pypdfium2.PdfDocument(tmp_path / "copy.pdf")) as chrome:
        read = Counter(chrome[0].get_textpage().get_text_range().split())
    whole = (word for word in printed.truth.words if word.page == 0 and not word.continues)
    wanted = Counter(word.text for word in whole if word.text.isalnum())
    assert read["a"] == wanted["a"] > 5 and (wanted - read).total() < 0.01 * wanted.total()


def test_the_pictures_are_untouched_and_any_script_is_kept(of_spelled_scan, tmp_path):
    text = ["Żółć(𝛼)\\文", "שלום", *of_spelled_scan.transcript.text[2:]]
    copy, notices = written(
        replace(of_spelled_scan, transcript=replace(of_spelled_scan.transcript, text=text)), tmp_path
    )
    shown = copy[0].get_pixmap(dpi=300, colorspace=pymupdf.csGRAY)
    with Image.open(of_spelled_scan.source.paths[0]) as scan:
        assert shown.samples == scan.convert("L").tobytes()
    assert text[0] in copy[0].get_text()
    assert "machine-read" in notices[0]
    assert "שלום" in copy[0].get_text()


def test_a_copy_of_group_4_pages_is_about_as_large_as_they_are(of_spelled_scan, tmp_path):
    written(of_spelled_scan, tmp_path)
    assert (tmp_path / "copy.pdf").stat().st_size < 1.3 * of_spelled_scan.source.paths[0].stat().st_size


def test_a_page_with_a_sound_layer_gets_no_second_one_but_a_garbled_one_does(of_spelled_scan, tmp_path):
    once, _ = written(of_spelled_scan, tmp_path)
    (again := tmp_path / "again").mkdir()
    layered = replace(of_spelled_scan, source=Source((tmp_path / "copy.pdf",)))
    twice, notices = written(layered, again)
    assert twice[0].get_text() == once[0].get_text()
    assert notices[0].startswith("No text was added")
    other = replace(layered.transcript, text=[f"x{text}" for text in layered.transcript.text])
    assert len(written(replace(layered, transcript=other), again)[0][0].get_text()) > 2 * len(once[0].get_text())


def test_a_script_that_cannot_be_spelled_is_refused_with_the_reason(of_scan, tmp_path):
    count = len(of_scan.document.words)
    blank = Transcript([""] * count, np.zeros(count), "recognizer", ("The script is unknown.",))
    with pytest.raises(ExportError, match="The script is unknown"):
        written(replace(of_scan, transcript=blank), tmp_path)
