"""The reader corrects a word, a sentence's end, a page's number and a folder's details, and all else follows."""

import csv
import json

import pymupdf
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from docsum_gui.cli import main
from docsum_gui.ui.folder.grid import DetailsGrid

LINES = [
    "The barrlster came on a Monday and stayed for a week in the town.",
    "Barrlster, said the clerk, here is the file that you asked to see.",
    "He was sent by Mr. Fox to look at the deeds of the old harbour mill.",
    "Nobody had opened the box since the flood of the year before.",
]


@pytest.fixture
def letter(tmp_path):
    """Three pages without numbers."""
    with pymupdf.open() as pdf:
        for lines in (LINES, LINES[2:], LINES[3:]):
            pdf.new_page().insert_text((72, 200), lines, fontname="tiro", fontsize=12)
        pdf.save(tmp_path / "letter.pdf")
    return tmp_path / "letter.pdf"


def row_of(reader, word):
    return list(reader.session.text.transcript.text).index(word)


def sentences(reader):
    return [reader.session.text.quote(sentence.words) for sentence in reader.session.document.sentences]


def type_in_place(reader, key, text, everywhere=False):
    reader.press(key)
    reader.until(QApplication.activePopupWidget)
    popup = QApplication.activePopupWidget()
    if everywhere:
        assert popup.findChild(QCheckBox).text() == "&Also the 1 other word like it"
        popup.findChild(QCheckBox).click()
    QTest.keyClicks(popup.findChild(QLineEdit), text)
    QTest.keySequence(popup.findChild(QLineEdit), QKeySequence("Return"))


def test_a_word_is_corrected_with_its_like_and_search_and_exports_follow(reader, letter, tmp_path, capsys):
    def searched():
        assert main(["search", "barrister", str(letter), "--json"]) == 0
        return [(hit["text"], hit["exact"]) for hit in map(json.loads, capsys.readouterr().out.splitlines())]

    assert searched() == [("barrlster", False), ("Barrlster", False)]
    reader.open(letter)
    reader.click_word(row_of(reader, "barrlster"))
    type_in_place(reader, "E", "barrister", everywhere=True)
    reader.until(lambda: sentences(reader)[1].startswith("Barrister, said"))
    reader.press("Ctrl+Z")
    reader.until(lambda: sentences(reader)[0] == LINES[0])
    reader.press("Ctrl+Shift+Z")
    reader.until(lambda: sentences(reader)[0].startswith("The barrister came"))
    reader.find("barrister")
    assert (len(reader.selection.exact), len(reader.selection.near)) == (2, 0)
    reader.window.shut_down()
    assert searched() == [("barrister", True), ("Barrister", True)]
    assert main(["summarize", str(letter), "--markdown", str(tmp_path / "a.md")]) == 0
    assert "The barrister came" in (tmp_path / "a.md").read_text("utf-8")


def test_a_sentence_is_ended_or_goes_on_at_a_word(reader, letter):
    reader.open(letter)
    before = sentences(reader)
    reader.click_word(row_of(reader, "Monday"))
    reader.press("Shift+E")
    reader.until(
        lambda: sentences(reader)[:2] == ["The barrlster came on a Monday", "and stayed for a week in the town."]
    )
    reader.press("Shift+E")
    reader.until(lambda: sentences(reader) == before)
    assert not reader.session.marks
    reader.click_word(row_of(reader, "town."))
    reader.press("Shift+E")
    reader.until(lambda: sentences(reader) == [" ".join(before[:2]), *before[2:]])


def test_a_page_number_counts_on_through_its_run_and_is_cited(reader, letter):
    reader.open(letter)
    reader.viewer.jump(1)
    reader.settle()
    type_in_place(reader, "Shift+G", "xiv")
    reader.until(lambda: reader.session.document.labels == ("xiii", "xiv", "xv"))
    reader.click_word(reader.session.document.sentences[0].words[0])
    reader.viewer.setFocus()
    reader.press("C")
    reader.until(lambda: "p. xiii" in QApplication.clipboard().text())
    reader.press("Ctrl+Z")
    reader.until(lambda: reader.session.document.labels == (None,) * 3)


def test_the_details_of_a_folder_are_corrected_in_a_grid_and_reach_its_table(reader, tmp_path):
    (folder := tmp_path / "pile").mkdir()
    for name, line in zip("abc", LINES, strict=False):
        (folder / f"{name}.md").write_text(f"# Letter {name}\n\n{line}\n")
    reader.open(folder)
    reader.press("Shift+I")
    grid = reader.window.findChild(DetailsGrid)
    model, table, actions = grid.model, grid.table, {action.text(): action for action in grid.table.actions()}
    assert grid.minimumSizeHint().width() < 712 and grid.minimumSizeHint().height() < 410  # 200% on a small screen
    reader.until(lambda: model.index(2, 0).data() == "Letter c")
    model.setData(model.index(0, 1), "Fox, Ann")
    column = QItemSelection(model.index(0, 1), model.index(2, 1))
    table.selectionModel().select(column, QItemSelectionModel.SelectionFlag.ClearAndSelect)
    actions["Fill &Down"].trigger()
    assert [model.index(row, 1).data() for row in range(3)] == ["Fox, Ann"] * 3
    actions["&Undo"].trigger()
    assert [model.index(row, 1).data() for row in range(3)] == ["Fox, Ann", "", ""]
    table.setCurrentIndex(model.index(1, 1))
    assert reader.session.source.name == "b.md"
    QApplication.clipboard().setText("Lee, Bob\t1931\nRay, Cy\t1932\n")
    actions["&Paste"].trigger()
    table.setCurrentIndex(model.index(2, 0))
    table.edit(table.currentIndex())
    QTest.keyClicks(table.findChild(QLineEdit), "Still being")
    (folder / "ab.md").write_text("# Letter ab\n\nThe scanner brought this one meanwhile.\n")
    reader.until(lambda: model.rowCount() == 4)
    assert (table.currentIndex().row(), table.verticalHeader().count()) == (3, 4)
    QTest.keyClicks(table.indexWidget(table.currentIndex()), " typed")
    reader.window.shut_down()
    assert main(["summarize", str(folder), "--csv", str(tmp_path / "aid.csv")]) == 0
    rows = csv.DictReader((tmp_path / "aid.csv").read_text("utf-8-sig").splitlines())
    assert [(row["title"], row["creator"], row["date"]) for row in rows] == [
        ("Letter a", "Fox, Ann", ""),
        ("Letter ab", "", ""),
        ("Letter b", "Lee, Bob", "1931"),
        ("Still being typed", "Ray, Cy", "1932"),
    ]
