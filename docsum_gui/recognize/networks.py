"""The recognizer's networks. Each gives every frame of a strip a probability for each symbol of the alphabet."""

import json
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Literal

from docsum_gui.core.runtime import Network
from docsum_gui.core.words import Floats
from docsum_gui.pages.raster import Pixels

STRIDE = 4  # columns of a strip to a frame; the narrowest letters are a little wider

# "quick" reads every word, "careful" those in doubt, and "scripts" those that are not in roman type.
Name = Literal["quick", "careful", "scripts"]


class Networks:
    """Those in a folder. Each is loaded when it is first needed."""

    def __init__(self, folder: Traversable) -> None:
        self.folder = folder
        self._load = cache(lambda name: Network(self.folder.joinpath(f"recognizer-{name}.onnx").read_bytes()))

    def read(self, name: Name, frames: Pixels) -> Floats:
        """(frames, symbols), from (frames, STRIDE * ROWS)."""
        return self._load(name)(frames)[0]

    def confidence_weights(self) -> dict[str, float]:
        """They turn the evidence for a word into its confidence."""
        return dict(json.loads(self.folder.joinpath("recognizer-confidence.json").read_bytes()))


SHIPPED = Networks(files("docsum_gui.models"))
