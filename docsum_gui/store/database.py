"""The SQLite file under the shelf: transactions, its version, and what happens when it is damaged."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from secrets import token_hex
from typing import TypeVar

from docsum_gui.model.errors import StoreError

T = TypeVar("T")

# Step n brings a store of version n to n + 1. A release only ever appends to this.
MIGRATIONS = (
    (
        "CREATE TABLE documents (hash TEXT PRIMARY KEY, verdict TEXT, length INTEGER, place TEXT)",
        "CREATE TABLE marks (hash TEXT, kind TEXT, anchor TEXT, PRIMARY KEY (hash, kind, anchor))",
        "CREATE TABLE damaged_marks (hash TEXT, kind TEXT, anchor TEXT)",
        "CREATE TABLE recent (paths TEXT PRIMARY KEY)",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT)",
    ),
)
VERSION = len(MIGRATIONS)
BUSY_SECONDS = 10  # another instance holds the lock for milliseconds
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last: a table is gone


class Database:
    """Nothing stays open between transactions, so any thread and any number of instances may use one file."""

    def __init__(self, path: Path, report: Callable[[str], None]) -> None:
        self.path = path
        self._report = report

    def transact(self, work: Callable[[sqlite3.Connection], T], *, writes: bool) -> T:
        """All of the work is done, or none of it."""
        try:
            identity = self._identity()
            try:
                return self._attempt(work, writes)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in DAMAGE:
                    raise
                if self._identity() == identity:  # or else another instance has dealt with it
                    self._set_aside()
                return self._attempt(work, writes)
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            action = "saved to" if writes else "read from"
            raise StoreError(f"Marks and settings cannot be {action} {self.path}: {str(cause).lower()}") from error

    def _attempt(self, work: Callable[[sqlite3.Connection], T], writes: bool) -> T:
        if writes:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        place = self.path if writes or self._identity() else ":memory:"  # reading creates nothing
        with closing(sqlite3.connect(place, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")
            connection.execute("BEGIN IMMEDIATE" if writes or self._version(connection) < VERSION else "BEGIN")
            for version in range(self._version(connection), VERSION):
                for statement in MIGRATIONS[version]:
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {version + 1}")
            result = work(connection)
            connection.execute("COMMIT")
            return result

    def _version(self, connection: sqlite3.Connection) -> int:
        [version] = connection.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise StoreError(
                f"{self.path} was written by a newer docsum and is left untouched. "
                "Upgrade docsum to see its marks and to save new ones"
            )
        return max(int(version), 0)

    def _identity(self) -> int | None:
        """None if there is nothing to read."""
        with suppress(FileNotFoundError, NotADirectoryError):
            status = self.path.stat()
            return status.st_ino + 1 if status.st_size else None
        return None

    def _set_aside(self) -> None:
        """Keep the damaged file under another name, and start a new one with every row that can still be read."""
        aside = self.path.with_stem(f"{self.path.stem}-damaged-{time.strftime('%Y%m%d')}-{token_hex(3)}")
        self.path.rename(aside)
        with suppress(FileNotFoundError):
            Path(f"{self.path}-journal").rename(f"{aside}-journal")
        saved = self._attempt(lambda connection: _salvage(aside, connection), writes=True)
        rescued = "What could still be read was copied to a new one" if saved else "A new one was started"
        self._report(f"The store of marks was damaged, and has been set aside as {aside}. {rescued}.")


def _salvage(damaged: Path, into: sqlite3.Connection) -> int:
    with closing(sqlite3.connect(f"{damaged.absolute().as_uri()}?immutable=1", uri=True)) as old:
        for (table,) in into.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            with suppress(sqlite3.DatabaseError):
                old.execute("PRAGMA writable_schema = ON")  # lets SQLite read a file that was cut short
                for row in old.execute(f"SELECT * FROM {table} NOT INDEXED"):
                    into.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    return into.total_changes
