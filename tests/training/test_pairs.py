import shutil
import textwrap
from threading import Event

import pytest

from docsum_gui.core.errors import Cancelled, TrainingError
from docsum_gui.pages.walk import OUTPUT_MARK
from docsum_gui.training.fit import train
from docsum_gui.training.pairs import find_pairs


def test_documents_are_paired_by_name_and_grouped_by_subfolder(tmp_path):
    names = "A.PDF a.Summary.TXT a.summary.pdf law/b.1.tif law/b.1.labels.json law/b.1.summary.txt law/old/c.md"
    names += " law/old/c.pdf law/old/c.summary.txt lone.png lost.summary.txt notes.xlsx .hidden.md"
    for name in names.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a.summary.pdf").write_bytes(OUTPUT_MARK)
    survey = find_pairs(tmp_path)
    assert [(pair.document.name, pair.label.name, pair.group) for pair in survey.pairs] == [
        ("A.PDF", "a.Summary.TXT", ""),
        ("b.1.tif", "b.1.labels.json", "law"),
        ("c.md", "c.summary.txt", "law"),
    ]
    assert {problem.path.name: problem.cause for problem in survey.problems} == {
        "lone.png": "it has no lone.summary.txt or lone.labels.json beside it",
        "lost.summary.txt": "it has no document of the same name beside it",
        "b.1.summary.txt": "b.1.labels.json is used instead",
        "c.pdf": "c.summary.txt is used for c.md instead",
    }


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(TrainingError, match="absent is not a folder"):
        find_pairs(tmp_path / "absent")


def test_pairs_as_people_save_them_train_the_same_model(tmp_path, write_pair, read, dataset):
    def save(path, text):
        wrapped = "\n\n".join(textwrap.fill(block, 66) for block in text.split("\n\n"))
        path.with_suffix(path.suffix.upper()).write_text(wrapped, "utf-16", newline="\r\n")

    for seed in range(12):
        write_pair(tmp_path / f"journal{seed % 3}", seed, save=save)
    assert train(read(tmp_path).examples, "sections") == train(dataset.examples, "sections")


def test_broken_pairs_are_listed_and_the_rest_go_on(tmp_path, write_pair, read):
    for seed in range(4):
        write_pair(tmp_path, seed)
    (tmp_path / "paper0.summary.txt").write_text("")
    (tmp_path / "paper1.md").write_text("# Only a title")
    (tmp_path / "paper2.md").rename(tmp_path / "paper2.pdf")
    shutil.copy(tmp_path / "paper3.md", tmp_path / "unpaired.md")
    reports = []
    dataset = read(tmp_path, progress=lambda *report: reports.append(report))
    causes = {problem.path.name: problem.cause for problem in dataset.problems}
    assert len(dataset.examples) == 1
    assert causes.keys() == {"paper0.md", "paper1.md", "paper2.pdf", "unpaired.md"}
    assert causes["paper0.md"] == "paper0.summary.txt is empty"
    assert causes["paper1.md"] == "paper1.md has no running text"
    assert reports[-1] == (4, 4)


def test_cancel_stops_the_reading(folder, read):
    cancel, reports = Event(), []
    with pytest.raises(Cancelled):
        read(folder, progress=lambda done, _: (reports.append(done), cancel.set()), cancel=cancel)
    assert len(reports) == 1
