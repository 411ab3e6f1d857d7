import csv

import pymupdf
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QMessageBox

from docsum_gui.app.background import State
from docsum_gui.export.kinds import CSV, SHEET
from docsum_gui.ui.dialogs.export import KINDS, ExportDialog
from tests.numbered import save_numbered


@pytest.fixture
def folder(printed_pdf, tmp_path):
    (folder := tmp_path / "pile").mkdir()
    for number in (1, 2, 10):
        save_numbered(printed_pdf.read_bytes(), number, folder)
    (folder / "empty.pdf").touch()
    return folder


def listed(reader):
    return [entry.name for entry in reader.window.folder.list.entries]


def export(reader, keys, path, kind=SHEET):
    reader.press(keys)
    dialog = reader.dialog(ExportDialog)
    dialog.kinds.button(list(KINDS).index(kind)).click()
    dialog.proceed.click()
    reader.choose_file(path)


def test_from_a_folder_to_the_digest_of_the_kept(reader, folder, tmp_path):
    reader.open(folder)
    panel = reader.window.folder
    reader.until(lambda: all(entry.state in (State.READY, State.FAILED) for entry in panel.queue.entries))
    assert listed(reader) == ["1.pdf", "2.pdf", "10.pdf", "empty.pdf"]
    rows = panel.list.model().stringList
    reader.until(lambda: "2 pages" in rows()[0] and "Empty" in rows()[3])
    reader.press("K", "S", "K")
    assert reader.session.source.name == "empty.pdf"
    reader.until(lambda: panel.tally.text() == "2 keep · 0 maybe · 1 to go")

    export(reader, "Ctrl+Shift+E", tmp_path / "digest.pdf")
    reader.until(lambda: "Exported" in reader.window.status.currentMessage())
    with pymupdf.open(tmp_path / "digest.pdf") as digest:
        text = "".join(page.get_text() for page in digest)
    assert ("1.pdf" in text, "2.pdf" in text, "10.pdf" in text) == (True, False, True)

    export(reader, "Ctrl+Shift+E", tmp_path / "verdicts.csv", kind=CSV)
    reader.until((tmp_path / "verdicts.csv").exists)
    table = csv.DictReader((tmp_path / "verdicts.csv").read_text("utf-8-sig").splitlines())
    assert [row["verdict"] for row in table] == ["keep", "skip", "keep", ""]


def test_verdicts_filter_sort_and_survive_a_restart(reader, folder):
    reader.open(folder)
    reader.window.folder.filter.setCurrentText("Undecided")
    reader.press("S", "M")
    reader.until(lambda: listed(reader) == ["10.pdf", "empty.pdf"])
    reader.settle()
    reader.restart()
    reader.open(folder)
    assert reader.session.source.name == "10.pdf"
    reader.until(lambda: listed(reader) == ["10.pdf", "empty.pdf"])
    reader.window.folder.filter.setCurrentText("All")
    reader.window.folder.order.setCurrentText("By verdict")
    assert listed(reader) == ["2.pdf", "10.pdf", "empty.pdf", "1.pdf"]


def test_dropped_files_make_a_list(reader, folder):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(folder / name) for name in ("1.pdf", "2.pdf")])
    keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    reader.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *keys))
    reader.settle()
    assert listed(reader) == ["1.pdf", "2.pdf"]


def test_joined_files_are_one_document_in_natural_order(reader, folder):
    reader.open(folder / "10.pdf", folder / "2.pdf", join=True)
    assert [path.name for path in reader.session.source.paths] == ["2.pdf", "10.pdf"]
    assert len(reader.viewer.arrangement) == 4


def test_an_export_that_fails_says_why(reader, article):
    reader.open(article)
    reader.press("Ctrl+E")
    reader.dialog(ExportDialog).proceed.click()
    reader.dialog(QDialog).setOption(reader.dialog(QDialog).Option.DontConfirmOverwrite)
    before = article.read_bytes()
    reader.choose_file(article)
    assert "article.pdf is one of the documents being read" in reader.dialog(QMessageBox).text()
    assert article.read_bytes() == before
    assert not reader.window.status.task.isVisible()


def test_a_file_left_out_of_a_digest_is_named_until_that_is_dismissed(reader, folder, tmp_path):
    reader.open(folder / "1.pdf", folder / "empty.pdf")
    export(reader, "Ctrl+Shift+E", tmp_path / "digest.pdf")
    problems = reader.window.problems
    reader.until(problems.isVisible)
    assert "empty.pdf is empty" in problems.text.text()
    problems.dismiss.click()
    assert not problems.isVisible()


def print_to(reader, path):
    reader.press("Ctrl+P")
    dialog = reader.dialog(QPrintDialog)
    dialog.printer().setOutputFileName(str(path))
    dialog.done(QDialog.DialogCode.Accepted)


def test_the_sheet_is_printed_but_never_over_the_document(reader, article, tmp_path, monkeypatch):
    reader.open(article)
    print_to(reader, article)
    refusal = reader.dialog(QMessageBox)
    assert "one of the documents being read" in refusal.text()
    refusal.accept()
    print_to(reader, tmp_path / "file.pdf")
    reader.until(lambda: "Exported" in reader.window.status.currentMessage())
    assert "KEY SENTENCES" in pymupdf.open(tmp_path / "file.pdf")[0].get_text()
    monkeypatch.setattr(QPrinter, "outputFileName", lambda printer: "")  # so that the file stands in for paper
    print_to(reader, tmp_path / "paper.pdf")
    reader.until(lambda: "sent to the printer" in reader.window.status.currentMessage())
    with pymupdf.open(tmp_path / "paper.pdf") as paper:
        assert paper[0].rect.width == pytest.approx(595, abs=1)
        assert min(paper[0].get_pixmap().samples) < 100
