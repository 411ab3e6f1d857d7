"""Lets the reader's work follow a document into another file whose pages look the same. This runs on a worker."""

import glob
import hashlib
import logging
import mmap
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.errors import StoreError, UnreadableFile
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.anchors import Anchor, Spot, fitting, fractions
from docsum_gui.core.marking.annotations import unplaced, unplaced_subject, with_words
from docsum_gui.core.marking.marks import BOUNDS, CORRECTIONS, QUOTED, Mark, MarkKind, Marks, of_kind
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store import appearance
from docsum_gui.store.appearance import AREAS, PAGE, PageMatch, Pages
from docsum_gui.store.folders import data_folder
from docsum_gui.store.layer_marks import on_print
from docsum_gui.store.records import Record
from docsum_gui.store.user_store import UserStore, merge

log = logging.getLogger(__name__)

EXCERPT = 1 / 3  # of the longer file's pages; with fewer shared, one is cut from the other or bound into it
TELLING_WORDS, TELLING_SHARE = 5, 0.7  # so many words of an anchor, in their very boxes, are no chance
END_OF_REVISION = re.compile(rb"%%EOF")  # a viewer that adds a comment appends to the file
LINE_END_BYTES = 2


class MarkedFile(NamedTuple):
    """A file with work on it, and where its pages are in the new one."""

    content_hash: str
    path: Path
    pages: Pages
    matches: Mapping[int, PageMatch]
    whole: bool  # it is the same document, so that also what is said of all of it follows
    identical: bool = False  # page for page


def followed_record(source: Source, layout: Layout | None, report: Callable[[str], None]) -> Record:
    """A file's record for an export. With a layout, work follows, and each mark that has no place is reported."""
    store, own_hash = UserStore(report), content_hash(source)
    record = store.record(own_hash)
    if layout is None:
        return record
    try:
        record = follow(store, source, own_hash, layout, describe=record.has_work)
    except StoreError as error:  # a store that can only be read still serves
        report(f"Marks on other copies of this document were not looked for. {error}")
    for mark in unplaced(layout, record.marks):
        report(": ".join(filter(None, (unplaced_subject(mark), " ".join(mark.text.split())))))
    return record


def needs_all_pages(source: Source, some: Layout) -> bool:
    """Whether marks on pages that were not read may bear on those that were, or work may follow from another file."""
    store, own_hash = UserStore(), content_hash(source)
    if of_kind((record := store.record(own_hash)).marks, *BOUNDS, MarkKind.PAGE_NUMBER):
        return True
    if record.document:
        return False
    known = [_unpacked(stored, AREAS) for *_, stored in store.described()]
    if known and any(appearance.may_share_pages(appearance.word_areas(some), known)):
        return True
    pages = cache(partial(appearance.describe_pages, source))
    return any(_undescribed(store, source, own_hash, some, pages, by_boxes=True))


def stored_corrections(source: Source, own_hash: str | None, layout: Layout) -> Marks:
    """The reader's corrections of a file's text. There are none without a hash, as when the cache is off."""
    try:
        marks = follow(UserStore(), source, own_hash, layout, describe=False).marks if own_hash else frozenset()
    except StoreError as error:
        log.warning("Corrections are not followed: %s", error)
        return frozenset()
    return of_kind(marks, *CORRECTIONS)


def record_words(own_hash: str, document: Document, transcript: Transcript) -> None:
    """Store the words under those of a file's marks that lack them. Never give it a locked file."""
    try:
        if bare := frozenset(mark for mark in of_kind(UserStore().record(own_hash).marks, *QUOTED) if not mark.words):
            UserStore().keep_words(own_hash, with_words(document, transcript, bare))
    except StoreError as error:
        log.warning("The words of some marks are not stored: %s", error)


