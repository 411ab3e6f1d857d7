import docx
import pymupdf

from docsum_gui.export.kinds import HIGHLIGHTED, WORD
from docsum_gui.ui.dialogs.export import KINDS, ExportDialog


def test_some_pages_are_exported_once_their_range_makes_sense(reader, article, tmp_path):
    reader.open(article)
    reader.press("Ctrl+E")
    dialog = reader.dialog(ExportDialog)
    dialog.kinds.button(list(KINDS).index(HIGHLIGHTED)).click()
    dialog.extent.setCurrentText("Pages")
    dialog.pages.setText("2-1")
    assert not dialog.proceed.isEnabled()
    dialog.pages.setText("2")
    dialog.proceed.click()
    reader.choose_file(tmp_path / "second.pdf")
    reader.until(lambda: "Exported" in reader.window.status.currentMessage())
    assert [page.get_label() for page in pymupdf.open(tmp_path / "second.pdf")] == ["2"]


def test_a_highlight_and_its_note_go_into_a_word_file_with_their_citation(reader, article, tmp_path):
    reader.open(article)
    reader.press("N", "H", "A")
    reader.fill_in("Ask why")
    reader.press("Ctrl+E")
    dialog = reader.dialog(ExportDialog)
    dialog.kinds.button(list(KINDS).index(WORD)).click()
    dialog.contents.setCurrentText("Only my highlights and notes")
    dialog.citations.setCurrentText("MLA")
    dialog.citations.activated.emit(dialog.citations.currentIndex())
    dialog.proceed.click()
    reader.choose_file(tmp_path / "note.docx")
    reader.until(lambda: "Exported" in reader.window.status.currentMessage())
    _, quotation, note, heading, _ = (one.text for one in docx.Document(tmp_path / "note.docx").paragraphs)
    assert quotation.startswith(f"“{reader.session.text.quote(reader.session.notes[0].span)}” (")
    assert (note, heading) == ("Ask why", "Works Cited")
