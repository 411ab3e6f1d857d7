"""The reader's marks, verdicts, places, recent files and settings. Files are known by their content hash.

Each change is a transaction that touches only what changed, so two instances never undo each other's work.
"""

import json
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from math import isfinite
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from docsum_gui.core.marking.anchors import Anchor, anchor_from_json
from docsum_gui.core.marking.marks import UNANCHORED, Mark, MarkKind, Marks, Verdict, with_marks
from docsum_gui.sheet.options import PAPERS
from docsum_gui.store.database import BUSY_SECONDS, Database
from docsum_gui.store.folders import data_folder
from docsum_gui.store.records import Place, Record, Settings

log = logging.getLogger(__name__)

FILE_NAME = "shelf.sqlite3"
COLUMNS = ("verdict", "length", "place", "part", "part_length")
SOUGHT_ANCHORS = 5  # of a file, in every new one: enough that some lie on pages that it has kept
MAX_RECENT = 15  # fits a menu


class UserStore:
    """Reads and writes the store. Any method may raise `StoreError`. `report` is told of damage that was set aside."""

    def __init__(self, report: Callable[[str], None] = log.warning, busy_seconds: float = BUSY_SECONDS) -> None:
        self._database = Database(data_folder() / FILE_NAME, report, busy_seconds)
        self._report = report

    def record(self, content_hash: str) -> Record:
        return self.records([content_hash])[content_hash]

    def records(self, hashes: Sequence[str]) -> dict[str, Record]:
        """All that is kept of those files. A value that makes no sense counts as none."""
        found = self._database.transact(lambda store: {one: _read(store, one) for one in hashes}, writes=False)
        if damaged := {row for _, rows in found.values() for row in rows}:
            move = ("INSERT INTO damaged_marks SELECT * FROM marks", "DELETE FROM marks")
            self._change(*((f"{statement} WHERE rowid = ?", row) for row in damaged for statement in move))
            self._report(
                f"{len(damaged)} of your marks could not be read. "
                f"They were set aside in the table damaged_marks of {self._database.path}."
            )
        return {content_hash: record for content_hash, (record, _) in found.items()}

    def set_field(self, content_hash: str, column: str, value: object) -> None:
        """Store one field of a document's `Record`, other than its marks."""
        self._write(lambda store: _set_field(store, _document_of(store, content_hash), column, value))

    def change_marks(self, content_hash: str, before: Marks, after: Marks) -> None:
        """A new mark replaces whatever is in its slot, also if another instance has put it there."""
        self._write(lambda store: _change_marks(store, _document_of(store, content_hash), before, after))

    def keep_words(self, content_hash: str, marks: Iterable[Mark]) -> None:
        """Store the words of those marks, as far as the marks are still there."""
        rows = [(_storable(mark.words), json.dumps(mark.anchor)) for mark in marks]
        update = "UPDATE marks SET words = ? WHERE anchor = ? AND hash = ? AND words = ''"
        self._write(lambda store: [store.execute(update, (*row, _document_of(store, content_hash))) for row in rows])

    def described(self) -> list[tuple[str, Path, bytes]]:
        """The hash, the path and the word areas of each described file. Those that were last worked on come first."""
        joined = "files JOIN documents ON documents.hash = document"
        rows = self._select(f"SELECT files.hash, path, areas FROM {joined} ORDER BY changed DESC")
        return [(one, Path(str(_parsed(path))), areas) for one, path, areas in rows]

    def has_described(self, path: Path) -> bool:
        return bool(self._select("SELECT 1 FROM files WHERE path = ?", json.dumps(str(path))))

    def pages_of(self, content_hash: str) -> object:
        return self._select("SELECT pages FROM files WHERE hash = ?", content_hash)[0][0]

    def undescribed(self) -> dict[str, list[Anchor]]:
        """The files with work whose pages are not described, each with its longest anchors."""
        work = "SELECT hash, anchor FROM marks UNION ALL SELECT hash, '' FROM documents WHERE verdict IS NOT NULL"
        ranked = f"SELECT *, row_number() OVER (PARTITION BY hash ORDER BY length(anchor) DESC) AS place FROM ({work})"
        wanted = "place <= ? AND hash NOT IN (SELECT hash FROM files UNION SELECT document FROM files)"
        anchors: dict[str, list[Anchor]] = {}
        for one, anchor in self._select(f"SELECT hash, anchor FROM ({ranked}) WHERE {wanted}", SOUGHT_ANCHORS):
            anchors.setdefault(one, []).extend([mark.anchor] if (mark := _mark(MarkKind.PIN, anchor, "")) else [])
        return anchors

    def add_file(
        self, content_hash: str, path: Path, areas: bytes, pages: bytes, same_as: str | None, inherited: Record
    ) -> None:
        """Describe a file and give it more work, unless it is described. With `same_as` it shares that file's work.

        `appearance` defines the bytes. After the file's own pages come those that it has lost, if marks lie on them.
        """

        def add(store: Connection) -> None:
            own, _ = _read(store, content_hash)
            if own.document:
                return
            document = _document_of(store, same_as or content_hash)
            there, _ = _read(store, document)
            merged = merge(merge(own, there), inherited)
            _change_marks(store, content_hash, own.marks, frozenset())
            store.execute("DELETE FROM documents WHERE hash = ?", (content_hash,))
            _change_marks(store, document, there.marks - merged.marks, merged.marks)
            for column in COLUMNS:
                _set_field(store, document, column, getattr(merged, column))
            values = (content_hash, document, json.dumps(str(path)), areas, pages)
            store.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", values)

        self._write(add)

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

        self._write(change)

    def _select(self, query: str, *values: object) -> list[Any]:
        return self._database.transact(lambda connection: connection.execute(query, values).fetchall(), writes=False)

    def _change(self, *statements: tuple[Any, ...]) -> None:
        """Each is SQL followed by its values. They take effect together."""
        self._write(lambda store: [store.execute(sql, values) for sql, *values in statements])

    def _write(self, work: Callable[[Connection], object]) -> None:
        self._database.transact(work, writes=True)


