"""The record of what docsum has exported, by which an export may replace its own forerunner and nothing else.

It holds only hashes: that of each export, with those of the documents in it. Losing it loses no work, since a file
that is not on record is set aside.
"""

import hashlib
import logging
import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from docsum_gui.store.database import BUSY_SECONDS, is_corruption
from docsum_gui.store.folders import data_folder, make_private

log = logging.getLogger(__name__)

FILE_NAME = "exports-1.sqlite"  # with the version of its format, so that releases never share one that differs
TABLE = "CREATE TABLE IF NOT EXISTS exports (hash TEXT, documents TEXT, PRIMARY KEY (hash, documents)) WITHOUT ROWID"


def record_export(path: Path, documents: Collection[str]) -> None:
    """Note that the file was written from the documents with those hashes."""
    _execute("INSERT OR IGNORE INTO exports VALUES (?, ?)", path, " ".join(sorted(documents)))


def is_export_of(path: Path, documents: Collection[str]) -> bool:
    """Whether the file is byte for byte an export that holds no other documents than those."""
    rows = _execute("SELECT documents FROM exports WHERE hash = ?", path)
    return any(set(held.split()) <= set(documents) for [held] in rows)


def _execute(statement: str, export: Path, *more: str) -> list[tuple[str]]:
    """Run a statement on an export's hash. A record that cannot be used stops no export, and a damaged one goes."""
    path = data_folder() / FILE_NAME
    try:
        with export.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        make_private(path.parent)
        with closing(sqlite3.connect(path, BUSY_SECONDS, isolation_level=None)) as record:
            record.execute(TABLE)
            return record.execute(statement, (digest, *more)).fetchall()
    except (sqlite3.Error, OSError) as error:
        log.warning("The record of exports cannot be used: %s", error)
        if is_corruption(error):
            path.unlink(missing_ok=True)
        return []
