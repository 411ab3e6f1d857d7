"""Writing a file so that it is either whole or not there."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

DRAFT = ".docsum-{}.part"
OWNER_ONLY = 0o600
ABANDONED_SECONDS = 600  # no draft goes untouched this long unless its writer was killed


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Give a hidden draft beside `path` to write. It takes the path's place only if the block ends well.

    It gets the permissions of the file that it replaces. A new file that is `private` is for its owner alone.
    """
    path = path.resolve()  # a link keeps pointing at the file
    draft = path.with_name(DRAFT.format(token_hex(6)))
    try:
        old = path.stat() if path.exists() else None
        draft.touch(OWNER_ONLY if private or old else 0o666)
        if old:
            _take_permissions(draft, path, old)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if old and ~old.st_mode & OWNER_ONLY:
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(DRAFT.format("[0-9a-f]" * 12)):
            if draft.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                draft.unlink()


def _take_permissions(draft: Path, path: Path, old: os.stat_result) -> None:
    """Give the draft a file's group, mode and access list, and leave it writable."""
    with suppress(OSError):  # some disks have no permissions, and the group may not be one of the user's
        if old.st_gid != draft.stat().st_gid:
            shutil.chown(draft, group=old.st_gid)
        shutil.copystat(path, draft)
        draft.chmod(stat.S_IMODE(old.st_mode) | OWNER_ONLY)
        os.utime(draft)  # or it would seem abandoned
