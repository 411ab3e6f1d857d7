"""Which files make up a document. Light to import: no decoder is loaded here."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """One file, or several whose pages make one document in this order."""

    paths: tuple[Path, ...]
    password: str | None = field(default=None, repr=False)  # never printed, never stored

    @property
    def name(self) -> str:
        """What to call the document in a message: the name of its first file."""
        return self.paths[0].name
