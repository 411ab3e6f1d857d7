"""A folder's search, its order of relevance, duplicates and arriving files."""

import random

import pymupdf
import pytest

from docsum_gui.app.background import State
from docsum_gui.app.folder import listing
from docsum_gui.app.folder.fingerprint import DuplicateFinder, Fingerprint
from docsum_gui.app.folder.indexer import Coverage
from docsum_gui.app.folder.relevance import Rocchio
from docsum_gui.app.folder.search import SearchResult
from docsum_gui.core.marking.marks import MarkKind, Verdict
from docsum_gui.export.kinds import MARKDOWN
from docsum_gui.store.index import SearchIndex

TEXTS = {
    "a.md": "The heron stood in the marsh. Nothing else moved on that grey morning.",
    "b.md": "A heron nests in tall trees. Each heron feeds alone. The young heron leaves in June.",
    "c.md": "The tenant shall pay the rent. The landlord shall mend the roof.",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pile").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "pile" / name).write_text(f"# Notes\n\n{text}\n")
    return tmp_path / "pile"


def opened(harness, folder):
    queue = harness.application.open_folder([folder])
    harness.until(lambda: queue.entries)
    return queue


def search(harness, queue, text):
    def is_answered():
        queue.search.update(queue.entries)
        return queue.search.results is not None and not queue.search.coverage.waiting

    queue.search.set_query("")
    queue.search.set_query(text)
    queue.indexer.hurry(True)
    harness.until(is_answered)
    return {entry.name: result for entry, result in queue.search.results.items()}


def test_a_search_counts_and_sorts_and_shows_hits_in_context(harness, folder):
    queue = opened(harness, folder)
    assert list(search(harness, queue, "HERON").items()) == [("b.md", SearchResult(3)), ("a.md", SearchResult(1))]
    queue.search.want_contexts(queue.entries)
    harness.until(lambda: len(queue.search.contexts) == 2)
    [context] = queue.search.contexts[queue.entries[0]]
    assert (context.text, context.label) == ("The heron stood in the marsh.", "p. 1")
    assert 0.05 < context.hit[0] < context.hit[1] < 0.4 and context.picture.unpack().min() < 60
    assert search(harness, queue, 'heron OR "rent" NEAR(*') == {}


def test_a_search_finds_the_readers_notes_and_tags(harness, folder):
    queue, session = opened(harness, folder), harness.open(folder / "c.md")
    session.edit.write_note(session.edit.new_note(), "Ask about the Héron estate")
    session.edit.set_details(session.reference().details, ["lease"], session.reference().details)
    assert search(harness, queue, "heron lease") == {
        "c.md": SearchResult(notes=("Ask about the Héron estate", "lease"))
    }


def test_a_locked_file_stays_out_of_the_index_and_clearing_the_cache_clears_it(harness, folder, printed):
    pymupdf.open("pdf", printed.pdf).save(folder / "d.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="s3same")
    queue, session = opened(harness, folder), harness.open(folder / "d.pdf")
    harness.until(lambda: queue.entries[3].state is State.FAILED)
    session.unlock("s3same")
    harness.until(lambda: queue.entries[3].state is State.READY)
    assert len(search(harness, queue, "the")) == len(SearchIndex().hashes()) == 3
    assert queue.search.coverage == Coverage(searched=3, left_out=1)
    harness.outcome(lambda done, failed: harness.application.clear_cache(done))
    assert not SearchIndex().hashes()
    assert len(search(harness, queue, "heron")) == 2


def test_a_file_appears_once_it_is_whole_and_goes_when_it_is_deleted(harness, folder, printed, monkeypatch):
    monkeypatch.setattr(listing, "POLL_SECONDS", 0.02)
    queue = opened(harness, folder)
    first = queue.entries[0]
    (folder / "d.pdf").write_bytes(printed.pdf[:2000])
    (folder / "e.md").write_text("# Later\n\nThis came after it.\n")
    harness.until(lambda: len(queue.entries) > 3)
    assert [entry.name for entry in queue.entries[3:]] == ["e.md"]
    (folder / "d.pdf").write_bytes(printed.pdf)
    (folder / "b.md").unlink()
    harness.until(lambda: [entry.name for entry in queue.entries] == ["a.md", "c.md", "d.pdf", "e.md"])
    harness.until(lambda: queue.entries[2].preview)
    assert (queue.entries[0], queue.entries[2].pages) == (first, 2)


def test_a_row_follows_the_readers_bounds_and_a_copy_is_pointed_out(harness, folder):
    (folder / "d.md").write_bytes((folder / "a.md").read_bytes())
    queue, session = opened(harness, folder), harness.open(folder / "b.md")
    session.edit.set_bound(session.document.sentences[1].words[0], MarkKind.START)
    harness.until(lambda: queue.entries[1].preview and queue.entries[1].preview.edits and queue.entries[3].duplicate)
    assert [entry.duplicate and entry.duplicate.name for entry in queue.entries] == ["d.md", None, None, "a.md"]


def invented(seed, length=400):
    rng = random.Random(seed)
    return ["".join(rng.choices("abcdefghij", k=3)) for _ in range(length)]


def misread(words, seed):
    rng = random.Random(seed)
    return Fingerprint.of(" ".join(word + "x" * (rng.random() < 0.07) for word in words))


def test_a_second_scan_is_told_from_another_document_a_longer_one_and_a_form_letter():
    finder, letter = DuplicateFinder(), [*invented(1), "12", "1931", "450"]
    assert not list(finder.add("letter", misread(letter, 1)))
    assert not list(finder.add("other", misread(invented(2), 2)))
    assert not list(finder.add("bundle", misread(letter + invented(3, 250), 3)))
    assert not list(finder.add("form", Fingerprint.of(" ".join([*invented(1), "3", "1932", "75"]))))
    assert list(finder.add("again", misread(letter, 4))) == ["letter"]


def test_keeps_raise_and_skips_lower_documents_that_share_their_words():
    rocchio = Rocchio()
    texts = ("heron heron marsh report", "lease rent report", "rent tenant report", "tide moon", "heron nest report")
    for key, text in enumerate(texts):
        rocchio.add(key, Fingerprint.of(text))
    assert rocchio.learn({1: Verdict.SKIP}) is None
    relevance = rocchio.learn({0: Verdict.KEEP, 1: Verdict.SKIP})
    assert sorted((2, 3, 4), key=relevance.scores.get, reverse=True) == [4, 3, 2]
    assert (relevance.reasons(4), relevance.reasons(2)) == (["heron"], [])


def test_a_digest_on_a_topic_has_the_most_relevant_document_first(harness, folder, tmp_path):
    entries = opened(harness, folder).entries
    report = harness.export(MARKDOWN, entries, tmp_path / "all.md", "rent")
    text = report.written[0].read_text("utf-8")
    assert "pay the rent" in text.split("\n---\n")[0] and "Each heron feeds alone" not in text


def test_documents_of_one_name_get_a_file_each(harness, folder, tmp_path):
    (folder / "a.txt").write_text("Title\n\nThis is another document with the same name.")
    (tmp_path / "out").mkdir()
    entries = opened(harness, folder).entries[:2]
    report = harness.export(MARKDOWN, entries, tmp_path / "out")
    assert {path.name for path in report.written} == {"a.summary.md", "a (2).summary.md"}
