from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.words import NO_TERM, Opening
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.examples import hide_spellings

GAPS = "Part of it is covered or left out, or it has lost its start or its end"
AIM = "In this study we show that salt marshes shelter young herring from winter storms along the coast."
FINDING = "We conclude that young herring survive winter storms best where the salt marshes are widest."


@pytest.fixture(scope="module")
def article(written, filler):
    return hide_spellings(written("## Introduction", filler[0], AIM, "## Results", *filler[1:12], FINDING))


def weight(summary, sentence, text):
    return {reason.text: reason.weight for reason in summary.explain(sentence)}.get(text, 0)


def covered(document, rows):
    hidden = np.isin(np.arange(len(document.words)), rows)
    words = replace(document.words, covered=hidden, term=np.where(hidden, NO_TERM, document.words.term))
    return replace(document, layout=replace(document.layout, words=words))


@pytest.mark.parametrize("words", [slice(6, -1), slice(0, 1)], ids=["mostly", "its start"])
def test_a_covered_sentence_ranks_low(article, words):
    assert 4 in summarize(article).chosen
    summary = summarize(covered(article, article.sentences[4].words[words]))
    assert summary.rank_of(4) > 0.75 * len(article.sentences)
    assert weight(summary, 4, GAPS) < -5


def test_one_covered_word_costs_little(article):
    assert 4 in summarize(covered(article, article.sentences[4].words[10:11])).chosen


def test_a_sentence_that_is_mostly_formulas_ranks_low(article):
    rows = article.sentences[4].words
    sentences = list(article.sentences)
    sentences[4] = replace(sentences[4], words=np.delete(rows, [5, 9]))
    summary = summarize(replace(article, sentences=tuple(sentences)))
    assert summary.rank_of(4) > 0.75 * len(article.sentences)


def test_a_sentence_is_picked_though_the_abstract_says_the_same(article):
    assert 4 in summarize(replace(article, abstract=article.sentences[4:5])).chosen


@pytest.mark.parametrize(
    "text", ["Then x = a + b / 2, y = 3 x + c, z < 0.5 and k = 1.", "Id., at 9 (slip op., at 17)."]
)
def test_a_string_of_notation_or_a_bare_citation_is_never_a_pick(written, filler, text):
    summary = summarize(written(filler[0], text))
    assert summary.chosen == (0, 1, 2, 3)


def test_a_text_in_capitals_is_still_summarized(written, filler):
    document = hide_spellings(written(*filler[:3]))
    opening = np.eye(len(Opening), dtype=np.float32)[np.full(len(document.words), Opening.CAPITALS)]
    layout = replace(document.layout, words=replace(document.words, opening=opening))
    assert not summarize(replace(document, layout=layout)).ranking.barred.any()


def test_a_sentence_that_only_leads_up_to_a_quotation_is_lowered(written, filler):
    summary = summarize(written(filler[0], "The keeper of the salt marsh then wrote the following letter:", filler[1]))
    assert weight(summary, 4, "It ends in a colon, a question mark or the like, and leaves its point open") < -1.5


def test_the_end_of_a_sentence_from_a_page_before_the_first_is_a_fragment(written, filler):
    summary = summarize(written("sheltered the young herring from the storms of the salt marsh.", *filler[:3]))
    assert weight(summary, 0, GAPS) < -5
