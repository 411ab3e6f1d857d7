"""Search by meaning. Only the last test uses the real model, and so the network."""

import json
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from docsum_gui.core.errors import DocsumError
from docsum_gui.core.transcript import Transcript
from docsum_gui.jobs import questions
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.search.query import SearchQuery
from docsum_gui.store import meaning, passages
from docsum_gui.structure.build import build_document
from docsum_gui.summary.summarize import summarize

TEXT = """# Trident

The office building stands on a boulevard in the west of the city. It has eleven floors and a garage.

The borrower may not prepay the principal of the note during the first twelve years.

The trial judge dismissed the complaint. Sanctions were imposed on counsel for the plaintiff.
"""
SUBJECTS = ("prepay early", "purr", "")


@pytest.fixture
def judgment(tmp_path):
    (path := tmp_path / "judgment.md").write_text(TEXT, "utf-8")
    return path


@pytest.fixture
def read(judgment):
    document = build_document(read_layout(judgment))
    return summarize(document), Transcript.of_layer(document.words.text)


@pytest.fixture
def embedded(monkeypatch):
    """Stands in for the model, with one direction to each of SUBJECTS. It lists the texts that it was given."""
    given = []

    def subject(text):
        return next(place for place, words in enumerate(SUBJECTS) if any(word in text for word in words.split(" ")))

    def embed(texts):
        given.extend(texts)
        return np.eye(meaning.DIMENSIONS // 6).repeat(6, axis=1)[list(map(subject, texts))] / 6**0.5

    monkeypatch.setattr(questions, "embed", embed)
    monkeypatch.setattr(questions, "has_model", lambda: True)
    monkeypatch.setattr(passages, "BLOCK", 2)
    return given


def test_words_answer_at_once_and_meaning_when_the_vectors_are_made(read, embedded):
    summary, transcript = read
    answer, lacking = questions.ask_at_once(summary, "paying early", transcript, False, {})
    assert (answer.order.tolist(), len(lacking), embedded) == ([], 3, [])
    made = {block: questions.make_vectors(block, keep=False) for block in lacking}
    answer, lacking = questions.ask_at_once(summary, "paying early", transcript, False, made)
    assert (answer.order.tolist(), lacking) == ([2], [])


@pytest.mark.parametrize(("keep", "made_again"), [(True, 0), (False, 5)])
def test_vectors_are_made_once_unless_they_may_not_be_kept(read, embedded, home, keep, made_again):
    summary, transcript = read
    questions.ask(summary, "paying early", transcript, keep)
    embedded.clear()
    denied = questions.ask(summary, "Why do cats purr?", transcript, keep)
    assert len(embedded) == 1 + made_again
    assert denied.warnings[-1].endswith("in this document, by its words or by its meaning.")
    assert any(home.iterdir()) == keep


def test_a_folder_is_searched_by_meaning_as_its_vectors_come(read, embedded):
    summary, transcript = read
    questions.index_passages("one", summary.document, transcript)
    assert questions.ask_folder("paying early", ["one", "not indexed"]) == ([], 0)
    assert [questions.index_more_vectors("one") for _ in range(4)] == [True, True, True, False]
    [(name, sentence)], by_meaning = questions.ask_folder("paying early", ["one"])
    assert (name, sentence.text[:12], sentence.pages, by_meaning) == ("one", "The borrower", "p. 1", 1)


@pytest.mark.parametrize(
    ("typed", "sought"),
    [("paying off a loan", "paying loan"), ("last will", "last will"), ('the "will" of testators', "will testators")],
)
def test_the_stop_words_of_a_longer_search_are_no_hits(typed, sought):
    assert [word for (word,) in SearchQuery.parse(typed).phrases] == sought.split()


def test_a_download_with_the_wrong_hash_is_discarded(monkeypatch):
    def fetch(repository, name, local_dir, **_):
        (local_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (local_dir / name).write_text("The page of a hotel's network")
        return local_dir / name

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    with pytest.raises(DocsumError, match="wrong hash"):
        meaning.download()
    assert not list(meaning.model_folder().iterdir())


def test_a_named_folder_without_the_model_is_an_error_that_says_so(read, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCSUM_MEANING_MODEL", str(tmp_path))
    with pytest.raises(DocsumError, match=r"lacks tokenizer\.json"):
        questions.ask(read[0], "paying early", read[1], keep=False)


@pytest.mark.network
def test_the_real_model_finds_a_reworded_question_and_denies_an_unrelated_one(judgment):
    def docsum(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "docsum_gui", *arguments], stdout=subprocess.PIPE, check=True
        ).stdout

    def found(question):
        result = json.loads(docsum("analyze", judgment, "--about", question))
        return [sentence["rank"] for sentence in result["sentences"]].index(1) if result["on_topic"] else None

    assert found("paying off a loan early") is None
    docsum("download")
    assert (found("paying off a loan early"), found("Why do cats purr?")) == (2, None)
