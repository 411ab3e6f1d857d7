"""What a reader sees on opening a document, and that it follows the page."""

import pymupdf
import pytest
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog

from docsum_gui.sheet.passages import PassageKind
from docsum_gui.ui import app
from docsum_gui.ui.window import Window
from workshop.typeset.volumes import random_book

SMALL_SCREEN = (712, 410)  # pixels: what 1440 by 900 leaves a window at 200%


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    (path := tmp_path_factory.mktemp("book") / "book.pdf").write_bytes(random_book(0).pdf)
    return path


def test_key_sentences_come_first_and_the_abstract_is_folded_beneath_them(reader, printed_pdf):
    reader.open(printed_pdf)
    sections = {reader.sheet.passages[row].label: row for row in reader.rows(PassageKind.SECTION)}
    assert next(iter(sections)) == "Key sentences"
    assert reader.rows(PassageKind.SENTENCE)[0] in reader.sheet.visible_rows()
    assert not reader.rows(PassageKind.ABSTRACT)
    reader.sheet.setFocus()
    reader.sheet.set_current(sections["Author’s abstract"])
    reader.press("Return")
    reader.until(lambda: reader.rows(PassageKind.ABSTRACT))


def test_a_sign_leads_to_a_first_highlight_that_is_out_of_sight(reader, printed_pdf, tmp_path):
    with pymupdf.open(printed_pdf) as pdf:
        for _ in range(2):
            pdf.new_page(0)
        pdf.save(tmp_path / "covered.pdf")
    reader.open(tmp_path / "covered.pdf")
    sign = reader.window.signpost
    reader.until(sign.isVisible)
    assert sign.text() == "The first highlight is 2 pages down"
    sign.click()
    reader.until(sign.isHidden)
    assert reader.sees(reader.session.document.sentences[reader.session.chosen[0]].words)


def test_an_articles_contents_are_in_the_side_bar_and_follow_the_page(reader, printed_pdf):
    reader.open(printed_pdf)
    tree, headings = reader.window.sidebar.contents, reader.session.document.headings
    assert tree.isVisible()
    assert tree.topLevelItem(0).text(0) == reader.session.text.quote(headings[0].words)
    reader.viewer.bar.setValue(reader.viewer.bar.maximum())
    reader.until(lambda: tree.currentItem() and tree.currentItem().text(1) == "2")
    reader.click(tree, tree.visualItemRect(tree.topLevelItem(0)).center().toPointF())
    reader.settle()
    assert reader.sees(headings[0].words)


def test_the_sheet_and_the_contents_follow_the_chapter_in_view(reader, book):
    reader.open(book)
    parts, tree = reader.session.document.parts, reader.window.sidebar.contents
    first, *_, last = (index for index, part in enumerate(parts) if part.main)
    reader.window.summary.slider.setValue(30)
    reader.settle()
    row = reader.rows(PassageKind.PART)[-1]
    assert row not in reader.sheet.visible_rows()
    reader.viewer.jump(parts[last].page)
    reader.until(lambda: row in reader.sheet.visible_rows())
    assert tree.currentItem().text(0) == reader.session.part_names[last]

    reader.session.show_part(last)
    reader.viewer.jump(parts[first].page)
    reader.until(lambda: reader.session.summary.part == first)


def test_the_summarys_text_grows_and_can_have_the_whole_window(reader, printed_pdf):
    reader.open(printed_pdf)
    row = reader.rows(PassageKind.SENTENCE)[0]

    def line_height():
        reader.until(lambda: reader.sheet.is_whole)
        return reader.sheet.rows[row].bands(reader.sheet.passages[row].spans[0])[0].height()

    before = line_height()
    reader.press(*["Alt+="] * 5, "Ctrl+3")
    assert line_height() == pytest.approx(2 * before)
    assert reader.window.summary.width() == pytest.approx(reader.window.width(), abs=2)
    reader.press("Ctrl+3")
    assert reader.viewer.isVisible()
    reader.restart()
    reader.open(printed_pdf)
    assert line_height() == pytest.approx(2 * before)


def test_the_window_and_its_dialogs_fit_a_small_screen_with_the_find_field_in_sight(reader, printed_pdf):
    reader.window.resize(*SMALL_SCREEN)
    assert reader.window.size().toTuple() == SMALL_SCREEN
    reader.open(printed_pdf.parent)
    reader.press("N")
    assert "of" in reader.find("the")
    assert reader.window.size().toTuple() == SMALL_SCREEN
    for widget in (reader.window.search.field, reader.window.tools.export):
        assert widget.visibleRegion().boundingRect() == widget.rect()
    do = reader.window.do
    for command in (do.export, do.retrain, do.models, do.details, do.keys):
        command.trigger()
        dialog = reader.dialog(QDialog)
        dialog.resize(*SMALL_SCREEN)
        assert dialog.width() <= SMALL_SCREEN[0] and dialog.height() <= SMALL_SCREEN[1], dialog.windowTitle()
        dialog.reject()


def test_files_that_macos_hands_over_are_opened(reader, printed_pdf, article):
    application = QApplication.instance()
    opener = app.FileOpener(application)
    try:
        application.sendEvent(application, QFileOpenEvent(str(printed_pdf)))
        reader.until(lambda: reader.session)
        assert reader.session.source.paths == (printed_pdf,)
        for path in (printed_pdf, article):
            application.sendEvent(application, QFileOpenEvent(str(path)))
        reader.until(lambda: len(Window.opened) == 2 and len(Window.opened[1].folder.list.entries) == 2)
    finally:
        application.removeEventFilter(opener)
