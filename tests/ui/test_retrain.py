import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from docsum_gui.summary.models import KINDS
from docsum_gui.ui.dialogs.models import ModelsDialog
from docsum_gui.ui.dialogs.retrain import RetrainDialog
from workshop.typeset import invent_article, typeset


@pytest.fixture
def retrain(reader, tmp_path):
    """The dialog, on pairs that were marked in the window."""
    (pairs := tmp_path / "pairs").mkdir()
    (pairs / "stray.md").write_text("# No label\n")
    for seed in range(3):
        reader.open(typeset(invent_article(seed)).save(tmp_path / f"{seed}.pdf"))
        reader.window.summary.slider.setValue(14)
        reader.press("Ctrl+T")
        if seed == 0:  # it is asked for once
            reader.choose_file(pairs)
        reader.until((pairs / f"{seed}.labels.json").exists)
    reader.window.do.retrain.trigger()
    dialog = reader.dialog(RetrainDialog)
    reader.until(dialog.train.isEnabled)
    return dialog


def test_marked_pairs_train_a_model_that_is_compared_saved_and_used(reader, retrain):
    assert retrain.found.text() == "3 pairs, 1 problem"
    assert retrain.pairs.topLevelItem(0).text(0) == "stray.md"
    assert retrain.start.currentText() == "The current model"
    retrain.train.click()
    retrain.stop.click()
    assert "cancelled" in retrain.message.text()

    retrain.start.setCurrentText("Nothing: a new model like “Classic, for text”")
    retrain.train.click()
    reader.until(lambda: not retrain.stop.isVisible())
    results = retrain.results
    assert results.isVisible(), retrain.message.text()
    assert [results.table.topLevelItem(row).text(0) for row in range(3)] == [name for name, _ in results.chart.curves]
    assert results.table.topLevelItem(1).text(1) == "100.0%"  # the labels are the current model's own picks
    assert "too few" in results.warning.text()
    retrain.resize(712, 410)  # a small screen at 200%
    assert retrain.size().toTuple() == (712, 410)
    assert (retrain.discard.isDefault(), retrain.save.isDefault()) == (True, False)  # it can only be worse
    reader.until(lambda: "Before" in results.picks.picks.toPlainText())
    assert results.picks.document.currentText() == "0.pdf"
    results.name.setText("mine")
    retrain.save.click()
    reader.until(lambda: reader.session.summary.ranking.kind == "kupiec")
    assert reader.window.summary.model.text() == "mine"

    reader.window.do.retrain.trigger()
    again = reader.dialog(RetrainDialog)
    reader.until(again.train.isEnabled)
    again.train.click()
    reader.until(again.results.isVisible)
    assert again.results.about.text().startswith("The current model has learned from all these documents")


def test_a_folder_of_pairs_can_be_typed(reader, tmp_path):
    (tmp_path / "a.md").write_text("One sentence stands here.")
    (tmp_path / "a.summary.txt").write_text("One sentence.")
    reader.window.do.retrain.trigger()
    dialog = reader.dialog(RetrainDialog)
    QTest.keyClicks(dialog.folder, str(tmp_path))
    reader.until(dialog.train.isEnabled)
    assert dialog.found.text() == "1 pair, 0 problems"


def test_models_are_switched_exported_imported_and_deleted(reader, printed_pdf, tmp_path):
    reader.open(printed_pdf)
    application, before = reader.window.application, reader.sentences_on_sheet()
    reader.window.do.models.trigger()
    dialog = reader.dialog(ModelsDialog)
    dialog.list.setCurrentItem(dialog.list.topLevelItem(KINDS.index("chen-bloomberg")))
    assert not dialog.delete.isEnabled()
    dialog.take.click()
    reader.choose_file(tmp_path / "copy.json")
    reader.until((tmp_path / "copy.json").exists)
    dialog.bring.click()
    reader.choose_file(tmp_path / "copy.json")
    reader.until(lambda: dialog.list.topLevelItemCount() == len(KINDS) + 1)
    dialog.list.setCurrentItem(dialog.list.topLevelItem(len(KINDS)))
    dialog.use.click()
    reader.until(lambda: reader.session.summary.ranking.kind == "chen-bloomberg")
    reader.settle()
    assert reader.sentences_on_sheet() != before
    dialog.delete.click()
    next(button for button in reader.dialog(QMessageBox).buttons() if button.text() == "Delete").click()
    reader.until(lambda: reader.sentences_on_sheet() == before)
    assert application.model_names == list(KINDS)
