import pymupdf
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox

from docsum_gui.pages.pdf.annotations import read_annotations
from docsum_gui.pages.source import Source
from docsum_gui.ui.panels.toolbar import find_page
from docsum_gui.ui.window import Window

BOXES = [pymupdf.Rect(20, 10 + 20 * place, 40, 25 + 20 * place) for place in range(3)]


@pytest.fixture
def linked(printed_pdf, tmp_path):
    """The article with page labels, bookmarks, three links and a comment."""
    with pymupdf.open(printed_pdf) as document:
        page = document[0]
        page.insert_link({"kind": pymupdf.LINK_GOTO, "from": BOXES[0], "page": 1, "to": pymupdf.Point(0, 100)})
        page.insert_link({"kind": pymupdf.LINK_URI, "from": BOXES[1], "uri": "https://bank.example@example.org/a"})
        page.insert_link({"kind": pymupdf.LINK_URI, "from": BOXES[2], "uri": "program:run"})
        comment = page.add_text_annot((20, 100), "Check <b>this</b>")
        comment.set_info(title="Editor")
        document.set_page_labels([{"startpage": 0, "style": "D", "firstpagenum": 135}])
        document.set_toc([[1, "Front", 1], [2, "Back", 2]])
        document.save(tmp_path / "linked.pdf")
    return tmp_path / "linked.pdf"


def test_links_lead_within_the_file_and_ask_before_they_leave_it(reader, linked, monkeypatch):
    visited = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: visited.append(url.host()))
    reader.open(linked)
    viewer = reader.viewer
    reader.until(lambda: viewer.annotations.links)
    reader.click(viewer, viewer.arrangement.transform(0).map(QPointF(30, 15)))
    assert viewer.position.page == 1
    assert viewer.position.offset * viewer.arrangement.sizes[1].height == pytest.approx(100, abs=2)

    reader.press("Alt+Left", "L", "L", "Return")
    assert reader.dialog(QMessageBox).text().endswith("\nhttps://example.org/a")
    assert not visited
    reader.answer("Open")
    reader.press("Shift+L", "Return")
    assert "not to\nprogram:run" in reader.dialog(QMessageBox).text()
    assert visited == ["example.org"]


def test_the_files_bookmarks_and_comments_are_listed_and_lead_to_their_places(reader, linked):
    reader.open(linked)
    sidebar = reader.window.sidebar
    reader.until(sidebar.notes.model().rowCount)
    assert sidebar.notes.model().stringList()[0].endswith("Comment by Editor\nCheck <b>this</b>")
    reader.press("F7", "End", "Right", "Down", "Right", "Down")
    assert (sidebar.contents.currentItem().text(0), reader.viewer.page) == ("Back", 1)


def test_links_and_comments_turn_with_their_page(linked, tmp_path):
    with pymupdf.open(linked) as document:
        page = document[0]
        height = page.mediabox.height
        page.add_highlight_annot(pymupdf.Rect(100, 200, 160, 210)).set_info(content="Here")
        page.add_redact_annot(BOXES[0]).set_info(content="Secret")
        page.set_rotation(90)
        document.save(tmp_path / "turned.pdf")
    links, comments = read_annotations(Source((tmp_path / "turned.pdf",)))
    assert links[0].box == pytest.approx((height - 25, 20, height - 10, 40), abs=0.1)
    assert [(each.author, each.text) for each in comments] == [("Editor", "Check <b>this</b>"), ("", "Here")]
    assert comments[1].box == pytest.approx((height - 210, 100, height - 200, 160), abs=4)


@pytest.mark.parametrize(
    ("typed", "page"), [("II", 1), ("1", 4), ("#1", 0), ("6", 5), ("7", None), ("#0", None), ("", None), ("²", None)]
)
def test_a_printed_number_comes_before_the_place_in_the_file(typed, page):
    assert find_page(typed, ["i", "ii", "1", "2", "1", None], current=5) == page


def test_a_small_window_keeps_room_for_the_page_and_export(reader, article, linked):
    window = reader.window
    window.resize(1024, 600)
    reader.open(article)
    assert reader.viewer.width() >= 550
    reader.open(article, linked)
    window.summary.warning.set_text("A long warning. " * 20)
    reader.press("Ctrl+F")
    reader.type("e")
    reader.settle()
    assert (window.width(), window.height()) == (1024, 600)
    assert reader.viewer.width() >= 490
    assert window.tools.export.isVisible()
    assert window.summary.warning.height() < 45
    window.summary.warning.fold.click()
    reader.until(lambda: window.summary.warning.height() > 90)


def test_pages_are_dark_only_in_the_dark_theme(reader, printed_pdf):
    reader.open(printed_pdf)
    reader.window.do.dark_pages.trigger()
    reader.settle()
    assert reader.pixels().mean() > 200
    reader.window.theme.use("dark")
    reader.press("N")
    reader.settle()
    assert reader.pixels().mean() < 80
    assert reader.pixels().max() > 180
    assert (reader.pixels()[..., 0] - reader.pixels()[..., 2] > 30).sum() > 2000


def test_a_second_document_opens_in_a_window_of_its_own(reader, article, linked):
    reader.open(article)
    reader.press("Ctrl+N")
    reader.choose_file(linked)
    first, second = Window.opened
    reader.until(lambda: second.summary.sheet.is_whole)
    assert (first.selection.session.source.name, second.selection.session.source.name) == ("article.pdf", "linked.pdf")
    second.close()
    reader.press("+")
    reader.settle()
    assert len(reader.sentences_on_sheet()) == 7


def test_closing_during_an_export_asks_first(reader):
    reader.window.status.start_task("Exporting", lambda: None)
    reader.window.close()
    reader.answer("Cancel")
    assert reader.window.isVisible()
    reader.window.close()
    reader.answer("Close")
    assert not reader.window.isVisible()