def follow(store: UserStore, source: Source, own_hash: str, layout: Layout, describe: bool) -> Record:
    """A file's record. The first time, it takes over the work on files like it.

    If it does, or with `describe`, its own pages are described, so that its work can follow in turn.
    """
    record = store.record(own_hash)
    if record.document:
        return record
    if (marks := on_print(source, layout, record.marks)) != record.marks:
        store.change_marks(own_hash, record.marks, marks)
        record = store.record(own_hash)
    areas, pages = cache(partial(appearance.word_areas, layout)), cache(partial(appearance.describe_pages, source))
    known = [(one, path, _unpacked(stored, AREAS)) for one, path, stored in store.described()]
    near = appearance.may_share_pages(areas(), [its_areas for *_, its_areas in known]) if known else []
    found = list(_undescribed(store, source, own_hash, layout, pages, by_boxes=not any(near)))
    for (one, path, its_areas), is_near in zip(known, near, strict=True):
        if is_near or _named_alike(path, source.paths[0]):
            old = _unpacked(store.pages_of(one), PAGE)
            found += _compared(one, path, old, len(its_areas), source, layout, pages())
    inherited, same_as, taken, lost = Record(), None, set[int](), [np.empty(0, PAGE)]
    for file in sorted(found, key=lambda file: (not file.whole, file.path != source.paths[0])):
        if taken.isdisjoint(here := {match.page for match in file.matches.values()}):
            if file.identical:
                same_as, lost = file.content_hash, [file.pages[len(layout.pages) :]]
                break
            moved, missing = _moved(store.record(file.content_hash), file, len(layout.pages) + sum(map(len, lost)))
            inherited, taken, lost = merge(inherited, moved), taken | here, [*lost, missing]
    if not (describe or same_as or inherited.has_work):
        return record
    description = areas().tobytes(), np.concatenate([pages()[0], *lost]).tobytes()
    if content_hash(source) != own_hash:
        raise UnreadableFile(f"{source.name} changed while it was being read: open it again")
    store.add_file(own_hash, source.paths[0], *description, same_as, inherited)
    return store.record(own_hash)


def work_before_alteration(store: UserStore, source: Source, layout: Layout) -> Record | None:
    """The work on the file that lay at this path before, if this is that one with a stamp, a bar or other entries.

    Only the reader can tell which, so nothing is stored.
    """
    for one, path, _ in store.described():
        if path == source.paths[0] and (record := store.record(one)).has_work:
            old = _unpacked(store.pages_of(one), PAGE)
            same, altered = appearance.match_pages(old, appearance.describe_pages(source), same_name=True)
            file = MarkedFile(one, path, old, same | altered, whole=True)
            return _moved(record, file, len(layout.pages))[0] if file.matches else None
    return None


def _undescribed(
    store: UserStore, source: Source, own_hash: str, layout: Layout, pages: Callable[[], Pages], by_boxes: bool
) -> Iterator[MarkedFile]:
    """Find work on files whose pages were never described: by the file itself, or else by the boxes of marked words."""
    anchors = {one: own for one, own in store.undescribed().items() if one != own_hash}
    if not anchors:
        return
    path, rows = source.paths[0], np.arange(len(layout.words))
    locate = partial(_locate, layout.pages_of(rows), fractions(layout, rows))
    fit = {one for one, own in anchors.items() if by_boxes and any(map(locate, own))}
    beside = path.parent.glob("*.*" if fit else glob.escape(re.split(r"\W", path.stem)[0]) + "*.*")
    others = [(other,) for other in beside if fit or _named_alike(other, path)] + (store.recent() if fit else [])
    with _revision(path, anchors) as revision:
        for one, original in _hashed(Source(paths, source.password) for paths in [*revision, *others]):
            if anchors.pop(one, None) is not None:
                try:
                    old = appearance.describe_pages(original)[0]
                except UnreadableFile as error:
                    log.info("A file with marks cannot be compared: %s", error)
                    continue
                place = path if original.paths in revision else original.paths[0]
                yield from _compared(one, place, old, len(old), source, layout, pages())
    for one in fit.intersection(anchors):
        marks = [mark for mark in store.record(one).marks if mark.anchor]
        matches = {page: match for mark in marks for page, match in locate(mark.anchor).items()}
        missed = {page for mark in marks for page, _ in _telling(mark.anchor)} - matches.keys()
        marked = {spot.page for mark in marks for spot in mark.anchor}
        for page in marked - missed - matches.keys() if matches else ():  # it has moved as the nearest has
            nearest = min(matches, key=lambda other: abs(other - page))
            if (moved := page + matches[nearest].page - nearest) in range(len(layout.pages)):
                matches[page] = PageMatch(moved, 0)
        if matches:
            yield MarkedFile(one, path, np.empty(0, PAGE), matches, whole=True)


def _compared(
    old_hash: str, path: Path, old: Pages, count: int, source: Source, layout: Layout, new: Pages
) -> Iterator[MarkedFile]:
    """The old file, of `count` pages, if it is the same document or one holds the other."""
    matches, altered = appearance.match_pages(old, new, _named_alike(path, source.paths[0]))
    before, after = appearance.inked(old[:count]), appearance.inked(new[0])
    shared = len(matches.keys() & before)
    if altered or 2 * shared <= min(len(before), len(after)):
        return
    # Files that are made from one template share their later pages.
    matched = {match.page for match in matches.values()}
    if layout.route == "text" and before[0] not in matches and after[0] not in matched:
        return
    whole = path == source.paths[0] or shared >= EXCERPT * max(len(before), len(after))
    in_place = before == after and matches == {page: (page, 0) for page in before}
    identical = in_place and np.array_equal(old["typed"][:count], new["typed"][0])
    yield MarkedFile(old_hash, path, old, matches, whole, identical)


