"""The networks that judge shapes. `python -m workshop.fit_shapes` rebuilds them."""

import json
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

from docsum_gui.model.network import Network


@dataclass(frozen=True)
class Shapes:
    space: Network  # is a gap a space?
    head: Network  # how does a word begin?
    tail: Network  # how does it end?
    signature: Network  # a few numbers that are alike for prints of one word
    cue: Network  # is it one of the few words that are spotted?


@cache
def shipped_shapes() -> Shapes:
    stored = json.loads(files("docsum_gui.models").joinpath("shapes.json").read_bytes())
    return Shapes(**{field.name: Network.from_json(stored[field.name]) for field in fields(Shapes)})
