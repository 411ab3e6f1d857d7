"""Lists a folder's documents, and again whenever files arrive in it, change or go."""

import logging
import stat
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from docsum_gui.app.background import Priority
from docsum_gui.app.record_cache import Paths
from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.formats.names import DOCUMENT_SUFFIXES, FOREIGN
from docsum_gui.pages.walk import Listed, find_documents, numbered_pages, page_folders, walk

POLL_SECONDS = 1.0  # polling, unlike the systems' notifications, also sees what a scanner writes to a network share
MAX_DUTY = 0.02  # of a core: a large folder is polled less often
PATIENCE_SECONDS = 60.0  # a file that still lacks its end after resting this long is listed as it is
ENDS = {".pdf": b"%%EOF", ".jpg": b"\xff\xd9", ".jpeg": b"\xff\xd9", ".png": b"IEND", ".jp2": b"\xff\xd9"}
END_BYTES = 1024  # within which the mark stands; writers pad after it

log = logging.getLogger(__name__)


class Listing(NamedTuple):
    documents: dict[Paths, Listed]  # in natural order
    page_images: dict[Path, Paths]  # the subfolders that hold several pictures, with those
    changed: frozenset[Path] = frozenset()  # the files that are new or other than in the listing before
    numbered: frozenset[Path] = frozenset()  # the subfolders whose pictures are one numbered series


def watch_folder(
    paths: Sequence[Path], pool: Pool, stopped: threading.Event, tell: Callable[[Listing], object]
) -> None:
    """Tell the listing at once and after each change, until `stopped` is set. A file is listed once it is whole."""
    listed = last = dict(_files(paths))  # taken first, so that no file slips in unseen
    find = partial(find_documents, paths, foreign=True)
    tell(_listing(find(), frozenset()))
    resting_since: dict[str, float] = {}
    pause = POLL_SECONDS
    while not stopped.wait(pause):
        start = time.thread_time()
        now, clock = dict(_files(paths)), time.monotonic()
        differing = {file for file, state in now.items() if listed.get(file) != state}
        resting_since = {file: resting_since.get(file, clock) for file in differing if now[file] == last.get(file)}
        whole = {file for file, since in resting_since.items() if clock - since > PATIENCE_SECONDS or _ends(file)}
        last, pause = now, max(POLL_SECONDS, (time.thread_time() - start) / MAX_DUTY)
        if whole or listed.keys() - now.keys():
            listed = {file: listed[file] for file in now if file in listed} | {file: now[file] for file in whole}
            found = pool.submit(find, priority=Priority.AHEAD).result()
            settled = [one for one in found if str(file := one.source.paths[0]) in listed or file in paths]
            tell(_listing(settled, frozenset(map(Path, whole))))


def _listing(found: Sequence[Listed], changed: frozenset[Path]) -> Listing:
    pages = page_folders(found)
    numbered = frozenset(folder for folder, pictures in pages.items() if numbered_pages(pictures))
    return Listing({one.source.paths: one for one in found}, pages, changed, numbered)


def _files(folders: Sequence[Path]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each file in those folders that may be a document, with its size and time of change. No file is opened."""
    for top in folders:
        for folder, names in walk(top, lambda error: log.debug("Not watched: %s", error)):  # such as a given file
            for name in (name for name in names if name.lower().endswith((*DOCUMENT_SUFFIXES, *FOREIGN))):
                try:
                    status = (file := folder / name).stat()
                except OSError as error:  # it has gone meanwhile
                    log.debug("Not watched: %s", error)
                    continue
                if stat.S_ISREG(status.st_mode):
                    yield str(file), (status.st_size, status.st_mtime_ns)


def _ends(file: str) -> bool:
    """Whether a file has content, and ends as its format must."""
    path = Path(file)
    try:
        with path.open("rb") as stream:
            stream.seek(max(path.stat().st_size - END_BYTES, 0))
            tail = stream.read()
    except OSError as error:  # Windows lets nobody read what a scanner still writes
        log.debug("Not yet readable: %s", error)
        return False
    return bool(tail) and ENDS.get(path.suffix.lower(), b"") in tail