def _moved(record: Record, file: MarkedFile, end: int) -> tuple[Record, Pages]:
    """A record for the new file, and the old pages with marks that it lacks. Those are numbered from `end` on."""
    missing = sorted({spot.page for mark in record.marks for spot in mark.anchor} - file.matches.keys())
    matches = {**file.matches, **{page: PageMatch(end + index, 0) for index, page in enumerate(missing) if file.whole}}
    marks = (mark for mark in record.marks if file.whole or (mark.anchor and mark.kind not in BOUNDS))
    moved = frozenset(_moved_mark(mark, matches) for mark in marks if all(spot.page in matches for spot in mark.anchor))
    if not file.whole:
        return Record(moved), file.pages[:0]
    place = record.place and (match := file.matches.get(record.place.page)) and record.place._replace(page=match.page)
    lost = np.append(file.pages, np.zeros(1, PAGE))[[min(page, len(file.pages)) for page in missing]]  # or else a blank
    return replace(record, marks=moved, place=place, part=None), lost


def _moved_mark(mark: Mark, matches: Mapping[int, PageMatch]) -> Mark:
    def moved(spot: Spot) -> Spot:
        page, turns = matches[spot.page]
        for _ in range(turns):
            spot = Spot(page, round(1 - spot.y1, 5), spot.x0, round(1 - spot.y0, 5), spot.x1)
        return spot._replace(page=page)

    if mark.kind is MarkKind.TURN and mark.text.isdecimal():
        mark = replace(mark, text=str((int(mark.text) - matches[mark.anchor[0].page].turns) % 4))
    return replace(mark, anchor=tuple(map(moved, mark.anchor)))


def _telling(anchor: Anchor) -> Iterator[tuple[int, Floats]]:
    """The pages on which an anchor has enough words to be told by their boxes, each with those boxes."""
    for page, group in groupby(anchor, lambda spot: spot.page):
        if len(spots := np.array(tuple(group))[:, 1:]) >= TELLING_WORDS:
            yield page, spots


def _locate(pages: Ints, boxes: Floats, anchor: Anchor) -> dict[int, PageMatch]:
    """The pages on which words have the boxes of an anchor's."""
    found = {}
    for page, spots in _telling(anchor):
        for other in sorted(set(pages[fitting(spots[:2], boxes).any(axis=0)].tolist()), key=lambda p: -abs(p - page)):
            if fitting(spots, boxes[pages == other]).any(axis=1).mean() >= TELLING_SHARE:
                found[page] = PageMatch(other, 0)
    return found


@contextmanager
def _revision(path: Path, hashes: Collection[str]) -> Iterator[list[tuple[Path, ...]]]:
    """A passing copy of the file as it was before something was appended, if it then had one of those hashes."""
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        marks = END_OF_REVISION.finditer(content) if path.suffix.lower() == ".pdf" else ()
        ends = [end for mark in marks for end in range(mark.end(), mark.end() + LINE_END_BYTES + 1)]
        digest = hashlib.sha256()
        for start, end in pairwise([0, *ends]):
            digest.update(content[start:end])
            if digest.hexdigest() in hashes:
                with TemporaryDirectory(dir=data_folder()) as folder:
                    (copy := Path(folder, path.name)).write_bytes(content[:end])
                    yield [(copy,)]
                return
    yield []


def _hashed(sources: Iterable[Source]) -> Iterator[tuple[str, Source]]:
    for source in sources:
        try:
            yield content_hash(source), source
        except UnreadableFile as error:
            log.debug("Not compared: %s", error)


def _named_alike(one: Path, other: Path) -> bool:
    """Whether one is named like a copy of the other: "a.tif" and "a (2).pdf", but not "a1" and "a12"."""
    shorter, longer = sorted((one.stem.casefold(), other.stem.casefold()), key=len)
    return longer.startswith(shorter) and not longer[len(shorter) :][:1].isalnum()


def _unpacked(stored: object, item: np.dtype) -> Pages:
    """A damaged description counts as that of no pages."""
    return np.frombuffer(stored if isinstance(stored, bytes) and len(stored) % item.itemsize == 0 else b"", item)
