import pymupdf
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from docsum_gui.core.marking.marks import Verdict

TEXTS = {
    "1.md": "The heron stood in the marsh. The marsh was grey.",
    "2.md": "The tenant shall pay the rent. The landlord shall mend the roof.",
    "3.md": "The landlord may raise the rent. The tenant may then leave.",
    "4.md": "The tide follows the moon. It turns twice a day.",
    "5.md": "Each heron feeds alone. The young heron leaves the marsh in June.",
}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "pile").mkdir()
    for name, text in TEXTS.items():
        (folder / name).write_text(f"# Notes\n\n{text}\n")
    return folder


def listed(reader):
    return [entry.name for entry in reader.window.folder.list.entries]


def test_the_folder_is_searched_by_keyboard_and_enter_goes_to_the_hit(reader, folder):
    reader.open(folder)
    panel = reader.window.folder
    reader.press("Ctrl+Shift+F")
    reader.type("heron")
    reader.until(lambda: panel.finder.progress.text() == "Found in 2 documents")
    assert listed(reader) == ["5.md", "1.md"]
    reader.until(lambda: "2 hits\np. 1: Each heron feeds alone." in panel.list.model().stringList()[0])
    reader.press("Return")
    reader.until(lambda: reader.session.source.name == "5.md" and reader.selection.hit == 0)
    assert reader.session.text.quote(reader.selection.hits[0]) == "heron"
    reader.press("Ctrl+Shift+F", "Esc")
    assert listed(reader) == list(TEXTS)
    assert not any(entry.verdict for entry in panel.queue.entries)


def test_a_click_on_a_hit_goes_to_its_page_also_below_a_note_that_matches(reader, folder):
    with pymupdf.open() as pdf:
        for line in ("The tide was out all day.", "A bittern called at dusk.", "The bittern was gone by dawn."):
            pdf.new_page().insert_text((72, 200), line)
        pdf.save(folder / "0.pdf")
    reader.open(folder)
    rows, edit = reader.window.folder.list, reader.session.edit
    edit.write_note(edit.new_note(), "Ask about the bittern")
    reader.window.folder.search("bittern")
    reader.until(lambda: rows.search and "p. 2: A bittern" in rows.tip(0))
    reader.click(rows, rows.visualRect(rows.model().index(0, 0)).bottomLeft().toPointF() + QPointF(60, -12))
    reader.until(lambda: reader.selection.hit is not None)
    assert reader.session.document.layout.pages_of(reader.selection.phrase).tolist() == [1]


def test_the_most_promising_come_next_and_the_readers_row_stays(reader, folder):
    reader.open(folder)
    panel = reader.window.folder
    panel.order.setCurrentText("Most promising first")
    reader.until(lambda: len(panel.queue.indexer.indexed) == 5)
    reader.press("K")
    reader.until(lambda: listed(reader)[2] == "5.md")
    assert (listed(reader)[:2], panel.list.currentIndex().row()) == (["1.md", "2.md"], 1)
    assert "For heron, marsh" in panel.list.tip(2) or "For marsh, heron" in panel.list.tip(2)
    reader.press("S")
    reader.until(lambda: listed(reader) == ["1.md", "2.md", "5.md", "4.md", "3.md"])
    assert (reader.session.source.name, panel.list.entries[1].verdict) == ("5.md", Verdict.SKIP)


def test_a_subfolder_of_numbered_pages_is_offered_as_one_document(reader, folder):
    (folder / "box").mkdir()
    for number in (8, 9, 10):
        Image.new("1", (200, 300), 1).save(folder / "box" / f"p{number}.png")
    reader.open(folder)
    assert len(listed(reader)) == 8 and reader.window.folder.offer.isVisible()
    reader.window.folder.offer.join.click()
    reader.restart()
    reader.open(folder)
    assert listed(reader) == [*TEXTS, "box"] and not reader.window.folder.offer.isVisible()
    reader.press(*["Ctrl+PgDown"] * 5)
    assert [path.name for path in reader.session.source.paths] == ["p8.png", "p9.png", "p10.png"]
    reader.press("J")
    assert len(listed(reader)) == 8 and reader.session.source.paths == (folder / "box" / "p8.png",)


@pytest.mark.parametrize(("pressed_at", "is_stopped"), [(5000, True), (5080, False)])
def test_a_held_k_is_stopped_also_where_qt_does_not_see_that_it_repeats(reader, pressed_at, is_stopped):
    def send(kind, time):
        event = QKeyEvent(kind, Qt.Key.Key_K, Qt.KeyboardModifier.NoModifier, "k")
        event.setTimestamp(time)
        event.ignore()
        QApplication.sendEvent(reader.window.windowHandle(), event)
        return event.isAccepted()

    send(QEvent.Type.KeyRelease, 5000)
    assert send(QEvent.Type.ShortcutOverride, pressed_at) == is_stopped


def test_a_clicked_row_stays_where_it_is(reader, folder):
    for number in range(6, 30):
        (folder / f"{number}.md").write_text(f"# Notes\n\nThe count stood at {number} that day.\n")
    reader.open(folder)
    rows = reader.window.folder.list
    last = rows.visible_rows()[-1]
    reader.click(rows, rows.visualRect(rows.model().index(last, 0)).topLeft().toPointF() + QPointF(60, 1))
    assert (rows.currentIndex().row(), rows.verticalScrollBar().value()) == (last, 0)
