import numpy as np
import pymupdf
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from docsum_gui.app.document_text import searchable
from docsum_gui.core.transcript import Transcript


def test_typed_search_takes_letters_that_are_otherwise_commands(reader, printed_pdf):
    reader.open(printed_pdf)
    assert "text" in reader.window.status.route.text()
    assert reader.find("methods") == f"{reader.selection.hit + 1} of {len(reader.selection.exact)}"
    assert all("methods" in reader.session.text.quote(hit).lower() for hit in reader.selection.hits)
    assert reader.session.verdict is None
    assert reader.find("zzzzzz") == "Not found"
    reader.find("methods")
    reader.press("Esc", "F5")
    reader.until(lambda: reader.selection.hits)  # the query outlasts the document


def test_a_hit_in_sideways_text_is_framed_where_it_stands(reader, printed_pdf, tmp_path):
    with pymupdf.open(printed_pdf) as pdf:
        pdf[1].insert_text((20, 500), "Tonnage of Marigold", rotate=90)
        box = pdf[1].search_for("Marigold")[0]
        pdf.save(tmp_path / "sideways.pdf")
    reader.open(tmp_path / "sideways.pdf")
    assert reader.find("Marigold") == "1 of 1"
    reader.settle()
    [outline] = reader.viewer.highlights.outlines(reader.selection.hits[0])[1]
    assert box.contains((sum(corner.x() for corner in outline) / 4, sum(corner.y() for corner in outline) / 4))
    assert reader.viewer.is_heading_for(reader.selection.hits[0])
    assert not len(reader.selection.span)


def test_escape_leaves_the_found_sentence_selected(reader, printed_pdf):
    reader.open(printed_pdf)
    words = reader.session.document.sentences[20].words
    assert reader.find(reader.session.text.quote(words[1:8])) == "1 of 1"
    reader.press("Esc")
    assert (reader.selection.sentence, len(reader.selection.hits)) == (20, 1)
    reader.press("Esc")
    assert (reader.selection.sentence, reader.selection.hits, reader.window.search.field.text()) == (20, (), "")
    reader.press("Esc")
    assert reader.selection.sentence is None


def test_a_query_typed_before_the_analysis_ends_waits_for_all_the_text(reader, printed_pdf):
    search = reader.window.search
    reader.window.opening.open([printed_pdf])
    search.field.setFocus()
    QTest.keyClicks(search.field, "skimzz")
    assert search.count.text() == "Searching…"
    assert reader.window.search_strip.bar.isVisible()
    reader.until(lambda: search.count.text() == "Not found")
    assert reader.session.verdict is None


def respell(reader, spellings, warnings=()):
    """Put a machine's reading in place of the document's text, with these words misread and doubtful."""
    text, document = reader.session.text, reader.session.document
    reader.until(lambda: not text.progress)
    words = [spellings.get(row, word) for row, word in enumerate(document.words.text)]
    confidence = np.where(np.isin(np.arange(len(words)), list(spellings)), 0.3, 1)
    text._arrive(searchable(document, Transcript(words, confidence, "recognizer", warnings), frozenset()))


def test_near_matches_are_offered_apart_and_doubtful_words_are_pointed_out(reader, printed_pdf, qapp):
    reader.open(printed_pdf)
    sentences = reader.session.document.sentences
    right, wrong = (int(sentences[index].words[0]) for index in (3, 9))
    respell(reader, {right: "Schottky", wrong: "Schottkv"})
    assert (reader.find("schottky"), reader.selection.word) == ("1 of 1", right)
    assert reader.window.search_strip.other.text() == "1 Near Match"
    reader.press("Ctrl+F3")
    assert (reader.window.search.count.text(), reader.selection.word) == ("1 of 1 near", wrong)
    reader.press("Esc", "C")
    reader.until(lambda: qapp.clipboard().text().endswith("\n[Read by machine; check “Schottkv”]"))
    reader.until(lambda: reader.viewer.accessibleDescription().startswith("Schottkv "))


def test_an_unknown_script_gives_a_message_and_no_text(reader, printed_pdf, qapp):
    reader.open(printed_pdf)
    qapp.clipboard().setText("before")
    respell(reader, dict.fromkeys(range(len(reader.session.document.words)), ""), ("This script is unknown.",))
    assert reader.find("word") == "Not all was read"
    assert reader.window.search_strip.trouble.text() == "This script is unknown."
    reader.press("Esc", "N", "Ctrl+C")
    assert reader.dialog(QMessageBox).text() == "This script is unknown."
    assert qapp.clipboard().text() == "before"


def test_a_typed_topic_turns_the_summary_or_says_that_there_is_nothing(reader, printed_pdf):
    reader.open(printed_pdf)
    topic, session, before = reader.window.summary.topic, reader.session, reader.sentences_on_sheet()
    assert not topic.isVisible()
    reader.press("T")
    reader.type("marmalade")
    reader.press("Return")
    reader.until(topic.state.isVisible)
    assert (topic.state.text(), session.chosen) == ("The words of “marmalade” were not found in this document.", ())
    reader.press("Esc")
    reader.settle()
    assert (topic.isVisible(), reader.sentences_on_sheet()) == (False, before)

    word = session.summary.ranking.keywords[-1].words[0]
    reader.press("T")
    reader.click_word(word)
    reader.until(lambda: session.summary.query)
    terms = session.document.words.term
    assert terms[word] in terms[session.document.sentences[session.summary.order[0]].words]
    assert topic.field.text() == reader.selection.topic == session.summary.query.text != ""
