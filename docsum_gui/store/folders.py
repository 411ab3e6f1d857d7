"""The user's folders. DOCSUM_HOME, if set, holds them all."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import appdirs

APPLICATION = "docsum"


def data_folder() -> Path:
    """Where what cannot be made again is kept: marks, settings and trained models. This creates nothing."""
    return _folder("data", appdirs.user_data_dir, ".local/share")


def cache_folder() -> Path:
    """Where what may be deleted at any time is kept. This creates nothing."""
    return _folder("cache", appdirs.user_cache_dir, ".cache")


def make_private(folder: Path) -> None:
    """Create one of our folders, and close it to other users."""
    folder.mkdir(mode=stat.S_IRWXU, parents=True, exist_ok=True)
    if (mode := stat.S_IMODE(folder.stat().st_mode)) & ~stat.S_IRWXU:
        with suppress(OSError):  # some file systems are read-only, or have no permissions
            folder.chmod(mode & stat.S_IRWXU)


def _folder(name: str, of_system: Callable[..., str], xdg_default: str) -> Path:
    if home := os.environ.get("DOCSUM_HOME"):
        return Path(home, name).absolute()
    folder = Path(of_system(APPLICATION, appauthor=False))
    # By the XDG specification an empty or a relative path counts as not set, which appdirs overlooks.
    return folder if folder.is_absolute() else Path.home() / xdg_default / APPLICATION
