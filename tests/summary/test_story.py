"""An article's picks tell its story: they follow the abstract, cover its roles and spread out."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from docsum_gui.core.genre import Genre
from docsum_gui.core.words import NO_TERM
from docsum_gui.summary.features.abstract import body_terms
from docsum_gui.summary.models import load_model
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.alignment import roles_in_abstract
from docsum_gui.training.examples import hide_spellings

METHOD = "Each fish was tagged with a dye under the gill and counted again by divers after twelve weeks."
POINT = "Each fish was tagged with a dye and counted again by divers."
CLAIMS = [
    "In this study we show that salt marshes shelter young herring from winter storms.",
    "We found that salt marshes feed the young herring of the northern coast.",
    "Our results suggest that wide salt marshes keep more of the spawning stock.",
    "We conclude that the loss of salt marshes has emptied the herring fishery.",
]


@pytest.fixture(scope="module")
def article(written, filler):
    return written(
        *("## Introduction", *filler[:4], "## Methods", *filler[4:6], f"{filler[6]} {METHOD}", *filler[7:10]),
        *("## Results", *filler[10:16], f"{filler[16]} {METHOD}", "## Conclusions", " ".join(CLAIMS), POINT),
    )


def with_abstract(document):
    """Its last sentence becomes its abstract."""
    return replace(document, sentences=document.sentences[:-1], abstract=document.sentences[-1:])


def weights(summary, sentence):
    return {reason.text: reason.weight for reason in summary.explain(sentence)}


def test_a_point_of_the_abstract_is_picked_once(article, find):
    methods = set(find(article, METHOD))
    assert not methods & set(summarize(replace(article, sentences=article.sentences[:-1]), length=3).chosen)
    summary = summarize(with_abstract(hide_spellings(article)))
    [picked] = methods & set(summary.chosen)
    assert weights(summary, picked)["It makes a point of the abstract"] > 2


def test_the_words_of_an_abstract_in_another_typeface_fall_into_the_bodys_classes(article):
    document = with_abstract(hide_spellings(article))
    words, rows = document.words, document.abstract[0].words
    term, core = words.term.copy(), words.core.copy()
    term[rows] += np.where(term[rows] == NO_TERM, 0, term.max() + 1)
    core[rows, 1] += (core[rows, 1] - core[rows, 0]) * np.random.default_rng(0).uniform(0.06, 0.14, len(rows))
    document = replace(document, layout=replace(document.layout, words=replace(words, term=term, core=core)))
    abstract, body = Prose.of(replace(document, sentences=document.abstract)), Prose.of(document)
    assert not np.isin(abstract.terms, body.terms).any()
    spelling = {term: article.words.text[row] for term, row in zip(body.term, body.rows, strict=True)}
    found = {spelling.get(term) for term in body_terms(abstract, body)}
    assert found >= {"fish", "tagged", "dye", "counted", "again", "divers"}


def test_at_most_two_of_six_picks_come_from_one_paragraph(article):
    summary = summarize(replace(article, sentences=article.sentences[:-1]))
    assert np.bincount([article.sentences[index].paragraph for index in summary.chosen]).max() == 2
    assert len({article.sentences[index].heading for index in summary.chosen}) >= 3
    passed = range(len(article.sentences) - 5, len(article.sentences) - 1)
    assert any("Two better sentences come from its paragraph" in weights(summary, index) for index in passed)


def test_a_model_of_format_3_gives_each_role_a_pick(article):
    """It favours the conclusions and the results alone, but knows that methods tell what was done."""
    model = load_model(Path(__file__).parent / "fixtures" / "model-format-3.json")
    assert model.seen == {"0badf00d", "12345678"}
    no_roles = replace(model, routes={route: replace(own, roles=()) for route, own in model.routes.items()})
    sections = [{article.sentences[i].heading for i in summarize(article, model=m).chosen} for m in (model, no_roles)]
    assert sections == [{0, 1, 2, 3}, {2, 3}]


def test_an_abstract_tells_its_roles_in_order():
    told = ["Marshes shrink.", "We counted herring.", "Nets were set.", "Counts fell by 40%.", "Marshes matter."]
    assert roles_in_abstract(told).tolist() == [0, 1, 1, 2, 2]
    assert roles_in_abstract(["We present a parser.", "It is fast."]).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Let s = u + v be the sequence of marshes, where u and v are its salt parts.", "It is full of notation"),
        ("The salt marshes of the coast are mapped in Figure 2.", "It points to a figure, a table or a section"),
        ("The salt marshes are the subject of Section 3.", "It points to a figure, a table or a section"),
        ("Suppose that a salt marsh has lost half of its herring.", "It belongs to an example or a calculation"),
        ("Herring lived longer in salt marshes (Figure 2), at p < 0.01 with n = 30 in the northern bays.", None),
    ],
)
def test_what_only_serves_the_exposition_ranks_low(written, filler, text, reason):
    summary = summarize(written("## Introduction", filler[0], text, "## Methods", *filler[1:8]))
    assert summary.genre is Genre.ARTICLE
    digressions = ("It is full of notation", "It points to a figure, a table or", "It belongs to an example")
    lowered = [told for told, weight in weights(summary, 4).items() if told.startswith(digressions) and weight < -0.8]
    assert lowered == ([reason] if reason else [])
