import pymupdf
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from docsum_gui.core.marking.marks import MarkKind, Verdict
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store.user_store import UserStore


def stored(path):
    return UserStore().record(content_hash(Source((path,))))


def test_a_note_is_stored_as_it_is_typed_and_outlives_esc_and_quitting(reader, article):
    reader.open(article)
    reader.press("Shift+A")
    dialog = reader.dialog(QDialog)
    QTest.keyClicks(dialog.focusWidget(), "Ask Ann")
    reader.until(lambda: [mark.text for mark in stored(article).marks] == ["Ask Ann"])  # all that a crash would leave
    dialog.reject()
    assert [note.text for note in reader.session.notes] == ["Ask Ann"]
    reader.press("Ctrl+Z")
    assert not reader.session.notes
    reader.press("Ctrl+Shift+Z", "Shift+A")
    QTest.keyClicks(reader.dialog(QDialog).focusWidget(), " and Bob")
    reader.window.shut_down()
    assert [mark.text for mark in stored(article).marks] == ["Ask Ann and Bob"]


def test_work_follows_a_file_that_has_lost_a_page_and_its_highlight_there_stays_listed(reader, article):
    reader.open(article)
    session, edit = reader.session, reader.session.edit
    first, last = session.document.sentences[1].words, session.document.sentences[-1].words
    kept, lost = session.text.quote(first), session.text.quote(last)
    edit.mark_sentence(1, MarkKind.PIN)
    edit.write_note(edit.new_note(last), "Check this")
    reader.press("K")
    reader.restart()
    with pymupdf.open("pdf", article.read_bytes()) as shorter:
        shorter.delete_page(1)
        shorter.save(article)
    reader.open(article)
    [pinned] = reader.session.summary.pinned
    assert reader.session.text.quote(reader.session.document.sentences[pinned].words) == kept
    assert reader.session.verdict is Verdict.KEEP
    assert reader.window.sidebar.notes.model().stringList() == [
        f"Highlight, no longer in this file · “{lost}”\nCheck this"
    ]


def test_a_file_that_is_stamped_inherits_nothing_unless_the_reader_takes_its_marks_over(reader, article):
    reader.open(article)
    reader.session.edit.mark_sentence(1, MarkKind.PIN)
    reader.restart()
    with pymupdf.open("pdf", article.read_bytes()) as stamped:
        stamped[0].insert_text((20, 30), "EXHIBIT 12")
        stamped.save(article)
    reader.open(article)
    area = reader.window.page_area
    reader.until(area.banner.isVisible)
    assert not reader.session.marks
    area.answer.click()
    assert reader.session.summary.pinned == {1} and not area.banner.isVisible()
