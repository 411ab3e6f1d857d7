import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsum_gui.core.errors import ExportError, InvalidModel
from docsum_gui.core.genre import Genre
from docsum_gui.summary.models import KINDS, load_model, parse_model, save_model
from docsum_gui.summary.ranking import rank
from docsum_gui.summary.summarize import summarize

FIXTURES = Path(__file__).parent / "fixtures"
SMALL = (FIXTURES / "model-format-1.json").read_text("utf-8")
BY_GENRE = (FIXTURES / "model-format-2.json").read_text("utf-8")
WITH_ROLES = (FIXTURES / "model-format-3.json").read_text("utf-8")
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.sampled_from(KINDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def document(written, filler):
    return written(*filler[:3], "## Conclusions", filler[3])


def test_a_model_of_format_1_keeps_its_taste_and_is_saved_in_the_newest_format(document, tmp_path):
    """It favours the conclusions, and then the first sentence of a paragraph."""
    model = load_model(FIXTURES / "model-format-1.json")
    order = rank(document, model).order.tolist()
    assert order[0] == 12
    assert set(order[:4]) == {12, 13, 14, 15}
    assert order[4] in (0, 4, 8)
    save_model(model, tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text())["format"] == 3
    assert load_model(tmp_path / "again.json") == model


def test_a_model_of_format_2_ranks_each_genre_by_its_own_curves(document):
    """It favours the conclusions, but in a judgment the last sentence."""
    model = load_model(FIXTURES / "model-format-2.json")
    assert [rank(document, model, {0: genre}).order[0] for genre in (Genre.ARTICLE, Genre.JUDGMENT)] == [12, 15]


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_loads_the_same(kind, tmp_path):
    save_model(load_model(kind), tmp_path / "mine.json")
    assert load_model(tmp_path / "mine.json") == load_model(kind)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps({"format": 1}), "not JSON"),
        (SMALL[:200].encode(), "cut short"),
        (b"[" * 100_000, "not JSON"),
        (b" " * (5 << 20), "larger than"),
        (b"[]", "lacks the format"),
        (SMALL.replace('"format": 1', '"format": 4').encode(), "newer docsum"),
        (SMALL.replace('"format": 1', '"format": 2').encode(), "lacks its bias"),
        (BY_GENRE.replace('"judgment"', '"sonnet"').encode(), "genres must be among"),
        (SMALL.replace('"sections"', '"lexrank"').encode(), "kind is none of"),
        (SMALL.replace('"image"', '"pixels"').encode(), "image route"),
        (SMALL.replace("6.0", "NaN").encode(), "'conclusion' needs"),
        (SMALL.replace("[0, 1]", "[1, 0]").encode(), "ascending"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_model_is_refused_with_its_name_and_the_cause(content, cause):
    with pytest.raises(InvalidModel, match=f"^mine.json .*{cause}"):
        parse_model(content, "mine.json")


def test_a_missing_model_names_the_shipped_ones(tmp_path):
    with pytest.raises(InvalidModel, match="sections, chen-bloomberg, kupiec"):
        load_model("kupeic")
    with pytest.raises(ExportError, match="cannot be written"):
        save_model(load_model(), tmp_path / "absent" / "mine.json")


@settings(max_examples=150, deadline=None, derandomize=True)
@given(data=st.data(), junk=JSON)
def test_a_model_changed_anywhere_is_refused_or_ranks(document, data, junk):
    stored = node = json.loads(data.draw(st.sampled_from([SMALL, BY_GENRE, WITH_ROLES])))
    for depth in reversed(range(data.draw(st.integers(1, 9)))):
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not depth or not node[key] or not isinstance(node[key], dict | list):
            node[key] = junk
            break
        node = node[key]
    try:
        summary = summarize(document, model=parse_model(json.dumps(stored).encode(), "mine.json"))
    except InvalidModel as error:
        assert str(error).startswith("mine.json")
    else:
        assert sorted(summary.order) == list(range(16))
        assert all(np.isfinite(reason.weight) for reason in summary.explain(0))
