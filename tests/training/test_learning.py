import json
from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.errors import TrainingError
from docsum_gui.core.genre import Genre
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.structure.build import build_document
from docsum_gui.summary.models import KINDS, load_model, parse_model
from docsum_gui.summary.ranking import rank
from docsum_gui.training import evaluation
from docsum_gui.training.alignment import Match, MatchKind
from docsum_gui.training.evaluation import compare, evaluate, folds_of, tables
from docsum_gui.training.examples import hide_spellings, marked_example
from docsum_gui.training.fit import train, train_from
from docsum_gui.training.measures import measure
from docsum_gui.training.regression import count_curves, fit_curves
from docsum_gui.training.rouge import Tokens


@pytest.fixture
def unseen(tmp_path, write_pair):
    write_pair(tmp_path, 99)
    return build_document(read_layout(tmp_path / "paper99.md"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_learns_what_its_teacher_picks_for_both_routes(dataset, unseen, kind):
    model = parse_model(train(dataset.examples, kind).to_json().encode(), "mine.json")
    assert (model.kind, model.documents) == (kind, 12)
    for document in unseen, hide_spellings(unseen):
        assert len({7, 11, 15} & set(rank(document, model).order[:3])) >= (2 if kind == "sections" else 3)


def test_starting_from_a_model_moves_it_as_far_as_the_evidence_allows(dataset, unseen):
    def rank_of_taught(count):
        model = train_from(dataset.examples[:count], load_model()) if count else load_model()
        return rank(unseen, model).ranks[[7, 11, 15]].mean()

    assert rank_of_taught(0) > rank_of_taught(1) > rank_of_taught(12)
    assert rank_of_taught(12) < 4


def test_teaching_one_genre_leaves_the_others_as_they_were(dataset):
    before, after = load_model().routes["image"], train_from(dataset.examples, load_model()).routes["image"]
    assert after.of_genre(Genre.CHAPTER) != before.of_genre(Genre.CHAPTER)
    assert after.of_genre(Genre.JUDGMENT) == before.of_genre(Genre.JUDGMENT)


def test_a_pin_teaches_more_than_a_pick_that_was_left_and_a_rejection_teaches_too(unseen):
    def score_of_last(**marks):
        """By the curves that teaching moves. The final score also hangs on which sentences were picked before."""
        example = marked_example(unseen, **marks)
        evidence = example.views["text"].sections
        taught = train_from((example,), load_model()).routes["text"].of_genre(evidence.genre)
        total = taught.sentences(evidence.features(taught))
        return total[31] - np.median(total)

    pinned, left = score_of_last(pinned=[(3,), (31,)]), score_of_last(pinned=[(3,)], left=[(31,)])
    assert pinned > left > score_of_last(pinned=[(3,)]) > score_of_last(pinned=[(3,)], rejected=[31])


def test_rouge_2_cuts_the_extract_at_the_length_of_the_summary():
    tokens = Tokens.of("abcxyzbcd", np.array([3, 3, 3]), "abcd")
    assert [tokens.rouge_2(np.array(order)) for order in ([0, 1, 2], [1, 2, 0])] == pytest.approx([2 / 3, 0])


def test_lexrank_prefers_the_sentence_that_is_like_the_most_others():
    assert Tokens.of("axy" + "abc" + "buv" + "cst", np.full(4, 3), "").lexrank()[0] == 1


def test_too_few_matches_are_refused(dataset):
    with pytest.raises(TrainingError, match=r"Too few matches.* number 9, and at least 12"):
        train(dataset.examples[:3], "kupiec")
    with pytest.raises(TrainingError, match="no usable pairs"):
        evaluate((), "text")


def test_counting_gives_the_chance_of_a_pick_against_the_average():
    values, picked = np.repeat([0, 1], 10_000), np.repeat([True, False, True, False], [1000, 9000, 3000, 7000])
    assert np.exp(count_curves([{"long": values}], [picked])({"long": np.arange(2)})) == pytest.approx([0.5, 1.5], 0.01)


def test_regression_finds_a_bent_curve():
    values = np.linspace(-2, 2, 4000)
    curves = fit_curves({"x": values, "constant": np.ones(4000)}, sigmoid(1 - 2 * np.abs(values)), stiffness=0.1)
    assert curves({"x": np.array([-1, 0, 1.5])}) == pytest.approx([-1, 1, -2], abs=0.05)


def test_measures_count_as_the_papers_do(dataset):
    matches = (
        Match(MatchKind.DIRECT, (0,)),
        Match(MatchKind.DIRECT, (7,)),
        Match(MatchKind.JOIN, (3, 4)),
        Match(MatchKind.UNMATCHABLE),
    )
    example = replace(dataset.examples[0], matches=matches)
    found = measure("lead", [example], [np.arange(32)])
    assert (found.summary, found.summary_at_quarter, found.strict) == (0.5, 1.0, 0.25)
    assert dict(found.curve)[0.2] == 0.5


def test_evaluation_gives_every_model_and_table(dataset):
    found = evaluate(dataset.examples, "text")
    report = json.loads(found.to_json())
    assert (report["format"], report["documents"], report["matchable"]) == (1, 12, 36)
    assert report["models"]["lead"]["summary"] == 0
    assert report["models"]["sections"]["rouge_2"] > max(report["models"][n]["rouge_2"] for n in ("lead", "lexrank"))
    assert all(report["models"][kind]["summary"] > 0.6 for kind in KINDS)
    assert found.contributions["kupiec"][0].feature == "location"
    assert found.contributions["kupiec"][-1].added == pytest.approx(report["models"]["kupiec"]["summary"], abs=1e-4)
    assert all(title in tables(found) for title in ("3 folds by 3 groups", "Kinds of match", "ROUGE-2", "uppercase"))
    assert "uppercase" not in {row.feature for row in evaluate(dataset.examples, "image").contributions["kupiec"]}


def test_no_group_is_ranked_by_a_model_that_saw_it(tmp_path, write_pair, read):
    """Each group has a habit of its own, which the other cannot teach."""
    for seed in range(8):
        write_pair(tmp_path / str(seed % 2), seed, [(row + 4 * (seed % 2), 3 * (seed % 2)) for row in range(3)])
    assert all(score.summary < 0.1 for score in evaluate(read(tmp_path).examples, "text").scores[2:])


def test_folds_keep_groups_whole_and_split_a_flat_folder_by_document(dataset):
    examples = [replace(dataset.examples[0], group=str(index % 25)) for index in range(50)]
    folds = folds_of(examples)
    assert folds[:25] == folds[25:]
    assert len(set(folds)) == 10
    assert folds_of([replace(example, group="") for example in examples[:3]]) == [0, 1, 2]


def test_hiding_leaves_nothing_that_pixels_could_not_give(unseen):
    words, hidden = unseen.words, hide_spellings(unseen).words
    texts = np.array(words.text)
    assert hidden.text is None
    assert not set(hidden.term[texts == "The"]) & set(hidden.term[texts == "the"])
    assert 0.75 < np.bincount(hidden.term[texts == "the"]).max() / np.sum(texts == "the") < 1
    assert 0.75 < np.mean((hidden.cue == words.cue)[words.cue > 0]) < 1


def test_a_comparison_warns_only_when_the_data_cannot_tell(dataset):
    clear = compare(dataset.examples, "kupiec", load_model())
    assert [row.name for row in clear.rows] == ["New model", "Current model", "First sentences"]
    assert clear.rows[0].summary > clear.rows[1].summary + 0.5
    assert clear.warning is None
    twin = replace(clear.model, seen=frozenset())
    assert "too few to tell the new model from the current one:" in compare(dataset.examples, "kupiec", twin).warning
    assert clear.is_better


def test_a_new_model_is_compared_on_scans_as_it_would_rank_them(dataset, monkeypatch):
    scans = [replace(one, views=dict.fromkeys(one.views, one.views["image"])) for one in dataset.examples[:4]]
    routes, fit = set(), evaluation.fit
    monkeypatch.setattr(evaluation, "fit", lambda *given, **named: routes.add(named["route"]) or fit(*given, **named))
    compare(scans, "kupiec", load_model())
    assert routes == {"image"}


def test_a_second_comparison_scores_only_what_the_starting_model_has_not_learned_from(dataset):
    first = compare(dataset.examples[:4], None, load_model())
    second = compare(dataset.examples[:6], None, first.model)
    assert (first.scored, second.documents, second.scored, len(second.rows[1].right)) == (4, 6, 2, 2)
    third = compare(dataset.examples[:6], None, second.model)
    assert (third.scored, third.rows, third.is_better) == (0, (), False)


def test_the_comparison_of_an_adapted_model_holds_each_document_out(dataset):
    new, current, _ = compare(dataset.examples[:6], None, load_model()).rows
    assert new.summary > current.summary + 0.2
    alone = compare(dataset.examples[:1], None, load_model())
    assert alone.rows[0].right == alone.rows[1].right
    assert "One document cannot both teach and test" in alone.warning
