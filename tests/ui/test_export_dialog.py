import pymupdf

from docsum_gui.export.kinds import HIGHLIGHTED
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
