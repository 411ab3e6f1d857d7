"""Each kind of document is recognized, and its summary has what that kind must have, on both routes."""

from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.genre import Genre
from docsum_gui.core.marking.anchors import anchor_of
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.summary.models import ROUTES, load_model
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.examples import hide_spellings

on_both_routes = pytest.mark.parametrize("seen", [lambda document: document, hide_spellings], ids=ROUTES)

HISTORY = [
    "The petitioner owns a mill on the lower river, and the respondent keeps the sluice above it.",
    "The trial court held that the sluice had been closed without cause.",
    "The court of appeals reversed, and the petitioner asked for a rehearing.",
    "The respondent argues that the court could not hear the appeal at all.",
]
CITATION = "See Miller v. Weir, 412 U. S. 94, 101 (1973)."
QUESTION = "The question is whether a keeper may close a sluice without notice to the mill below."
HOLDING = "We hold that the keeper must give notice before the water is stopped."
ORDER = "The judgment of the court of appeals is vacated, and the case is remanded for a new hearing."
PLEASANTRIES = [
    "I hope that you are keeping well.",
    "Thank you very much for your time.",
    "Please do not hesitate to call me if you have any questions.",
]


def argued(filler):
    return [f"{paragraph} {HISTORY[index % 4]} {HISTORY[index % 3]}" for index, paragraph in enumerate(filler)]


def told(summary, sentence):
    return [reason.text for reason in summary.explain(sentence)]


@pytest.fixture(scope="module")
def judgment(written, filler):
    return written(
        f"{HISTORY[0]} {QUESTION}", *argued(filler[:12]), f"{HOLDING} {CITATION}", ORDER, "It is so ordered."
    )


@on_both_routes
def test_a_judgment_opens_with_the_holding_the_order_and_the_question(judgment, find, seen):
    summary = summarize(seen(judgment))
    assert summary.genre is Genre.JUDGMENT
    assert summary.order[:3].tolist() == [find(judgment, text)[0] for text in (HOLDING, ORDER, QUESTION)]
    assert "It is taken to state the order" in told(summary, summary.order[1])
    assert set(summary.order[-2:]) == {*find(judgment, CITATION), *find(judgment, "It is so ordered")}


@on_both_routes
def test_where_several_judges_speak_the_order_is_that_of_the_majority(written, filler, find, seen):
    allows, dismisses = "For these reasons I would allow the appeal", "For my part I would dismiss the appeal."
    document = written(
        *("## Lord Ash", *argued(filler[:8]), f"{allows} and restore the order of the judge."),
        *("## Lady Birch", *argued(filler[8:10]), f"{allows} as well."),
        *("## Lord Cedar", *argued(filler[10:14]), dismisses),
    )
    summary = summarize(seen(document))
    assert summary.order[0] in find(document, allows)


@on_both_routes
@pytest.mark.parametrize(
    "plea",
    [
        "Wherefore the defendant respectfully requests that the court stay the sale until the spring.",
        "For the foregoing reasons, the motion should be granted and the sale stayed.",
    ],
    ids=["requests", "only says what should be done"],
)
def test_a_motion_is_no_judgment_and_opens_with_what_it_asks_for(written, filler, find, seen, plea):
    document = written(*argued(filler[:8]), plea)
    summary = summarize(seen(document))
    assert (summary.genre, summary.order[0]) == (Genre.REQUEST, *find(document, plea))


@on_both_routes
def test_a_letter_gives_its_request_and_never_a_pleasantry(written, filler, find, seen):
    request = "I am writing to ask for a copy of the survey of the salt marsh."
    document = written(f"{PLEASANTRIES[0]} {request}", filler[0], " ".join(PLEASANTRIES[1:]))
    summary = summarize(seen(document))
    assert (summary.genre, summary.order[0]) == (Genre.REQUEST, 1)
    assert summary.chosen == (1, 2, 3, 4, 5)
    assert summary.max_length == 5
    assert replace(summary, length=8).chosen == tuple(range(8))  # the whole text was asked for


@on_both_routes
def test_the_picks_from_bylaws_cover_their_subjects(written, seen):
    subjects = ["members", "meetings", "officers", "dues", "records", "amendments"]
    duties = ["be set down in writing", "be made known to the board", "be reviewed in each year", "be open to all"]
    blocks, bodies = [], ["harbour board", "river council", "town clerk", "annual assembly", "chief auditor", "county"]
    for subject, body in zip(subjects, bodies, strict=True):
        rules = [f"The {subject} shall {duty}, as the {body} directs." for duty in duties]
        blocks += [f"## {subject.title()}", *rules * (3 if subject == "meetings" else 1)]
    document = written(*blocks)
    summary = summarize(seen(document))
    assert summary.genre is Genre.RULES
    assert len({document.sentences[index].heading for index in summary.chosen}) >= 5


@on_both_routes
def test_a_dissent_that_orders_nothing_is_still_a_judgment(written, filler, seen):
    remarks = ["The Court forgets Miller v. Weir, a case that held otherwise.", "I doubt whether the statute applies."]
    document = written(*(f"{paragraph} {remarks[index % 2]}" for index, paragraph in enumerate(filler)))
    assert summarize(seen(document)).genre is Genre.JUDGMENT


def test_a_short_vote_in_mid_text_is_the_order_though_no_court_is_named(written, filler, find):
    vote = "For these reasons I would dismiss the appeal."
    remark = "It is argued that the case turns on whether the statute applies."
    document = written(*filler[:4], f"{remark} {remark} {vote}", "## Lord Ash", *filler[4:8])
    summary = summarize(document)
    assert (summary.genre, summary.order[0]) == (Genre.JUDGMENT, *find(document, vote))


def test_articles_chapters_and_short_items_are_told_apart(written, filler):
    article = written("## Introduction", *filler[:5], "## Methods", *filler[5:10])
    genres = [summarize(document).genre for document in (article, written(*filler), written(*filler[:2]))]
    assert genres == [Genre.ARTICLE, Genre.CHAPTER, Genre.SHORT]


def test_the_reader_overrules_the_genre(judgment):
    mark = Mark(MarkKind.PART_GENRE, anchor_of(judgment.layout, np.array([0])), Genre.CHAPTER.value)
    summary = summarize(judgment, frozenset({mark}))
    assert (summary.genre, summary.ranking.parts[0].detected) == (Genre.CHAPTER, Genre.JUDGMENT)
    assert not any("taken to state" in text for index in summary.chosen for text in told(summary, index))


def test_a_published_model_knows_no_genres_and_bars_nothing(judgment):
    summary = summarize(judgment, model=load_model("kupiec"))
    assert summary.genre is None
    assert not summary.ranking.barred.any()


@on_both_routes
@pytest.mark.parametrize("lead", ["In imposing sanctions, the district court stated: The suit is idle.", ""])
def test_what_the_court_below_said_is_not_the_holding(written, filler, find, seen, lead):
    below = "The Court concludes that the keeper may close the sluice whenever he likes."
    ours = ["We read the statute otherwise.", "We see no reason for it.", "We turn to the lease.", "We doubt that."]
    document = written(*argued(filler[:8]), f"{lead} {below}", *ours, ORDER)
    summary = summarize(seen(document), length=3)
    assert summary.order[0] in find(document, ORDER)
    assert summary.rank_of(*find(document, below)) > 20


def test_the_order_is_not_said_to_be_lowered_for_being_one(judgment, find):
    reasons = summarize(judgment).explain(*find(judgment, ORDER))
    assert reasons[0].text == "It is taken to state the order"
    assert not [reason for reason in reasons if reason.text.startswith("It disposes")]
