import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pymupdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLabel

from docsum_gui.app.background import State
from docsum_gui.jobs.logs import log_path


@pytest.fixture
def locked(printed_pdf, tmp_path):
    with pymupdf.open(printed_pdf) as document:
        document.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    return tmp_path / "locked.pdf"


def test_the_password_is_asked_for_and_never_stored(reader, locked, home):
    error_page = reader.window.page_area.error_page
    reader.window.opening.open([locked])
    for password, message in (("wrong", "locked.pdf is locked"), ("sesame", "does not open")):
        reader.until(lambda: error_page.isVisible() and message in error_page.message.text())  # noqa: B023
        reader.press()
        reader.type(password)
        reader.press("Return")
    reader.settle()
    assert len(reader.sentences_on_sheet()) == 6
    reader.window.close()
    assert not any(b"sesame" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_locked_file_does_not_swallow_the_next_verdict(reader, locked, article):
    reader.open(article, locked)
    reader.press("K")
    reader.until(reader.window.page_area.error_page.password.isVisible)
    reader.press("S")
    reader.until(lambda: [entry.verdict for entry in reader.window.folder.queue.entries] == ["keep", "skip"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_a_failure_names_the_file_as_plain_text(reader, tmp_path):
    (path := tmp_path / "<b>R&D [*].pdf").write_text("not a document")
    reader.window.opening.open([path])
    reader.until(reader.window.page_area.error_page.isVisible)
    assert reader.window.page_area.error_page.message.text().startswith("<b>R&D [*].pdf is not a document")
    assert reader.window.windowHandle().title().startswith("<b>R&D [*].pdf")
    assert {label.textFormat() for label in reader.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_file_that_changes_or_vanishes_is_reported(reader, article, scanned_pdf):
    reader.open(article)
    page_area = reader.window.page_area
    article.write_bytes(scanned_pdf.read_bytes())
    reader.until(page_area.banner.isVisible)
    assert "article.pdf has changed" in page_area.banner.text.text()
    reader.press("F5")
    reader.settle()
    assert (reader.session.document.layout.route, page_area.banner.isVisible()) == ("image", False)
    if sys.platform != "win32":  # where an open file cannot be deleted
        article.unlink()
        reader.session.check_file()
        reader.until(lambda: "moved or deleted" in page_area.banner.text.text())
        reader.press("Ctrl+=")
        reader.settle()
        assert reader.pixels().min() < 50


def test_cancel_leaves_the_pages_and_can_be_taken_back(reader, scanned_pdf):
    progress = reader.window.summary.progress
    reader.window.opening.open([scanned_pdf])
    progress.cancel.click()
    reader.until(lambda: reader.viewer.is_sharp)
    assert reader.session.state is State.CANCELLED
    assert progress.resume.isVisible()
    progress.resume.click()
    reader.settle()
    assert reader.yellow().any()


def test_the_empty_summary_of_a_blank_page_says_why(reader, tmp_path):
    with pymupdf.open() as document:
        document.new_page()
        document.save(tmp_path / "blank.pdf")
    reader.open(tmp_path / "blank.pdf")
    assert "No running text" in reader.window.summary.warning.text
    reader.press("N", ".", "Shift+Right", "P", "[", "+", "D", "F12", "F3", "Ctrl+C", "Ctrl+T")
    assert not reader.yellow().any()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_leaving_in_the_middle_of_an_analysis_leaves_no_process(scanned_pdf):
    command = [sys.executable, "-m", "docsum_gui", "--join", str(scanned_pdf)]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as program:
        while len(workers := program.children()) < 2:
            assert program.poll() is None
            time.sleep(0.02)
        program.send_signal(signal.SIGINT)
        assert "Traceback" not in program.communicate(timeout=60)[1]
    assert program.returncode == 130
    assert not psutil.wait_procs(workers, timeout=10)[1]


def test_a_failure_to_save_is_not_hidden_behind_an_older_notice(reader):
    banner = reader.window.problems
    reader.window.application.background.problems.emit("One file was left out")
    reader.window.application.background.problems.emit("Marks could not be saved")
    assert (banner.text.text(), banner.dismiss.text()) == ("Marks could not be saved", "Next of 2")
    banner.dismiss.click()
    assert (banner.text.text(), banner.dismiss.text()) == ("One file was left out", "Dismiss")


def test_help_opens_the_log(reader, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())) or True)
    log_path().parent.mkdir(parents=True, exist_ok=True)
    log_path().touch()
    reader.window.do.log.trigger()
    assert opened == [log_path()]
