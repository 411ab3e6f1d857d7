"""What the search index keeps for questions: each document's sentences, and their vectors.

Vectors are made and kept by the block, under a digest of the block's text, so that a long book holds up no worker, and
an edit costs only the blocks that it changes.
"""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.core.words import Ints
from docsum_gui.search.passages import Passages
from docsum_gui.store.index import SearchIndex
from docsum_gui.store.meaning import DIMENSIONS

BLOCK = 128  # sentences: a quarter of a second of the model's time

Block = tuple[str, ...]


class IndexedSentence(NamedTuple):
    text: str
    row: int  # of its first word
    pages: str  # as it is cited: "p. 135"


def blocks_of(texts: Sequence[str]) -> list[Block]:
    return [tuple(texts[start : start + BLOCK]) for start in range(0, len(texts), BLOCK)]


def digest_of(block: Block) -> str:
    return hashlib.sha256(json.dumps(block).encode()).hexdigest()[:32]


def add_passages(content_hash: str, passages: Passages, sentences: Sequence[IndexedSentence]) -> None:
    """Index a document, in place of any earlier reading of it. Never give it a locked one."""
    digests = " ".join(map(digest_of, blocks_of([sentence.text for sentence in sentences])))
    row = (content_hash, digests, passages.keys.tobytes(), passages.length.tobytes(), passages.paragraph.tobytes())
    blocks = (json.dumps(sentences[start : start + BLOCK]) for start in range(0, len(sentences), BLOCK))
    with SearchIndex().transaction(writes=True) as index:
        index.execute("INSERT OR REPLACE INTO passages VALUES (?, ?, ?, ?, ?)", row)
        index.execute("DELETE FROM sentences WHERE hash = ?", (content_hash,))
        index.executemany("INSERT INTO sentences VALUES (?, ?, ?)", ((content_hash, *one) for one in enumerate(blocks)))


def indexed_passages(hashes: Collection[str], with_vectors: bool) -> dict[str, Passages]:
    """Those of the documents that are indexed. One has its vectors only if all of them are made."""
    found = {}
    with SearchIndex().transaction() as index:
        for name in hashes:
            if row := index.execute("SELECT * FROM passages WHERE hash = ?", (name,)).fetchone():
                _, digests, keys, *columns = row
                length, paragraph = (np.frombuffer(column, np.int32) for column in columns)
                vectors = _vectors(index, digests.split()) if with_vectors else None
                found[name] = Passages(np.frombuffer(keys, np.uint32), length, paragraph, vectors)
    return found


def indexed_sentences(places: Sequence[tuple[str, int]]) -> list[IndexedSentence]:
    """The sentences at those places, each a document's hash and a number in it."""
    with SearchIndex().transaction() as index:
        return [_sentences(index, name, number // BLOCK)[number % BLOCK] for name, number in places]


def block_without_vectors(content_hash: str) -> Block:
    """The document's first block that has no vectors yet; empty if there is none."""
    with SearchIndex().transaction() as index:
        for (digests,) in index.execute("SELECT digests FROM passages WHERE hash = ?", (content_hash,)).fetchall():
            for block, digest in enumerate(digests.split()):
                if not index.execute("SELECT 1 FROM vectors WHERE digest = ?", (digest,)).fetchone():
                    return tuple(sentence.text for sentence in _sentences(index, content_hash, block))
    return ()


def kept_vectors(blocks: Sequence[Block]) -> list[Ints | None]:
    with SearchIndex().transaction() as index:
        return [_vectors(index, [digest_of(block)]) for block in blocks]


def keep_vectors(block: Block, vectors: Ints) -> None:
    with SearchIndex().transaction(writes=True) as index:
        index.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?)", (digest_of(block), vectors.tobytes()))


def _sentences(index: sqlite3.Connection, content_hash: str, block: int) -> list[IndexedSentence]:
    select = "SELECT sentences FROM sentences WHERE hash = ? AND block = ?"
    return [IndexedSentence(*one) for one in json.loads(index.execute(select, (content_hash, block)).fetchone()[0])]


def _vectors(index: sqlite3.Connection, digests: Sequence[str]) -> Ints | None:
    rows = [index.execute("SELECT vectors FROM vectors WHERE digest = ?", (one,)).fetchone() for one in digests]
    return np.frombuffer(b"".join(row[0] for row in rows), np.int8).reshape(-1, DIMENSIONS) if all(rows) else None
