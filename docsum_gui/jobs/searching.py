"""A search of many files from the command line. Those that were searched before are answered from the index."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from docsum_gui.core.errors import StoreError, UnreadableFile
from docsum_gui.core.marking.marks import CORRECTIONS, Marks, of_kind
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.search.hits import Concordance, SearchHit
from docsum_gui.search.query import SearchQuery
from docsum_gui.store.cache import SEARCHING, Cache, key_of
from docsum_gui.store.following import stored_corrections
from docsum_gui.store.index import IndexedFile, SearchIndex
from docsum_gui.store.user_store import UserStore

log = logging.getLogger(__name__)


class Found(NamedTuple):
    hits: list[SearchHit]
    warnings: Sequence[str]


def search_analysis(query: SearchQuery, way: str, analysis: Analysis) -> Found:
    """Search one file on a worker, and index it for the next time. `way` names the options with which it was read."""
    marks = stored_corrections(analysis.source, analysis.content_hash, analysis.layout)
    concordance, warnings = Concordance(*analysis.corrected(marks)), analysis.text_warnings
    name = _name(analysis.source)
    if analysis.cached and (own_hash := content_hash(analysis.source)) == analysis.content_hash:
        key = _key(analysis.source, own_hash, way, marks)
        Cache().save(key, concordance)
        with suppress(StoreError):  # it is logged, and the file is read again next time
            SearchIndex().add(key, concordance.finder)
            SearchIndex().add_file(name, way, IndexedFile(own_hash, key, warnings))
    return Found(concordance.hits(query), warnings)


def search_index(query: SearchQuery, way: str, sources: Sequence[Source], brief: bool) -> dict[Source, Found]:
    """The same for those files that are indexed as they now are. This needs no worker, and opens none of them."""
    index, cache, found = SearchIndex(), Cache(), {}
    try:
        files = index.files({source: _name(source) for source in sources}, way)
        records = UserStore().records([file.content_hash for file in files.values()])
        holders = index.holders(query) if files else {}
    except StoreError as error:
        log.warning("The index is not used: %s", error)
        return {}
    for source, (own_hash, key, warnings) in files.items():
        if key == _key(source, own_hash, way, of_kind(records[own_hash].marks, *CORRECTIONS)):
            if key not in holders:
                found[source] = Found([], warnings)
            elif concordance := cache.load(key):
                found[source] = Found(concordance.hits(query, holders[key], brief), warnings)
    return found


def _key(source: Source, own_hash: str, way: str, marks: Marks) -> str:
    return key_of(own_hash, f"concordance {source.paths[0].suffix} {way} {sorted(marks)}", SEARCHING)


def _name(source: Source) -> str:
    """What tells these files as they now are. It is empty if one is gone."""
    with suppress(UnreadableFile):
        return ascii((str(source.paths[0].absolute()), source.version(), source.touched()))
    return ""
