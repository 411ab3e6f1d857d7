"""The reader's marks, verdicts, places, recent files and settings. Documents are known by their content hash.

Each change is a transaction that touches only what changed, so two instances never undo each other's work.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from math import isfinite
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from docsum_gui.model.anchors import anchor_from_json
from docsum_gui.model.marks import BOUNDS, Mark, MarkKind, Marks, Verdict
from docsum_gui.sheet.options import PAPERS
from docsum_gui.store.database import Database
from docsum_gui.store.folders import data_folder
from docsum_gui.store.records import Place, Record, Settings

FILE_NAME = "shelf.sqlite3"
MAX_RECENT = 15  # fits a menu


class UserStore:
    """Every method may raise `StoreError`. `report` is told of damage that was set aside."""

    def __init__(self, report: Callable[[str], None] = lambda message: None) -> None:
        self._database = Database(data_folder() / FILE_NAME, report)
        self._report = report

    def record(self, content_hash: str) -> Record:
        rows = self._select("SELECT verdict, length, place FROM documents WHERE hash = ?", content_hash)
        verdict, length, place = rows[0] if rows else (None, None, None)
        length = length if isinstance(length, int) and length > 0 else None
        return Record(self._marks(content_hash), length, _place(place), _verdict(verdict))

    def verdict(self, content_hash: str) -> Verdict | None:
        rows = self._select("SELECT verdict FROM documents WHERE hash = ?", content_hash)
        return _verdict(rows[0][0]) if rows else None

    def set_verdict(self, content_hash: str, verdict: Verdict | None) -> None:
        self._set(content_hash, "verdict", verdict)

    def set_length(self, content_hash: str, length: int) -> None:
        self._set(content_hash, "length", length)

    def set_place(self, content_hash: str, place: Place) -> None:
        self._set(content_hash, "place", json.dumps([int(place.page), float(place.offset), float(place.zoom)]))

    def change_marks(self, content_hash: str, before: Marks, after: Marks) -> None:
        def change(connection: Connection) -> None:
            for kind, anchor, _ in before - after:
                row = (content_hash, kind, json.dumps(anchor))
                connection.execute("DELETE FROM marks WHERE hash = ? AND kind = ? AND anchor = ?", row)
            for kind, anchor, _ in after - before:
                if kind in BOUNDS:  # an article starts once, whatever another instance has said
                    connection.execute("DELETE FROM marks WHERE hash = ? AND kind = ?", (content_hash, kind))
                row = (content_hash, kind, json.dumps(anchor))
                connection.execute("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", row)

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

    def change_settings(self, changes: Mapping[str, object]) -> None:
        statement = "INSERT OR REPLACE INTO settings VALUES (?, ?)"
        self._change(*((statement, name, json.dumps(value)) for name, value in changes.items()))

    def _marks(self, content_hash: str) -> Marks:
        marks, damaged = set(), []
        for row, kind, anchor in self._select("SELECT rowid, kind, anchor FROM marks WHERE hash = ?", content_hash):
            try:
                marks.add(Mark(MarkKind(kind), anchor_from_json(_parsed(anchor))))
            except ValueError:
                damaged.append(row)
        for row in damaged:
            self._change(
                ("INSERT INTO damaged_marks SELECT * FROM marks WHERE rowid = ?", row),
                ("DELETE FROM marks WHERE rowid = ?", row),
            )
        if damaged:
            self._report(
                f"{len(damaged)} of this document's marks could not be read. "
                f"They were set aside in the table damaged_marks of {self._database.path}."
            )
        return frozenset(marks)

    def _set(self, content_hash: str, column: str, value: object) -> None:
        self._change(
            ("INSERT OR IGNORE INTO documents (hash) VALUES (?)", content_hash),
            (f"UPDATE documents SET {column} = ? WHERE hash = ?", value, content_hash),
        )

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


def _verdict(stored: Any) -> Verdict | None:
    return Verdict(stored) if stored in list(Verdict) else None


def _place(stored: Any) -> Place | None:
    match _parsed(stored):
        case [int(page), float(offset), float(zoom)] if page >= 0 and isfinite(offset + zoom):
            return Place(page, offset, zoom)
    return None


def _is_sensible(name: str, value: Any, default: object) -> bool:
    if name == "length":
        return type(value) is int and value > 0
    return type(value) is type(default) and (name != "paper" or value in PAPERS)
