"""The SQLite file under the user store: transactions, migrations, and what happens when it is corrupt."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from secrets import token_hex
from typing import TypeVar

from docsum_gui.core.errors import StoreError, cause_of
from docsum_gui.store.folders import make_private

T = TypeVar("T")
log = logging.getLogger(__name__)

# Step n brings a store of version n to n + 1. A release only ever appends to this.
MIGRATIONS = (
    (
        "CREATE TABLE documents (hash TEXT PRIMARY KEY, verdict TEXT, length INTEGER, place TEXT)",
        "CREATE TABLE marks (hash TEXT, kind TEXT, anchor TEXT, PRIMARY KEY (hash, kind, anchor))",
        "CREATE TABLE damaged_marks (hash TEXT, kind TEXT, anchor TEXT)",
        "CREATE TABLE recent (paths TEXT PRIMARY KEY)",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT)",
    ),
    (
        "ALTER TABLE marks RENAME TO marks_1",
        "CREATE TABLE marks (hash TEXT, kind TEXT, anchor TEXT, text TEXT NOT NULL DEFAULT '')",
        "INSERT INTO marks (hash, kind, anchor) SELECT hash, kind, anchor FROM marks_1",
        "DROP TABLE marks_1",
        "CREATE INDEX marks_of_document ON marks (hash, kind)",
        "ALTER TABLE damaged_marks ADD COLUMN text TEXT",
        "ALTER TABLE documents ADD COLUMN part INTEGER",
        "ALTER TABLE documents ADD COLUMN part_length INTEGER",
    ),
    (
        "CREATE TABLE files (hash TEXT PRIMARY KEY, document TEXT, path TEXT, areas BLOB, pages BLOB)",
        "ALTER TABLE documents ADD COLUMN changed REAL",
        "ALTER TABLE marks ADD COLUMN words TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE damaged_marks ADD COLUMN words TEXT",
    ),
)
VERSION = len(MIGRATIONS)
BUSY_SECONDS = 10.0  # how long to wait for a lock; another instance holds it for milliseconds

ROW_BYTES = 16  # no row of ours takes less, which bounds the rowids that bad pages can have held


class Database:
    """The store's file. Nothing stays open between transactions, so any thread or instance may use it."""

    def __init__(self, path: Path, report: Callable[[str], None], busy_seconds: float = BUSY_SECONDS) -> None:
        self.path = path
        self._report, self._busy_seconds = report, busy_seconds

    def transact(self, work: Callable[[sqlite3.Connection], T], *, writes: bool) -> T:
        """Do all of the work or none of it. A corrupt file is first set aside; any other fault is a `StoreError`."""
        attempt = self._write if writes else self._read
        try:
            identity = self._identity()
            try:
                return attempt(work)
            except sqlite3.DatabaseError as error:
                if not is_corruption(error):
                    raise
                log.warning("The user store is corrupt: %s", error)
                if self._identity() == identity:  # or else another instance has dealt with it
                    self._set_aside()
                return attempt(work)
        except (sqlite3.Error, OSError) as error:
            cause = cause_of(error).lower()
            action = "saved to" if writes else "read from"
            raise StoreError(f"Marks and settings cannot be {action} {self.path}: {cause}") from error

    def _read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Reading creates nothing and changes no file: an older store is migrated in memory."""
        if exists := self._identity():
            make_private(self.path.parent)
        with self._connect(self.path if exists else ":memory:") as stored:
            stored.execute("BEGIN")
            if (version := self._version(stored)) == VERSION:
                return work(stored)
            with self._connect(":memory:") as copy:
                stored.backup(copy)
                _apply_migrations(copy, version)
                return work(copy)

    def _write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        make_private(self.path.parent)
        with self._connect(self.path) as connection:
            connection.execute("BEGIN IMMEDIATE")
            if (version := self._version(connection)) < VERSION:
                self._migrate(connection, version)
                connection.execute("BEGIN IMMEDIATE")
            result = work(connection)
            connection.execute("COMMIT")
            return result

    def _migrate(self, connection: sqlite3.Connection, version: int) -> None:
        """Copy the store, then bring it up to date and commit. On failure the copy goes again, and nothing changes."""
        backup = self._name_beside(f"version-{version}")
        try:
            if version:
                with self._connect(self.path) as stored, self._connect(backup) as copy:
                    stored.backup(copy)
            _apply_migrations(connection, version)
            connection.execute("COMMIT")
        except Exception:
            backup.unlink(missing_ok=True)
            raise

    def _connect(self, place: Path | str) -> closing[sqlite3.Connection]:
        connection = sqlite3.connect(place, timeout=self._busy_seconds, isolation_level=None)
        connection.text_factory = lambda text: text.decode(errors="replace")
        return closing(connection)

    def _version(self, connection: sqlite3.Connection) -> int:
        [version] = connection.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise StoreError(
                f"{self.path} was written by a newer docsum and is left untouched. "
                "Upgrade docsum to see its marks and to save new ones"
            )
        return max(int(version), 0)

    def _identity(self) -> int | None:
        """A number that differs once the file has been replaced, or None if there is nothing to read."""
        with suppress(FileNotFoundError, NotADirectoryError):
            status = self.path.stat()
            return status.st_ino + 1 if status.st_size else None
        return None

    def _name_beside(self, label: str) -> Path:
        return self.path.with_stem(f"{self.path.stem}-{label}-{time.strftime('%Y%m%d')}-{token_hex(3)}")

    def _set_aside(self) -> None:
        """Keep the damaged file under another name, and start a new one with every row that can still be read."""
        aside = self._name_beside("damaged")
        self.path.rename(aside)
        with suppress(FileNotFoundError):
            Path(f"{self.path}-journal").rename(f"{aside}-journal")
        saved = self._write(lambda connection: _salvage(aside, connection))
        rescued = "What could still be read was copied to a new one" if saved else "A new one was started"
        self._report(f"The store of marks was damaged, and has been set aside as {aside}. {rescued}.")


def is_corruption(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _apply_migrations(connection: sqlite3.Connection, version: int) -> None:
    for step in MIGRATIONS[version:]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {VERSION}")


def _salvage(damaged: Path, into: sqlite3.Connection) -> int:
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
