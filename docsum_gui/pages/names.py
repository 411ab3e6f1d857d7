"""What the names of files say: which kinds a folder or an archive is searched for, and in what order they go."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

PICTURE_SUFFIXES = (
    *(".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".heic", ".heif", ".bmp", ".gif", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm"),
)
ARCHIVE_SUFFIXES = (".zip", ".cbz")
DJVU_SUFFIXES = (".djvu", ".djv")


def natural_order() -> Callable[[PurePath], Any]:
    """A sort key by which 2 comes before 10."""
    from natsort import natsort_keygen, ns

    return natsort_keygen(alg=ns.PATH | ns.IGNORECASE)
