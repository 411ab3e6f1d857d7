import numpy as np
import pytest

from docsum_gui.recognize import tesseract
from docsum_gui.recognize.overlay import lay_over

needs_tesseract = pytest.mark.skipif(not tesseract.is_installed(), reason="Tesseract is not installed")


def test_words_go_to_the_boxes_under_them():
    boxes = np.array([[0, 0, 30, 10], [32, 0, 40, 10], [50, 0, 90, 10], [0, 20, 30, 30]])
    others = np.array([[0, 0, 40, 10], [50, 0, 60, 10], [65, 0, 90, 10], [200, 0, 230, 10]])
    text, confidence = lay_over(boxes, others, ["split", "of", "two", "stray"], np.array([0.9, 0.5, 0.7, 1]))
    assert text == ["split", "", "of two", ""]
    assert confidence == pytest.approx([0.9, 1, 0.5, 0])


@needs_tesseract
@pytest.mark.parametrize("turns", [0, 1])
def test_tesseract_reads_a_page_into_the_same_rows(spell, letter, turns):
    page = spell(np.rot90(letter.raster.pixels, turns))
    leaf = tesseract.read_leaf(page.raster, page.layout.leaves[0], page.layout.words, "eng")
    transcript = tesseract.transcribe(page.layout, [leaf])
    assert transcript.source == "tesseract"
    assert list(transcript.text) == list(page.transcript.text)


@needs_tesseract
def test_tesseract_reads_cut_words(letter):
    text = tesseract.read_images(letter.pictures(), "eng").text
    assert np.mean([ours == theirs for ours, theirs in zip(letter.transcript.text, text, strict=True)]) > 0.9


@needs_tesseract
def test_a_missing_language_is_named_even_beside_an_installed_one():
    assert "eng" in tesseract.languages()
    with pytest.raises(tesseract.TesseractError, match=r'no language "xyz"\. Installed: .*eng'):
        tesseract.check_language("xyz+eng")


def test_without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert tesseract.languages() == []
    with pytest.raises(tesseract.TesseractError, match="not installed"):
        tesseract.read_images([], "eng")
