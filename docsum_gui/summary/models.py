"""A trained summarizer and its file: versioned JSON, checked on loading."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.errors import ExportError, InvalidModel, cause_of
from docsum_gui.core.genre import Genre
from docsum_gui.core.layout import Route
from docsum_gui.core.words import Floats
from docsum_gui.summary.curves import NO_CURVES, Curves, Features

FORMAT = 3
KINDS = ("sections", "chen-bloomberg", "kupiec")
DEFAULT_KIND = "sections"
ROUTES: tuple[Route, ...] = ("text", "image")
ROLES = ("problem", "done", "found")  # what a sentence of an article tells, in the order of an abstract
MAX_FILE_BYTES = 4 << 20  # some twenty times a trained model
# No pairs were to be had for these genres, so each shares the curves of the one that is most like it.
LEARNED_AS = {Genre.REQUEST: Genre.JUDGMENT, Genre.RULES: Genre.CHAPTER, Genre.SHORT: Genre.CHAPTER}
# Format 1 has no curves for pairs of words. It gets these: each pair is as likely as the average one.
EVEN_PAIRS = Curves(-2.5, {})


@dataclass(frozen=True)
class Parameters:
    """What a model learned for one route."""

    sentences: Curves
    terms: Curves = NO_CURVES  # sections only: is a term in the summary?
    pairs: Curves = NO_CURVES  # and is a pair of words?
    genres: Mapping[Genre, "Parameters"] = field(default_factory=dict)  # these replace the rest for their genre
    roles: tuple[Curves, ...] = ()  # one for each of ROLES, or none: has a sentence of an article that role?

    def role_chances(self, features: Features) -> Floats:
        """The chance that each sentence has each role: a row for each role, and a column for each sentence."""
        count = len(next(iter(features.values())))
        chances = sigmoid(np.reshape([role(features) for role in self.roles], (-1, count))) + 1e-9
        return chances / chances.sum(axis=0)

    def of_genre(self, genre: Genre) -> "Parameters":
        return self.genres.get(learned_as(genre), self)

    def to_json(self) -> dict[str, Any]:
        stored = {"sentences": self.sentences.to_json(), "terms": self.terms.to_json(), "pairs": self.pairs.to_json()}
        if self.roles:
            stored["roles"] = {name: role.to_json() for name, role in zip(ROLES, self.roles, strict=True)}
        if self.genres:
            stored["genres"] = {genre.value: parameters.to_json() for genre, parameters in self.genres.items()}
        return stored


@dataclass(frozen=True)
class Model:
    kind: str
    documents: int  # that it was trained on
    routes: Mapping[Route, Parameters]
    seen: frozenset[str] = frozenset()  # the fingerprints of all that it, or a model that it started from, learned from

    def to_json(self) -> str:
        routes = {route: parameters.to_json() for route, parameters in self.routes.items()}
        head = {"format": FORMAT, "kind": self.kind, "documents": self.documents}
        return readable_json(head | {"seen": " ".join(sorted(self.seen)), "routes": routes})


def learned_as(genre: Genre) -> Genre:
    return LEARNED_AS.get(genre, genre)


def load_model(kind_or_path: str | Path | None = None) -> Model:
    """A shipped model by its kind, one that `train` wrote, or else the default one."""
    kind_or_path = kind_or_path or DEFAULT_KIND
    if kind_or_path in KINDS:
        return _shipped(kind_or_path)
    path = Path(kind_or_path)
    try:
        with path.open("rb") as stream:
            return parse_model(stream.read(MAX_FILE_BYTES + 1), path.name)
    except FileNotFoundError as error:
        raise InvalidModel(f"There is no model {path}: give a model file, or one of {', '.join(KINDS)}") from error
    except OSError as error:
        raise InvalidModel(f"The model {path} cannot be read: {cause_of(error)}") from error


def save_model(model: Model, path: Path) -> None:
    from docsum_gui.core.atomic import replacing

    try:
        with replacing(path) as draft:
            draft.write_text(model.to_json(), "utf-8")
    except OSError as error:
        raise ExportError(f"The model cannot be written to {path}: {cause_of(error)}") from error


def parse_model(content: bytes, name: str) -> Model:
    try:
        return _model(parse_versioned(content, FORMAT, MAX_FILE_BYTES))
    except ValueError as error:
        raise InvalidModel(f"{name} is not a usable model: {error}") from error


def parse_versioned(content: bytes, newest: int, most_bytes: int) -> Any:
    """The JSON of a model or of labels. A ValueError says why there is none that this docsum can read."""
    if len(content) > most_bytes:
        raise ValueError(f"it is larger than {most_bytes >> 20} MiB")
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not JSON, or is cut short") from error
    if isinstance(stored, dict) and isinstance(version := stored.get("format"), int) and version > newest:
        raise ValueError(f"it has format {version}, from a newer docsum. Upgrade docsum to use it")
    return stored


def readable_json(stored: Any) -> str:
    """Indented, but with each list of numbers on one line."""
    text = json.dumps(stored, indent=1, allow_nan=False)
    return re.sub(r"\[\n[-+\d.e,\s]+\]", lambda numbers: f"[{' '.join(numbers[0][1:-1].split())}]", text) + "\n"


@cache
def _shipped(kind: str) -> Model:
    return parse_model(files("docsum_gui.models").joinpath(f"{kind}.json").read_bytes(), kind)


def _model(stored: Any) -> Model:
    match stored:
        case {"format": 1 | 2 | 3 as version, "kind": kind, "documents": int(documents), "routes": dict(routes)}:
            if kind not in KINDS:
                raise ValueError(f"its kind is none of {', '.join(KINDS)}")
            if not isinstance(seen := stored.get("seen", ""), str):
                raise ValueError("what it has seen must be a string")
            parameters = {route: _parameters(route, routes.get(route), version) for route in ROUTES}
            return Model(kind, documents, parameters, frozenset(seen.split()))
    raise ValueError("it lacks the format, kind, documents or routes that `docsum train` writes")


def _parameters(route: Route, stored: Any, version: int) -> Parameters:
    parameters = _curves(route, stored, version)
    genres = stored.get("genres", {}) if version > 1 else {}
    if not (isinstance(genres, dict) and all(genre in list(Genre) for genre in genres)):
        raise ValueError(f"its genres must be among {', '.join(Genre)}")
    if not isinstance(roles := stored.get("roles", {}), dict):
        raise ValueError(f"its roles must be {', '.join(ROLES)}")
    by_genre = {Genre(genre): _curves(route, own, version) for genre, own in genres.items()}
    by_role = tuple(Curves.from_json(roles.get(name)) for name in ROLES if roles)
    return replace(parameters, genres=by_genre, roles=by_role)


def _curves(route: Route, stored: Any, version: int) -> Parameters:
    match stored:
        case {"sentences": sentences, "terms": terms}:
            pairs = Curves.from_json(stored.get("pairs")) if version > 1 else EVEN_PAIRS
            parameters = Parameters(Curves.from_json(sentences), Curves.from_json(terms), pairs)
            if parameters.sentences.curves:
                return parameters
    raise ValueError(f"it has no parameters for the {route} route")
