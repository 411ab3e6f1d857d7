"""Writing a file so that it is either whole or not there."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

DRAFT = ".docsum-{}.part"
ABANDONED_SECONDS = 600  # no draft goes untouched this long unless its writer was killed


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden draft beside `path` to write. It takes the path's place only if the block ends well."""
    path = path.resolve()  # a link keeps pointing at the file
    draft = path.with_name(DRAFT.format(token_hex(6)))
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(DRAFT.format("[0-9a-f]" * 12)):
            if draft.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                draft.unlink()
