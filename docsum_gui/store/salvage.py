"""Copies what can still be read out of a corrupt SQLite file."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

log = logging.getLogger(__name__)

ROW_BYTES = 16  # no row of ours takes less, which bounds the rowids that bad pages can have held


def salvage(damaged: Path, into: sqlite3.Connection) -> int:
    """Fill the tables of `into` from those of the same names, of whatever version. Returns the number of rows."""
    saved, patience = 0, damaged.stat().st_size // ROW_BYTES
    with closing(sqlite3.connect(f"{damaged.absolute().as_uri()}?immutable=1", uri=True)) as old:
        old.row_factory, old.text_factory = sqlite3.Row, into.text_factory
        old.execute("PRAGMA writable_schema = ON")  # lets SQLite read a file that was cut short
        for (table,) in into.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [name for (name,) in into.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            for row in map(dict, _readable_rows(old, table, patience)):
                names = [name for name in columns if name in row]
                insert = f"INSERT OR IGNORE INTO {table} ({', '.join(names)}) VALUES (:{', :'.join(names)})"
                saved += into.execute(insert, row).rowcount
    return saved


def _readable_rows(old: sqlite3.Connection, table: str, patience: int) -> Iterator[sqlite3.Row]:
    """A scan ends at the first bad page, so each row is sought by its rowid, and a bad one is stepped over."""
    try:
        old.execute(f"SELECT * FROM {table} LIMIT 0")
    except sqlite3.DatabaseError as error:
        log.warning("Nothing of the table %s can be salvaged: %s", table, error)
        return
    rowid = failures = 0
    while failures <= patience:
        try:
            row = old.execute(f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY 1 LIMIT 1", (rowid,)).fetchone()
        except sqlite3.DatabaseError:
            rowid, failures = rowid + 1, failures + 1
            continue
        if row is None:
            break
        yield row
        rowid = max(row[0], rowid) + 1
    if failures:
        log.warning("Part of the table %s could not be salvaged", table)
