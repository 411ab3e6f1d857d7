"""The models that the reader has trained or imported: one file each, named as the reader named it."""

import contextlib
import re
from pathlib import Path

from docsum_gui.core.errors import StoreError, cause_of
from docsum_gui.store.folders import data_folder, make_private
from docsum_gui.summary.models import DEFAULT_KIND, KINDS, Model, load_model, save_model

SUFFIX = ".json"
MAX_NAME = 60  # characters, which at four bytes each still make a legal file name
DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}  # on Windows
UNFIT_FOR_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]')  # on one system or another


def model_names() -> list[str]:
    """The shipped ones, which are always there, and then the reader's."""
    with contextlib.suppress(OSError):
        own = {path.stem for path in _folder().glob(f"*{SUFFIX}")} - set(KINDS)
        return [*KINDS, *sorted(own, key=str.casefold)]
    return list(KINDS)


def model_location(name: str) -> str | Path:
    """The name of a shipped model, or the path of one of the reader's: what `load_model` takes."""
    name = name or DEFAULT_KIND
    return name if name in KINDS else _folder() / f"{name}{SUFFIX}"


def keep_model(model: Model, name: str) -> str:
    """Save a model, and return its name: made fit for a file, and numbered if it was taken."""
    wanted = UNFIT_FOR_A_NAME.sub("-", name)[:MAX_NAME].strip(" .") or "model"
    taken = {other.casefold() for other in model_names()} | DEVICES
    names = (wanted, *(f"{wanted} {number}" for number in range(2, len(taken) + 2)))
    free = next(candidate for candidate in names if candidate.casefold() not in taken)
    try:
        make_private(data_folder())
        _folder().mkdir(exist_ok=True)
    except OSError as error:
        raise StoreError(f"The model cannot be saved in {_folder()}: {cause_of(error)}") from error
    save_model(model, Path(model_location(free)))
    return free


def import_model(path: Path) -> str:
    return keep_model(load_model(path), path.stem)


def delete_model(name: str) -> None:
    location = model_location(name)
    if not isinstance(location, Path):
        raise StoreError(f"The model {location} comes with docsum and cannot be deleted")
    try:
        location.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"The model {name} cannot be deleted: {cause_of(error)}") from error


def _folder() -> Path:
    return data_folder() / "models"