def merge(first: Record, second: Record) -> Record:
    """The work of both. Where only one thing can stand, it is the first's."""
    missing = {name: getattr(second, name) for name in COLUMNS if getattr(first, name) is None}
    return replace(first, marks=with_marks(second.marks, *first.marks), **missing)


def _document_of(store: Connection, content_hash: str) -> str:
    return _described_as(store, content_hash) or content_hash


def _described_as(store: Connection, content_hash: str) -> str | None:
    return next((one for (one,) in store.execute("SELECT document FROM files WHERE hash = ?", (content_hash,))), None)


def _read(store: Connection, content_hash: str) -> tuple[Record, list[int]]:
    """A file's record, and the rows of its marks that cannot be read."""
    document = _described_as(store, content_hash)
    key = (document or content_hash,)
    rows = store.execute("SELECT rowid, kind, anchor, text, words FROM marks WHERE hash = ?", key)
    marks = {row: _mark(*stored) for row, *stored in rows}
    values = store.execute(f"SELECT {', '.join(COLUMNS)} FROM documents WHERE hash = ?", key).fetchone()
    verdict, length, place, part, part_length = values or (None,) * len(COLUMNS)
    record = Record(
        frozenset(filter(None, marks.values())),
        _at_least(1, length),
        _place(place),
        Verdict(verdict) if verdict in list(Verdict) else None,
        _at_least(0, part),
        _at_least(1, part_length),
        document,
    )
    return record, [row for row, mark in marks.items() if not mark]


def _set_field(store: Connection, document: str, column: str, value: object) -> None:
    if isinstance(value, Place):
        value = json.dumps([int(value.page), float(value.offset), float(value.zoom)])
    store.execute("INSERT OR IGNORE INTO documents (hash) VALUES (?)", (document,))
    store.execute(f"UPDATE documents SET {column} = ? WHERE hash = ?", (value, document))
    if column == "verdict":
        _set_field(store, document, "changed", time.time())


def _change_marks(store: Connection, document: str, before: Marks, after: Marks) -> None:
    removed, added = before - after, after - before
    slots, words = {mark.slot for mark in added}, {}
    for kind in {mark.kind for mark in removed | added}:
        select = "SELECT rowid, anchor, text, words FROM marks WHERE hash = ? AND kind = ?"
        for row, *stored in store.execute(select, (document, kind)).fetchall():
            if (old := _mark(kind, *stored)) and (old in removed or old.slot in slots):
                store.execute("DELETE FROM marks WHERE rowid = ?", (row,))
                words[old.anchor] = old.words
    for mark in added:
        texts = map(_storable, (mark.text, mark.words or words.get(mark.anchor, "")))
        store.execute(
            "INSERT INTO marks VALUES (?, ?, ?, ?, ?)", (document, mark.kind, json.dumps(mark.anchor), *texts)
        )
    _set_field(store, document, "changed", time.time())


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _parsed(text: Any) -> Any:
    with suppress(ValueError, TypeError, RecursionError):
        return json.loads(text)
    return None


def _mark(kind: Any, anchor: Any, text: Any, words: Any = "") -> Mark | None:
    with suppress(ValueError):
        if isinstance(text, str):
            place = () if kind in UNANCHORED else anchor_from_json(_parsed(anchor))
            return Mark(MarkKind(kind), place, text, str(words))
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
