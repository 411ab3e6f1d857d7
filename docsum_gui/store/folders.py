"""The user's folders. DOCSUM_HOME, if set, holds them all. Nothing is created here."""

import os
from pathlib import Path

import appdirs

APPLICATION = "docsum"


def data_folder() -> Path:
    """What cannot be made again: marks, settings and trained models."""
    return _home("data") or Path(appdirs.user_data_dir(APPLICATION, appauthor=False))


def cache_folder() -> Path:
    """What may be deleted at any time."""
    return _home("cache") or Path(appdirs.user_cache_dir(APPLICATION, appauthor=False))


def _home(part: str) -> Path | None:
    home = os.environ.get("DOCSUM_HOME")
    return Path(home, part) if home else None
