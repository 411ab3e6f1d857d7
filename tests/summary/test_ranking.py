import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsum_gui.core.document import Sentence
from docsum_gui.summary.coverage import HOLDING, ORDER, QUESTION, REQUEST
from docsum_gui.summary.features import recurrence
from docsum_gui.summary.models import KINDS, ROUTES, load_model
from docsum_gui.summary.ranking import KUPIEC_ON_PIXELS, rank
from docsum_gui.summary.reasons import FACTORS
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.examples import hide_spellings

ESSENTIALS = HOLDING, ORDER, QUESTION, REQUEST
AIM = "In this study we show that salt marshes shelter young herring from winter storms along the coast."
FINDING = "We conclude that young herring survive winter storms best where the salt marshes are widest."
LEANING = "They shelter young herring from the ice in most of the bays."


@pytest.fixture(scope="module")
def article(written, filler):
    return written(
        *("## Introduction", *filler[:3], f"{filler[3]} {AIM}"),
        *("## Methods", *filler[4:10]),
        *("## Results", *filler[10:18], f"Salt marshes are wide here, and young herring are many. {LEANING}"),
        *("## Conclusions", f"{FINDING} {filler[18]}"),
    )


def reasons(summary, sentence):
    return {reason.text: reason.weight for reason in summary.explain(sentence)}


@pytest.mark.parametrize("seen", [lambda document: document, hide_spellings], ids=ROUTES)
def test_the_aim_and_the_finding_are_among_the_best(article, find, seen):
    best = rank(seen(article), load_model()).order[:6]
    assert {*find(article, AIM), *find(article, FINDING)} <= set(best)


def test_a_repeat_is_kept_out_of_the_summary_and_says_why(written, filler, find):
    document = written("## Introduction", *filler[:3], AIM, "## Results", *filler[3:], "## Conclusions", AIM)
    summary = summarize(document)
    better, worse = sorted(find(document, AIM), key=summary.order.tolist().index)
    merit = sum(part for name, part in summary.ranking.parts[0].weights.items() if name not in ("repeats", "said"))
    assert merit[better] > merit[worse]
    assert better in summary.order[:3]
    assert worse not in summary.order[:20]
    assert reasons(summary, worse)["It repeats a better sentence"] < -1


def test_a_sentence_that_leans_on_the_one_before_is_lowered(article, find):
    summary = summarize(article)
    assert reasons(summary, *find(article, LEANING))["It leans on the sentence before, or on a figure"] < 0
    assert "It leans on the sentence before, or on a figure" not in reasons(summary, *find(article, AIM))


def test_a_sentence_that_only_points_to_a_table_is_lowered(written, filler):
    summary = summarize(written(filler[0], "Table 1 gives the width of each salt marsh."))
    assert reasons(summary, 4)["It leans on the sentence before, or on a figure"] < 0


def test_half_a_sentence_is_distrusted(article, find):
    [index] = find(article, AIM)
    whole = article.sentences[index]
    halves = replace(whole, words=whole.words[:6]), replace(whole, words=whole.words[6:])
    broken = replace(article, sentences=(*article.sentences[:index], *halves, *article.sentences[index + 1 :]))
    summary = summarize(hide_spellings(broken))
    assert not {index, index + 1} & set(summary.order[:6])
    assert reasons(summary, index + 1)["It may be cut short, run together or not part of the body"] < -0.5


def test_reasons_state_what_is_so(article, find):
    [finding] = find(article, FINDING)
    told = reasons(summarize(article), finding)
    assert {"It is in the conclusion", "It opens its section"} <= told.keys()
    assert told["Another section says something like it"] > 0
    assert reasons(summarize(article, model=load_model("kupiec")), finding)["It opens the last paragraph"] > 0
    assert reasons(summarize(article, model=load_model("chen-bloomberg")), 0)["It opens paragraph 1"] > 0


@pytest.mark.parametrize("kind", KINDS)
def test_every_part_of_a_score_has_one_reason(article, kind):
    scores = rank(article, load_model(kind)).parts[0]
    explained = [name for factor in FACTORS[kind] for name in factor.features]
    assert sorted(explained) == sorted({*scores.features, *scores.weights, *ESSENTIALS * (kind == "sections")})


@pytest.mark.parametrize("kind", KINDS)
def test_the_shipped_model_knows_every_feature(article, kind):
    model = load_model(kind)
    features = rank(article, model).parts[0].features.keys() - {"likely wording"}  # its weight is set
    assert features == model.routes["text"].sentences.curves.keys()


def test_kupiec_warns_only_on_pixels(article):
    assert rank(article, load_model("kupiec")).warnings == ()
    on_pixels = rank(hide_spellings(article), load_model("kupiec"))
    assert on_pixels.warnings == (KUPIEC_ON_PIXELS,)
    assert on_pixels.parts[0].weights.keys() == {"length", "location", "thematic"}


def test_ties_go_to_the_earlier_sentence(article):
    summary = summarize(article, model=load_model("chen-bloomberg"))
    totals = sum(summary.ranking.parts[0].weights.values())
    assert len(set(totals)) < len(totals) - 10
    assert summary.order.tolist() == sorted(range(len(totals)), key=lambda index: (-totals[index], index))


def test_a_long_document_is_compared_in_stretches_but_still_with_its_ending(article, find, monkeypatch):
    whole = rank(article, load_model()).parts[0].features
    monkeypatch.setattr(recurrence, "STRETCH", 7)
    pieced = rank(article, load_model()).parts[0].features
    assert whole["echo of conclusion"][find(article, AIM)] > 0.4
    assert np.array_equal(pieced["echo of conclusion"], whole["echo of conclusion"])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(data=st.data(), kind=st.sampled_from(KINDS), hidden=st.booleans())
def test_however_the_words_are_cut_a_longer_summary_contains_the_shorter(article, data, kind, hidden):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(article.words)), max_size=12)))
    paragraphs = np.cumsum(data.draw(st.lists(st.integers(0, 2), min_size=len(cuts), max_size=len(cuts))))
    starts = [heading.words[0] for heading in article.headings]
    sentences = tuple(
        Sentence(np.arange(start, stop), int(paragraph), int(np.searchsorted(starts, start)) - 1)
        for start, stop, paragraph in zip(cuts, cuts[1:], paragraphs, strict=False)
    )
    document = replace(hide_spellings(article) if hidden else article, sentences=sentences)
    short, long = (summarize(document, model=load_model(kind)) for _ in range(2))
    size = data.draw(st.integers(0, len(sentences)))
    assert sorted(long.order) == list(range(len(sentences)))
    assert set(short.order[:size]) <= set(long.order[: size + 1])
    restored = pickle.loads(pickle.dumps(long))
    assert all(np.isfinite(reason.weight) for index in long.order for reason in restored.explain(index))


def test_ranking_pixels_loads_no_language_tools():
    code = "import sys, docsum_gui.summary.ranking; sys.exit(bool({'nltk', 'Stemmer'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_having_few_key_terms_is_never_said_to_raise_a_sentence(article):
    summary = summarize(hide_spellings(article))
    told = [reasons(summary, index) for index in range(len(article.sentences))]
    assert max(own.get("It has few of the document's key terms", -1) for own in told) < 0
    assert min(own.get("It is rich in the document's key terms", 1) for own in told) > 0
