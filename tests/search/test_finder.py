"""Typed queries against a transcript, in one document and through the index."""

import dataclasses
import pickle
from itertools import pairwise

import numpy as np
import pytest

import docsum_gui
from docsum_gui.core.errors import StoreError
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.search.finder import Finder
from docsum_gui.search.query import SearchQuery
from docsum_gui.store.index import SearchIndex
from tests.spelled import spelled

TEXT = """The Schottky barrier was measured twice, in 1886 and ?1836.
Gödel’s ﬁrst knowledge-
based sum-
mary cost 1,000 or 3.14 in 1887.\fA ?Schottkv diode, a modem and Fergu son
paid #Varnaby in March. Very very good. NEAR or AND 1902⁴ H₂O"""


def found(text, query, kind=SearchQuery.parse):
    document, transcript = spelled(text)
    hits = pickle.loads(pickle.dumps(Finder(document, transcript))).find(kind(query))
    return [quote(document, hit.rows, transcript) + "~" * (not hit.exact) for hit in hits]


CASES = [
    ("SCHOTTKY", ["Schottky", "Schottkv~"]),
    ("godel first", ["Gödel’s", "ﬁrst"]),
    ("summary", ["summary"]),
    ("mary", []),
    ("knowledge", ["knowledge-based"]),
    ('"knowledge based summary"', ["knowledge-based summary"]),
    ('"barrier Schottky"', []),
    ("barrier absent", []),
    ("1000", ["1,000"]),
    ("14", []),
    ("1886", ["1886", "1836.~"]),
    ("modern", ["modem~"]),
    ("ferguson", ["Fergu son~"]),
    ("very", ["Very", "very"]),
    ("varnaby", []),
    ('"paid in"', []),
    ('near* (or) AND "', ["and", "or", "and", "NEAR", "or", "AND"]),
    ("*", []),
    ("1902", ["1902⁴"]),
    ("h2o", ["H₂O"]),
]


@pytest.mark.parametrize(("query", "hits"), CASES)
def test_a_query_finds_its_words_and_offers_misreadings_apart(query, hits):
    assert found(TEXT, query) == hits


@pytest.mark.parametrize(("query", "hits"), CASES)
def test_the_index_counts_what_the_document_shows(query, hits):
    index = SearchIndex()
    index.add("a", Finder(*spelled(TEXT)))
    near = sum(hit.endswith("~") for hit in hits)
    counts = [matches[:3] for matches in index.search(SearchQuery.parse(query), ["a"])]
    assert counts == ([("a", len(hits) - near, near)] if hits else [])


def test_a_concordance_quotes_every_sentence_as_the_document_does_and_shows_what_lies_between_two(printed_pdf):
    summary = docsum_gui.analyze(printed_pdf, jobs=1)
    document, transcript = summary._document, summary._spelled()
    finder, sentences = Finder(document, transcript), document.sentences
    assert [finder.quote(one.words) for one in sentences] == [
        quote(document, one.words, transcript) for one in sentences
    ]
    before, after = next(pair for pair in pairwise(sentences) if pair[0].heading != pair[1].heading)
    assert " […] " in finder.quote(np.array([before.words[-1], after.words[0]]))


def test_a_phrase_is_found_while_it_is_being_typed():
    assert found(TEXT, "ottky barr", SearchQuery.as_typed) == ["Schottky barrier"]
    assert found(TEXT, '"ottky barr"', SearchQuery.as_typed) == []


def test_a_word_is_found_by_the_text_layers_reading_too():
    document, transcript = spelled("the Quillon papers")
    finder = Finder(document, dataclasses.replace(transcript, other_readings={1: "Guillou"}))
    for query in ("quillon", "guillou"):
        assert [(hit.rows.tolist(), hit.exact) for hit in finder.find(SearchQuery.parse(query))] == [([1], True)]


def test_the_index_ranks_only_the_documents_asked_for_and_forgets_an_earlier_reading():
    index, query = SearchIndex(), SearchQuery.parse("harbour")
    texts = {"once": "the harbour and the river", "often": "harbour by harbour", "near": "harbonr", "other": "harbour"}
    for name, text in texts.items():
        index.add(name, Finder(*spelled(text)))
    assert [one.content_hash for one in index.search(query, ["once", "often", "near"])] == ["often", "once", "near"]
    index.add("often", Finder(*spelled("canal")))
    assert index.search(query, ["often"]) == []


def test_a_cleared_or_damaged_index_starts_afresh():
    index = SearchIndex()
    index.add("a", Finder(*spelled("harbour")))
    index.search(SearchQuery.parse("harbour"), ["a"])
    index.clear()
    assert not list(index.folder.iterdir())
    index.add("b", Finder(*spelled("dredgirg")))
    assert index.search(SearchQuery.parse("dredging"), ["b"])[0].near == 1
    next(index.folder.glob("*.sqlite3")).write_bytes(b"damaged" * 999)
    with pytest.raises(StoreError, match="damaged"):
        index.hashes()
    assert not index.hashes()
