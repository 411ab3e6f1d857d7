import pytest

from docsum_gui.core.errors import InvalidModel, StoreError
from docsum_gui.store.trained import delete_model, import_model, keep_model, model_location, model_names
from docsum_gui.summary.models import KINDS, load_model, save_model


def test_no_name_replaces_a_model_or_leaves_the_folder(home):
    names = [keep_model(load_model("kupiec"), name) for name in ("Law", "law", "sections", "../a/b", " ", "Aux")]
    assert names == ["Law", "law 2", "sections 2", "-a-b", "model", "Aux 2"]  # AUX is a device on Windows
    assert model_names() == [*KINDS, "-a-b", "Aux 2", "Law", "law 2", "model", "sections 2"]
    assert {path.parent for path in home.rglob("*.json")} == {home / "data" / "models"}


def test_a_model_survives_export_and_import_and_can_be_deleted(tmp_path):
    save_model(load_model("kupiec"), tmp_path / "v1.2.json")
    assert import_model(tmp_path / "v1.2.json") == "v1.2"
    assert load_model(model_location("v1.2")).to_json() == load_model("kupiec").to_json()
    delete_model("v1.2")
    assert model_names() == list(KINDS)


def test_a_shipped_model_stays_and_a_bad_file_is_not_imported(tmp_path):
    with pytest.raises(StoreError, match="comes with docsum"):
        delete_model("kupiec")
    (tmp_path / "bad.json").write_text("{}")
    with pytest.raises(InvalidModel):
        import_model(tmp_path / "bad.json")
    assert model_names() == list(KINDS)
