"""The search index of many documents: SQLite's FTS5, by content hash. Like the cache, it can be rebuilt at will."""

import json
import logging
import math
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, TypeVar

from docsum_gui.core.errors import StoreError, cause_of
from docsum_gui.search.finder import Finder
from docsum_gui.search.matching import MatchKind, Variant, variants
from docsum_gui.search.query import SearchQuery, Tokens
from docsum_gui.store.cache import SEARCHING, code_version
from docsum_gui.store.database import is_corruption
from docsum_gui.store.folders import cache_folder

K = TypeVar("K")

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT UNIQUE, length INTEGER, way TEXT);
CREATE TABLE IF NOT EXISTS files (name TEXT, way TEXT, hash TEXT, key TEXT, warnings TEXT, PRIMARY KEY (name, way));
CREATE TABLE IF NOT EXISTS words (id INTEGER PRIMARY KEY AUTOINCREMENT, word TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS doubtful (word TEXT, document INTEGER, PRIMARY KEY (word, document)) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(tokens, tokenize = "ascii tokenchars '.'");
CREATE TABLE IF NOT EXISTS passages (hash TEXT PRIMARY KEY, digests TEXT, keys BLOB, length BLOB, paragraph BLOB);
CREATE TABLE IF NOT EXISTS sentences (hash TEXT, block INTEGER, sentences TEXT, PRIMARY KEY (hash, block));
CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, vectors BLOB);
"""
BUSY_SECONDS = 30  # another worker may be adding a book
SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's k1 and b, at their usual values
NEAR_WORTH = 0.3  # of an exact hit, for relevance

log = logging.getLogger(__name__)


class Matches(NamedTuple):
    """How often one document holds a query."""

    content_hash: str
    exact: int
    near: int
    relevance: float


class IndexedFile(NamedTuple):
    """What the command line knows of a file that it has searched, without opening it."""

    content_hash: str
    key: str  # of its text here, and of its concordance in the cache
    warnings: Sequence[str]


class SearchIndex:
    """The index's file, which processes may share. Use an object from one thread. Failures raise `StoreError`."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "index"
        self._vocabulary: list[str] = []  # kept between queries, and only added to
        self._last_word: tuple[int, str] = (0, "")

    def hashes(self) -> dict[str, str]:
        """The documents that have been indexed, each with the way in which it was read."""
        with self.transaction() as connection:
            return dict(connection.execute("SELECT hash, way FROM documents"))

    def add(self, content_hash: str, finder: Finder, way: str = "") -> None:
        """Index a document, in place of any earlier reading of it. Never give it a locked one."""
        with self.transaction(writes=True) as connection:
            for (old,) in connection.execute("SELECT id FROM documents WHERE hash = ?", (content_hash,)).fetchall():
                for table, column in (("documents", "id"), ("texts", "rowid"), ("doubtful", "document")):
                    connection.execute(f"DELETE FROM {table} WHERE {column} = ?", (old,))
            row = (content_hash, len(finder.text), way)
            document = connection.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?)", row).lastrowid
            connection.execute("INSERT INTO texts (rowid, tokens) VALUES (?, ?)", (document, finder.text))
            connection.executemany("INSERT OR IGNORE INTO words (word) VALUES (?)", zip(finder.vocabulary))
            connection.executemany("INSERT INTO doubtful VALUES (?, ?)", ((word, document) for word in finder.doubtful))

    def add_file(self, name: str, way: str, file: IndexedFile) -> None:
        with self.transaction(writes=True) as connection:
            row = (name, way, file.content_hash, file.key, json.dumps(file.warnings))
            connection.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", row)

    def files(self, names: Mapping[K, str], way: str) -> dict[K, IndexedFile]:
        """Those of the named files that are indexed."""
        select = "SELECT hash, key, warnings FROM files WHERE name = ? AND way = ?"
        with self.transaction() as connection:
            rows = {one: connection.execute(select, (name, way)).fetchone() for one, name in names.items() if name}
        return {one: IndexedFile(row[0], row[1], json.loads(row[2])) for one, row in rows.items() if row}

    def holders(self, query: SearchQuery) -> dict[str, list[list[Variant]]]:
        """All documents that hold the query, each with its spellings of each phrase. This reads none of their texts."""
        found: dict[int, list[list[Variant]]] = defaultdict(lambda: [[] for _ in query.phrases])
        with self.transaction() as connection:
            self._refresh_vocabulary(connection)
            for place, phrase in enumerate(query.phrases):
                for variant, (number,) in self._matches(connection, phrase, "rowid"):
                    found[number][place].append(variant)
            names = dict(connection.execute("SELECT id, hash FROM documents"))
        return {names[number]: spellings for number, spellings in found.items() if all(spellings)}

    def search(self, query: SearchQuery, hashes: Collection[str]) -> list[Matches]:
        """Those of the documents that hold the query's whole words, the most relevant first, by BM25."""
        with self.transaction() as connection:
            self._refresh_vocabulary(connection)
            wanted = set(hashes)
            rows = connection.execute("SELECT id, hash, length FROM documents")
            documents = {number: (name, length) for number, name, length in rows if name in wanted}
            counts = [self._counts(connection, phrase, documents) for phrase in query.phrases]
        usual = sum(length for _, length in documents.values()) / max(len(documents), 1)
        found = []
        for number in set.intersection(*map(set, counts)) if counts else ():
            name, length = documents[number]
            damping, relevance = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / usual), 0.0
            for each in counts:
                frequency = each[number][0] + NEAR_WORTH * each[number][1]
                relevance += math.log(1 + len(documents) / len(each)) * frequency / (frequency + damping)
            exact, near = map(sum, zip(*(each[number] for each in counts), strict=True))
            found.append(Matches(name, exact, near, relevance))
        return sorted(found, key=lambda one: (not one.exact, -one.relevance, one.content_hash))

    def clear(self) -> None:
        """Remove the index, and any that an earlier release left."""
        self._remove(keep="")

    def _counts(self, connection: sqlite3.Connection, phrase: Tokens, wanted: Collection[int]) -> dict[int, list[int]]:
        """The exact and the near hits of a phrase, in each wanted document that has any."""
        counts: dict[int, list[int]] = defaultdict(lambda: [0, 0])
        for variant, (number, text) in self._matches(connection, phrase, "rowid, tokens"):
            if number in wanted:
                needle = f" {' '.join(variant.tokens)} "
                counts[number][variant.match is not MatchKind.EXACT] += _occurrences(text, needle)
        return counts

    def _matches(self, connection: sqlite3.Connection, phrase: Tokens, columns: str) -> Iterator[tuple[Variant, Any]]:
        """Each spelling of a phrase, with those columns of each text that holds it."""
        for variant in variants(phrase, self._vocabulary):
            letters = " ".join(variant.tokens)  # which hold no quote, so that in quotes they are one FTS5 phrase
            select, values = f"SELECT {columns} FROM texts WHERE texts MATCH ?", [f'"{letters}"']
            if variant.match is MatchKind.IF_DOUBTFUL:
                select += " AND +rowid IN (SELECT document FROM doubtful WHERE word = ?)"
                values.append(variant.changed)
            yield from ((variant, row) for row in connection.execute(select, values))

    def _refresh_vocabulary(self, connection: sqlite3.Connection) -> None:
        if not connection.execute("SELECT 1 FROM words WHERE id = ? AND word = ?", self._last_word).fetchone():
            self._vocabulary, self._last_word = [], (0, "")  # the index has been cleared
        select = "SELECT max(id), word, group_concat(word, ' ') FROM words WHERE id > ?"
        last, word, added = connection.execute(select, self._last_word[:1]).fetchone()
        if added:
            self._vocabulary += added.split()
            self._last_word = last, word

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[sqlite3.Connection]:
        """Open the index for one transaction. Each release has a file of its own, since its transcripts differ."""
        path = self.folder / f"{code_version(SEARCHING)[:16]}.sqlite3"
        try:
            if not path.exists():
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._remove(keep=path.name)
            with closing(sqlite3.connect(path, BUSY_SECONDS, isolation_level=None)) as connection, connection:
                connection.executescript(SCHEMA + ("BEGIN IMMEDIATE" if writes else "BEGIN"))
                yield connection
        except (sqlite3.Error, OSError) as error:
            log.warning("The search index failed: %s", error)
            if is_corruption(error):
                self.clear()
                raise StoreError("The search index was damaged. Open the folder again to rebuild it") from error
            raise StoreError(f"The search index in {self.folder} cannot be used: {cause_of(error)}") from error

    def _remove(self, keep: str) -> None:
        for path in self.folder.glob("*.sqlite3*"):
            if not (keep and path.name.startswith(keep)):
                path.unlink(missing_ok=True)


def _occurrences(text: str, needle: str) -> int:
    """`str.count` would miss the second of two neighbours, which share a space."""
    return text.count(needle) if needle + needle[1:] not in text else text.replace(needle, needle + " ").count(needle)
