import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from docsum_gui.sheet.passages import PassageKind


def test_both_views_follow_the_slider_while_it_is_held(reader, scanned_pdf):
    reader.open(scanned_pdf)
    slider, order, yellow = reader.window.summary.slider, reader.session.summary.ranking.order, reader.yellow().sum()
    slider.setSliderDown(True)
    slider.setSliderPosition(25)
    reader.settle()
    assert reader.sentences_on_sheet() == tuple(sorted(order[:25]))
    assert reader.yellow().sum() > yellow
    assert reader.window.summary.length.text() == "25 sentences"


def test_the_sheet_keeps_its_scroll_as_it_grows_and_reflows_to_the_pane(reader, scanned_pdf):
    reader.open(scanned_pdf)
    bar, row = reader.sheet.verticalScrollBar(), reader.rows(PassageKind.SENTENCE)[0]
    reader.until(lambda: bar.maximum() > 120)
    bar.setValue(120)
    reader.press("+")
    reader.settle()
    reader.sheet.doItemsLayout()
    assert bar.value() == 120
    narrow = reader.sheet.rows[row].height
    reader.window.summary.setMinimumWidth(700)
    reader.until(lambda: reader.sheet.rows[row].image.width() > 600)
    assert reader.sheet.rows[row].height < narrow


def test_a_click_on_the_sheet_goes_to_a_sentence_a_heading_or_a_phrase(reader, scanned_pdf):
    reader.open(scanned_pdf)
    for row in (
        reader.rows(PassageKind.CONTENTS)[-1],
        reader.rows(PassageKind.SENTENCE)[0],
        reader.rows(PassageKind.SENTENCE)[-1],
    ):
        reader.click_passage(row)
        reader.settle()
        assert reader.sees(reader.sheet.passages[row].spans[0])
    (row,) = reader.rows(PassageKind.PHRASES)
    phrases = reader.sheet.passages[row].spans
    reader.sheet.set_current(row)
    reader.press("Right")
    assert tuple(reader.selection.span) == phrases[1]
    assert len(reader.selection.hits) > 1
    reader.click_passage(row, span=0)
    reader.until(lambda: reader.session.summary.query)
    reader.settle()
    terms, best = reader.session.document.words.term, reader.session.summary.order[0]
    assert best in reader.sentences_on_sheet()
    assert set(terms[list(phrases[0])]) <= set(terms[reader.session.document.sentences[best].words])


def test_a_part_of_the_sheet_stays_folded(reader, printed_pdf):
    reader.open(printed_pdf)
    heading = reader.sheet.model().index(reader.rows(PassageKind.PHRASES)[0] - 1, 0)
    reader.click(reader.sheet, reader.sheet.visualRect(heading).center().toPointF())
    assert not reader.rows(PassageKind.PHRASES)
    reader.press("Return")
    assert reader.rows(PassageKind.PHRASES)
    reader.press("Return")
    reader.open(printed_pdf)
    assert (reader.rows(PassageKind.PHRASES), len(reader.sentences_on_sheet())) == ([], 6)


def test_any_sentence_is_explained(reader, printed_pdf):
    reader.open(printed_pdf)
    why, ranking = reader.window.summary.why, reader.session.summary.ranking
    assert not why.isVisible()
    worst = ranking.order[-1]
    reader.click_word(reader.session.document.sentences[worst].words[1])
    count = len(ranking.order)
    assert why.standing.text() == f"Ranked {count} of {count}, not in the summary"
    shown = {text.text(): sign.accessibleName() for sign, text in why.reasons if text.isVisible()}
    strongest = min(reader.session.summary.explain(worst), key=lambda reason: reason.weight)
    assert shown[strongest.text] == "Lowered the score"


def test_the_reasons_do_not_cover_their_sentence(reader, printed_pdf):
    reader.open(printed_pdf)
    reader.press(*"NNNNNN")
    reader.until(lambda: reader.window.summary.why.height() > 100)
    reader.settle()
    assert reader.sheet.viewport().rect().contains(reader.sheet.visualRect(reader.sheet.currentIndex()))


def test_pin_reject_and_undo(reader, printed_pdf):
    reader.open(printed_pdf)
    before, worst = reader.sentences_on_sheet(), reader.session.summary.ranking.order[-1]
    reader.press("N", "X")
    reader.click_word(reader.session.document.sentences[worst].words[1], double=True)
    reader.press("Esc")
    reader.settle()
    assert worst in reader.sentences_on_sheet()
    assert before[0] not in reader.sentences_on_sheet()
    pixels = reader.pixels()
    assert np.sum(pixels[..., 2] - pixels[..., 0] > 40) > 500  # pins are blue
    reader.press("Ctrl+Z", "Ctrl+Z")
    reader.settle()
    assert reader.sentences_on_sheet() == before


def test_the_article_starts_and_ends_where_the_reader_says(reader, printed_pdf):
    reader.open(printed_pdf)
    sentences = reader.session.document.sentences
    reader.click_word(sentences[4].words[2])
    reader.press("[")
    reader.click_word(sentences[20].words[2])
    reader.press("]")
    reader.until(lambda: len(reader.session.document.sentences) == 17)
    kept = reader.session.document.sentences
    assert (kept[0].words[0], kept[-1].words[-1]) == (sentences[4].words[0], sentences[20].words[-1])


def test_a_document_reopens_at_its_place_with_its_length_and_marks(reader, printed_pdf):
    reader.open(printed_pdf)
    reader.press("N", "P", "+", "+", "Ctrl+0", "Ctrl+=")
    reader.settle()
    reader.viewer.bar.setValue(1500)
    pinned = reader.session.summary.pinned
    reader.restart()
    reader.window.welcome.recent[0].click()
    reader.settle()
    assert (reader.viewer.bar.value(), reader.viewer.zoom) == (1500, 1.25)
    assert (reader.window.summary.slider.value(), reader.session.summary.pinned) == (8, pinned)


def test_text_is_copied_and_spoken(reader, printed, printed_pdf):
    reader.open(printed_pdf)
    row = reader.rows(PassageKind.SENTENCE)[0]
    reader.click_passage(row)
    reader.press("Ctrl+C")
    copied = QApplication.clipboard().text()
    assert copied in [printed.truth.text_of(sentence) for sentence in printed.truth.sentences]
    assert reader.sheet.model().index(row, 0).data(Qt.ItemDataRole.DisplayRole).endswith(copied)
    reader.press("Ctrl+Shift+C")
    reader.until(lambda: QApplication.clipboard().text().count(", n.d., p") == 6)
