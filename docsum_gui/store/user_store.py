"""The reader's marks, verdicts, places, recent files and settings. Documents are known by their content hash.

Each change is a transaction that touches only what changed, so two instances never undo each other's work.
"""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from math import isfinite
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from docsum_gui.core.anchors import anchor_from_json
from docsum_gui.core.marks import UNANCHORED, Mark, MarkKind, Marks, Verdict
from docsum_gui.sheet.options import PAPERS
from docsum_gui.store.database import BUSY_SECONDS, Database
from docsum_gui.store.folders import data_folder
from docsum_gui.store.records import Place, Record, Settings

log = logging.getLogger(__name__)

FILE_NAME = "shelf.sqlite3"
COLUMNS = ("verdict", "length", "place", "part", "part_length")
MAX_RECENT = 15  # fits a menu


class UserStore:
    """Every method may raise `StoreError`. `report` is told of damage that was set aside."""

    def __init__(self, report: Callable[[str], None] = log.warning, busy_seconds: float = BUSY_SECONDS) -> None:
        self._database = Database(data_folder() / FILE_NAME, report, busy_seconds)
        self._report = report

    def record(self, content_hash: str) -> Record:
        return self.records([content_hash])[content_hash]

    def records(self, hashes: Sequence[str]) -> dict[str, Record]:
        """All that is kept of those documents. A value that makes no sense counts as none."""

        def read(connection: Connection) -> tuple[list[Any], ...]:
            wanted = f"WHERE hash IN ({', '.join('?' * len(hashes))})"
            selects = (f"hash, {', '.join(COLUMNS)} FROM documents", "rowid, hash, kind, anchor, text FROM marks")
            return tuple(connection.execute(f"SELECT {what} {wanted}", hashes).fetchall() for what in selects)

        rows, mark_rows = self._database.transact(read, writes=False)
        marks, records = self._parse_marks(mark_rows), dict.fromkeys(hashes, Record())
        for content_hash, verdict, length, place, part, part_length in rows:
            records[content_hash] = Record(
                length=_at_least(1, length),
                place=_place(place),
                verdict=Verdict(verdict) if verdict in list(Verdict) else None,
                part=_at_least(0, part),
                part_length=_at_least(1, part_length),
            )
        return records | {key: replace(records[key], marks=frozenset(own)) for key, own in marks.items()}

    def set_field(self, content_hash: str, column: str, value: object) -> None:
        """Store one field of a document's `Record`, other than its marks."""
        if isinstance(value, Place):
            value = json.dumps([int(value.page), float(value.offset), float(value.zoom)])
        self._change(
            ("INSERT OR IGNORE INTO documents (hash) VALUES (?)", content_hash),
            (f"UPDATE documents SET {column} = ? WHERE hash = ?", value, content_hash),
        )

    def change_marks(self, content_hash: str, before: Marks, after: Marks) -> None:
        """A new mark replaces whatever is in its slot, also if another instance has put it there."""

        def change(connection: Connection) -> None:
            removed, added = before - after, after - before
            slots = {mark.slot for mark in added}
            for kind in {mark.kind for mark in removed | added}:
                select = "SELECT rowid, anchor, text FROM marks WHERE hash = ? AND kind = ?"
                for row, anchor, text in connection.execute(select, (content_hash, kind)).fetchall():
                    if (old := _mark(kind, anchor, text)) and (old in removed or old.slot in slots):
                        connection.execute("DELETE FROM marks WHERE rowid = ?", (row,))
            for kind, anchor, text in added:
                values = (content_hash, kind, json.dumps(anchor), text.encode(errors="replace").decode())
                connection.execute("INSERT INTO marks VALUES (?, ?, ?, ?)", values)

        self._database.transact(change, writes=True)

    def recent(self) -> list[tuple[Path, ...]]:
        """The latest first. Each is a file, a folder, or the files of a joined document."""
        stored = (_parsed(paths) for (paths,) in self._select("SELECT paths FROM recent ORDER BY rowid DESC"))
        lists = (paths for paths in stored if isinstance(paths, list) and paths)
        return [tuple(map(Path, paths)) for paths in lists if all(isinstance(path, str) for path in paths)]

    def remember(self, paths: Sequence[Path]) -> None:
        self._change(
            ("INSERT OR REPLACE INTO recent VALUES (?)", json.dumps([str(path) for path in paths])),
            ("DELETE FROM recent WHERE rowid NOT IN (SELECT rowid FROM recent ORDER BY 1 DESC LIMIT ?)", MAX_RECENT),
        )

    def forget_recent(self) -> None:
        self._change(("DELETE FROM recent",))

    def settings(self) -> Settings:
        """A value that makes no sense gives way to its default. Unknown names stay in the store."""
        stored = {name: _parsed(value) for name, value in self._select("SELECT name, value FROM settings")}
        values = asdict(Settings())
        values |= {name: stored[name] for name in values if _is_sensible(name, stored.get(name), values[name])}
        return Settings(**values)

    def change_settings(self, changes: Mapping[str, Any]) -> None:
        """The entries given for `window` are added to the stored ones, so that two windows keep each other's."""

        def change(connection: Connection) -> None:
            for name, value in changes.items():
                if name == "window":
                    row = connection.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
                    value = stored | value if isinstance(stored := row and _parsed(row[0]), dict) else value
                connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

        self._database.transact(change, writes=True)

    def _parse_marks(self, rows: Sequence[Any]) -> dict[str, set[Mark]]:
        """By document. Those that cannot be read are moved to `damaged_marks`."""
        marks: dict[str, set[Mark]] = {}
        damaged = []
        for row, content_hash, *stored in rows:
            if mark := _mark(*stored):
                marks.setdefault(content_hash, set()).add(mark)
            else:
                damaged.append(row)
        for row in damaged:
            self._change(
                ("INSERT INTO damaged_marks SELECT * FROM marks WHERE rowid = ?", row),
                ("DELETE FROM marks WHERE rowid = ?", row),
            )
        if damaged:
            self._report(
                f"{len(damaged)} of your marks could not be read. "
                f"They were set aside in the table damaged_marks of {self._database.path}."
            )
        return marks

    def _select(self, query: str, *values: object) -> list[Any]:
        return self._database.transact(lambda connection: connection.execute(query, values).fetchall(), writes=False)

    def _change(self, *statements: tuple[Any, ...]) -> None:
        """Each is SQL followed by its values. They take effect together."""
        self._database.transact(
            lambda connection: [connection.execute(sql, values) for sql, *values in statements], writes=True
        )


def _parsed(text: Any) -> Any:
    with suppress(ValueError, TypeError, RecursionError):
        return json.loads(text)
    return None


def _mark(kind: Any, anchor: Any, text: Any) -> Mark | None:
    with suppress(ValueError):
        if isinstance(text, str):
            return Mark(MarkKind(kind), () if kind in UNANCHORED else anchor_from_json(_parsed(anchor)), text)
    return None


def _at_least(least: int, stored: Any) -> int | None:
    return stored if isinstance(stored, int) and stored >= least else None


def _place(stored: Any) -> Place | None:
    match _parsed(stored):
        case [int(page), float(offset), float(zoom)] if page >= 0 and isfinite(offset + zoom):
            return Place(page, offset, zoom)
    return None


def _is_sensible(name: str, value: Any, default: object) -> bool:
    if name == "length":
        return type(value) is int and value > 0
    return type(value) is type(default) and (name != "paper" or value in PAPERS)
