from functools import partial

import pytest
from PySide6.QtCore import QPointF

from docsum_gui.ui.dialogs.export import ExportDialog
from docsum_gui.ui.panels import notices

FILLER = "\n\n".join(f"The harbour was dredged again in the year {1900 + year} by the council." for year in range(60))
BEST = "The otters sleep in holts under the willow roots."
NEXT = "Some otters were seen from the bridge by the harbour master."


@pytest.fixture
def pile(tmp_path):
    folder = tmp_path / "pile"
    folder.mkdir()
    for name, text in ("a", NEXT), ("b", "It is where they do it in the end."), ("c", BEST):
        (folder / f"{name}.md").write_text(f"# Report {name}\n\n{FILLER}\n\n{text}\n", "utf-8")
    return folder


def ask_folder(reader, question):
    reader.press("Ctrl+Shift+T")
    reader.type(question)
    reader.press("Return")
    panel = reader.window.folder.answers
    reader.until(lambda: not panel.finder.progress.text().endswith("…"))
    return panel


def test_a_folder_answers_with_one_list_that_leads_to_the_page_and_exports_as_the_digest(reader, pile, tmp_path):
    reader.open(pile)
    panel = ask_folder(reader, "Where do the otters sleep?")
    assert [(entry.name, sentence.text) for entry, sentence in panel.list.passages] == [("c.md", BEST), ("a.md", NEXT)]
    assert panel.finder.progress.text() == "2 passages from 2 documents, the best first"

    reader.click(panel.list, QPointF(40, 10))
    reader.until(
        lambda: reader.session.source.name == "c.md" and reader.session.summary and reader.session.summary.query
    )
    reader.settle()
    assert (reader.selection.sentence, reader.session.chosen) == (60, (60,))
    assert reader.sees(reader.selection.span)

    panel.list.picked.emit(1)  # it was open before, and so is there before its pages are
    reader.until(lambda: reader.session.source.name == "a.md" and reader.session.document)
    reader.settle()
    assert reader.sees(reader.selection.span)

    reader.press("Ctrl+Shift+E")
    dialog = reader.dialog(ExportDialog)
    next(button for button in dialog.kinds.buttons() if "Markdown" in button.text().replace("&", "")).click()
    dialog.proceed.click()
    reader.choose_file(digest := tmp_path / "digest.md")
    reader.until(digest.exists)
    text = digest.read_text("utf-8")
    assert 0 < text.index(BEST) < text.index(NEXT)
    assert "dredged" not in text


def test_without_the_model_a_folder_claims_only_that_the_words_were_not_found(reader, pile):
    reader.open(pile)
    assert ask_folder(reader, "What is it that the volcano does?").finder.progress.text() == "The words were not found"
    reader.press("Esc")
    assert reader.window.folder.list.isVisible()


def test_the_model_is_offered_with_its_size_at_the_first_question_and_not_again(reader, article):
    reader.open(article)
    assert reader.window.meaning_offer.isHidden()
    reader.window.summary.topic.ask("marmalade")
    offer = reader.window.meaning_offer
    assert offer.isVisible()
    assert "24 MB" in offer.text.text()
    offer.decline.click()
    reader.restart()
    reader.open(article)
    reader.window.summary.topic.ask("marmalade")
    assert reader.window.meaning_offer.isHidden()


def test_the_model_is_fetched_only_on_a_click_and_a_failure_can_be_tried_again(reader, tmp_path, monkeypatch):
    fetched, offer = tmp_path / "absent" / "fetched", reader.window.meaning_offer
    monkeypatch.setattr(notices, "download", partial(fetched.touch))
    reader.window.do.fetch_meaning.trigger()
    offer.accept.click()
    reader.until(lambda: "still answered by their words" in offer.text.text())
    fetched.parent.mkdir()
    offer.accept.click()
    reader.until(offer.isHidden)
    assert fetched.exists()
