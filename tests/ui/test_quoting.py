import threading

import pymupdf
from PySide6.QtWidgets import QDialog, QLineEdit

from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.core.quoting.word_order import word_order
from docsum_gui.sheet.passages import PassageKind
from docsum_gui.ui.commands import quoting


def test_a_drag_selects_across_columns_and_pages_and_keys_extend_it(reader, printed_pdf, qapp):
    reader.open(printed_pdf)
    document, quote = reader.session.document, reader.session.text.quote
    body = [int(row) for sentence in document.sentences for row in sentence.words]
    turn = list(document.layout.pages_of(body)).index(1)
    reader.drag(body[turn + 2], body[turn - 3])
    assert reader.selection.span.tolist() == body[turn - 3 : turn + 3]
    reader.press("Ctrl+C")
    assert qapp.clipboard().text() == quote(body[turn - 3 : turn + 3])
    reader.press("Ctrl+Shift+Left", "Shift+C")
    assert reader.selection.span.tolist() == body[turn - 4 : turn + 3]
    reader.until(lambda: qapp.clipboard().image().width() > 200)


def test_a_quotation_is_cited_by_the_corrected_details_and_the_printed_page(reader, printed_pdf, tmp_path, qapp):
    with pymupdf.open(printed_pdf) as file:
        for page in file:  # whose printed numbers would come before the labels
            for *box, text, _, _, _ in page.get_text("words"):
                if text == str(page.number + 1):
                    page.add_redact_annot(box, fill=False)
            page.apply_redactions(graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
        file.set_page_labels([{"startpage": 0, "style": "D", "firstpagenum": 135}])
        file.save(tmp_path / "labelled.pdf")
    reader.open(tmp_path / "labelled.pdf")
    page = reader.window.tools.page
    reader.press("Ctrl+I")
    dialog = reader.dialog(QDialog)
    for field, text in zip(dialog.findChildren(QLineEdit), ("Notes", "Ada Byron", "May 1843", "", "a, b"), strict=True):
        field.setText(text)
    dialog.accept()
    assert tags_of(reader.session.marks) == ("a", "b")
    words = reader.session.document.sentences[0].words
    reader.drag(words[0], words[3])
    reader.press("C")
    cited = f"“{reader.session.text.quote(words[:4])}” (Byron, 1843, p. 135)\n\nByron, A. (1843). Notes."
    reader.until(lambda: qapp.clipboard().text() == cited)
    assert ">Byron, A. (1843). Notes.</p>" in qapp.clipboard().mimeData().html()
    assert (page.field.text(), page.place.text()) == ("135", "(1 of 2)")


def test_a_slow_citation_does_not_replace_what_was_copied_after_it(reader, printed_pdf, qapp, monkeypatch):
    copied_since, arrived = threading.Event(), []
    monkeypatch.setattr(quoting, "_cited", lambda *_: copied_since.wait() and ("the citation", ""))
    reader.open(printed_pdf)
    reader.press("N", "C", "N", "Ctrl+C")
    copied_since.set()
    background = reader.window.application.background
    background.threads.shutdown()
    background.post(lambda: arrived.append(True))
    reader.until(lambda: arrived)
    assert qapp.clipboard().text() == reader.session.text.quote(reader.selection.span)


def test_highlights_and_notes_are_listed_found_undone_and_kept(reader, printed_pdf):
    reader.open(printed_pdf)
    words, sidebar = reader.session.document.sentences[2].words, reader.window.sidebar
    assert not sidebar.isTabVisible(sidebar.indexOf(sidebar.notes))
    reader.drag(words[0], words[4])
    reader.press("H", "Esc")
    pixels = reader.pixels()
    assert ((pixels[..., 1] - pixels[..., 0] > 30) & (pixels[..., 1] > pixels[..., 2])).sum() > 300  # green
    reader.click_word(words[2])
    reader.press("A")
    reader.fill_in("Ask the <b>archivist</b>")
    reader.press("Shift+A")
    reader.fill_in("Second copy")
    reader.press("Ctrl+Z")

    reader.restart()
    reader.open(printed_pdf)
    notes = reader.window.sidebar.notes
    assert [(note.span.tolist(), note.text) for note in reader.session.notes] == [
        (words[:5].tolist(), "Ask the <b>archivist</b>")
    ]
    reader.find("archivist")
    reader.window.search_strip.notes.click()
    assert notes.currentIndex().data().endswith("”\nAsk the <b>archivist</b>")
    reader.press("Delete")
    assert not reader.session.notes


def test_covered_words_reach_neither_the_clipboard_nor_the_screen_reader(reader, printed, printed_pdf, tmp_path, qapp):
    first, second, hidden, fourth = (printed.truth.words[row] for row in printed.truth.sentences[0][:4])
    with pymupdf.open(printed_pdf) as file:
        file[hidden.page].draw_rect(pymupdf.Rect(hidden.box) + (-1, -2, 1, 2), fill=(0, 0, 0))  # noqa: RUF005
        file.save(tmp_path / "redacted.pdf")
    reader.open(tmp_path / "redacted.pdf")
    reader.click_word(reader.session.document.sentences[0].words[0])
    reader.press("Ctrl+C", "P")
    opening = f"{first.text} {second.text} […] {fourth.text}"
    assert qapp.clipboard().text().startswith(opening)
    reader.until(lambda: reader.viewer.accessibleDescription().startswith(opening))
    reader.settle()
    assert (
        reader.sheet.model()
        .stringList()[reader.rows(PassageKind.SENTENCE)[0]]
        .startswith(f"Sentence, page 1: {opening}")
    )


def test_a_click_takes_a_whole_sentence_of_the_abstract_and_keys_start_in_reading_order(reader, printed_pdf):
    reader.window.resize(1300, 700)  # so that none of the first page shows above the second
    reader.open(printed_pdf)
    document = reader.session.document
    reader.click_word(document.abstract[1].words[2])
    assert reader.selection.span.tolist() == document.abstract[1].words.tolist()
    reader.viewer.jump(1)
    reader.press("Shift+Right")
    order = word_order(document)
    assert reader.selection.word == order[document.layout.pages_of(order) == 1][0]
