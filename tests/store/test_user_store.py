import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from docsum_gui.core.errors import StoreError
from docsum_gui.core.marking.anchors import Spot
from docsum_gui.core.marking.marks import Mark, MarkKind, Verdict
from docsum_gui.store import database
from docsum_gui.store.records import Place, Record, Settings
from docsum_gui.store.user_store import MAX_RECENT, UserStore

NONE = frozenset()


def mark(page, kind=MarkKind.PIN):
    return Mark(kind, (Spot(page, 0.1, 0.2, 0.3, 0.4),))


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def file(home):
    return home / "data" / "shelf.sqlite3"


@pytest.fixture
def reports():
    return []


@pytest.fixture
def user_store(reports):
    user_store = UserStore(reports.append)
    user_store.change_marks("a", NONE, frozenset({mark(0), mark(1)}))
    return user_store


def install(version, file):
    file.parent.mkdir()
    shutil.copy(Path(__file__).parent / "fixtures" / f"shelf-{version}.sqlite3", file)
    return file.read_bytes()


FIRST_MARKS = frozenset(
    {
        Mark(MarkKind.PIN, (Spot(0, 0.1, 0.2, 0.15, 0.21), Spot(1, 0.1, 0.1, 0.2, 0.11))),
        Mark(MarkKind.REJECT, (Spot(2, 0.5, 0.5, 0.6, 0.51),)),
        Mark(MarkKind.START, (Spot(0, 0.1, 0.1, 0.2, 0.11),)),
        Mark(MarkKind.END, (Spot(3, 0.8, 0.7, 0.9, 0.71),)),
    }
)
WORD = (Spot(4, 0.1, 0.1, 0.2, 0.11),)
SECOND_MARKS = FIRST_MARKS | {
    Mark(MarkKind("part_start"), WORD),
    Mark(MarkKind("part_join"), (Spot(6, 0.1, 0.1, 0.2, 0.11),)),
    Mark(MarkKind("part_name"), WORD, "Order"),
    Mark(MarkKind("part_genre"), WORD, "judgment"),
    Mark(MarkKind("part_verdict"), WORD, "keep"),
    Mark(MarkKind("part_note"), WORD, "Sealed?"),
    Mark(MarkKind("highlight"), WORD, "Two lines,\nand “quotes”"),
    Mark(MarkKind("turn"), (Spot(5, 0.0, 0.0, 1.0, 1.0),), "3"),
    *(Mark(MarkKind("tag"), (), tag) for tag in ("tax", "1931")),
    *(Mark(MarkKind(kind), (), f"The {kind}") for kind in ("note", "title", "authors", "date", "source")),
}
THIRD_MARKS = SECOND_MARKS | {
    Mark(MarkKind("highlight"), WORD, "From another window"),
    Mark(MarkKind("spelling"), WORD, "Müller,"),
    Mark(MarkKind("type"), (), "book"),
    Mark(MarkKind("sentence_end"), WORD),
    Mark(MarkKind("sentence_join"), (Spot(6, 0.1, 0.1, 0.2, 0.11),)),
    Mark(MarkKind("page_number"), (Spot(5, 0.0, 0.0, 1.0, 1.0),), "xii"),
}
STORED = {
    1: Record(FIRST_MARKS, 9, Place(2, 0.25, 1.5), Verdict.MAYBE),
    2: Record(SECOND_MARKS, 9, Place(2, 0.25, 1.5), Verdict.MAYBE, part=1, part_length=3),
    3: Record(THIRD_MARKS, 9, Place(2, 0.25, 1.5), Verdict.MAYBE, part=1, part_length=3),
}


@pytest.mark.parametrize("version", range(1, database.VERSION + 1))
def test_a_store_of_every_version_opens_whole_before_and_after_its_first_change(version, file):
    before = install(version, file)
    for changed in (False, True):
        assert UserStore().record("ab" * 32) == STORED[version]
        assert UserStore().recent() == [(Path("Müller.pdf"),), (Path("scans/1.png"), Path("scans/2.png"))]
        assert UserStore().settings() == Settings("kupiec", 4, "letter", False, True, "deu", {"theme": "dark"})
        assert (file.read_bytes() != before) == changed
        UserStore().set_field("another", "verdict", Verdict.KEEP)
    UserStore().change_marks("ab" * 32, STORED[version].marks, NONE)
    assert not UserStore().record("ab" * 32).marks


def test_a_migration_first_copies_the_store(file):
    install(1, file)
    UserStore().set_field("ab" * 32, "verdict", Verdict.SKIP)
    [copy] = file.parent.glob("shelf-version-1-*")
    assert execute(copy, "SELECT verdict, (SELECT * FROM pragma_user_version) FROM documents") == [("maybe", 1)]
    assert execute(file, "SELECT verdict, (SELECT * FROM pragma_user_version) FROM documents") == [("skip", 3)]


def test_a_mistyped_migration_leaves_all_as_it_was(file, reports, monkeypatch):
    before, (first, second, _) = install(1, file), database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", (first, (*second, "ALTER TABEL marks")))
    with pytest.raises(StoreError, match="syntax error"):
        UserStore(reports.append).set_field("a", "verdict", Verdict.KEEP)
    assert [path.read_bytes() for path in file.parent.iterdir()] == [before]
    assert not reports


def test_a_mistyped_query_is_no_damage(user_store, file, reports):
    with pytest.raises(StoreError, match="no such column"):
        user_store.set_field("a", "lenght", 3)
    assert (list(file.parent.iterdir()), reports) == ([file], [])
    assert user_store.record("a").marks == {mark(0), mark(1)}


def test_a_title_from_another_instance_is_replaced_but_no_note_or_tag(user_store):
    for text in ("one", "two"):
        new = {Mark(MarkKind.TITLE, (), text), Mark(MarkKind.HIGHLIGHT, WORD, text), Mark(MarkKind.TAG, (), text)}
        UserStore().change_marks("b", NONE, frozenset(new))
    assert user_store.record("b").marks == {*new, Mark(MarkKind.TAG, (), "one"), Mark(MarkKind.HIGHLIGHT, WORD, "one")}


@pytest.mark.parametrize("version", range(1, database.VERSION + 1))
def test_salvage_goes_on_past_a_bad_page(version, file, reports):
    install(version, file)
    hashes = [f"{number:064}" for number in range(1000)]
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.executemany("INSERT INTO documents (hash, verdict) VALUES (?, 'keep')", zip(hashes))
    data = bytearray(file.read_bytes())
    start = data.rindex(f"{hashes[100]}keep".encode()) // 4096 * 4096
    lost = data[start : start + 4096].count(b"keep")
    data[start : start + 4096] = bytes(4096)
    file.write_bytes(data)
    records = UserStore(reports.append).records([*hashes, "ab" * 32])
    assert 0 < lost < 60
    assert sum(record.verdict is Verdict.KEEP for record in records.values()) == 1000 - lost
    assert records["ab" * 32] == STORED[version]
    assert len(reports) == 1


def test_reading_creates_nothing(home):
    assert (UserStore().record("a"), UserStore().settings(), UserStore().recent()) == (Record(), Settings(), [])
    assert not list(home.iterdir())


def test_recent_files_are_few_distinct_and_latest_first(user_store):
    names = [*map(str, range(MAX_RECENT + 1)), "caf\udce9.pdf", "5"]
    for name in names:
        user_store.remember([Path(name)])
    recent = [str(path) for (path,) in user_store.recent()]
    assert recent[:3] == ["5", "caf\udce9.pdf", str(MAX_RECENT)]
    assert len(recent) == len(set(recent)) == MAX_RECENT


def test_instances_that_write_at_once_lose_nothing():
    def write(first):
        for page in range(first, first + 8):
            UserStore().change_marks("a", NONE, frozenset({mark(page), mark(page, MarkKind.START)}))

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(write, (0, 8, 16)))
    marks = UserStore().record("a").marks
    assert marks > {mark(page) for page in range(24)}
    assert len(marks) == 25  # with one start


def test_a_kill_during_a_save_leaves_the_marks_whole(user_store, file, reports):
    script = (
        "import os, sqlite3, sys; store = sqlite3.connect(sys.argv[1]); store.execute('PRAGMA cache_size = 1')\n"
        "store.execute('DELETE FROM marks'); store.execute('INSERT INTO recent VALUES (zeroblob(500000))'); os._exit(9)"
    )
    before = file.read_bytes()
    subprocess.run([sys.executable, "-c", script, file])
    assert file.read_bytes() != before
    assert user_store.record("a").marks == {mark(0), mark(1)}
    assert not reports


@pytest.mark.parametrize(
    ("fault", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "readonly database")]
)
def test_a_full_or_read_only_disk_is_named_and_changes_nothing(fault, cause, user_store, monkeypatch, reports):
    def connect(*arguments, connect=sqlite3.connect, **keywords):
        connection = connect(*arguments, **keywords)
        connection.execute(f"PRAGMA {fault}")
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)
    with pytest.raises(StoreError, match=cause):
        user_store.change_marks("a", frozenset({mark(0)}), frozenset(map(mark, range(1, 400))))
    assert user_store.record("a").marks == {mark(0), mark(1)}
    assert not reports


def test_a_store_from_a_newer_version_is_left_untouched(user_store, file):
    execute(file, "PRAGMA user_version = 99")
    before = file.read_bytes()
    for use in (lambda: user_store.record("a"), lambda: user_store.set_field("a", "verdict", Verdict.KEEP)):
        with pytest.raises(StoreError, match="newer docsum"):
            use()
    assert [path.read_bytes() for path in file.parent.iterdir()] == [before]


@pytest.mark.parametrize(
    ("damage", "kept"),
    [(lambda data: b"junk" * 50 + data[200:], NONE), (lambda data: data[:-8192], {mark(0), mark(1)})],
)
def test_a_damaged_store_is_set_aside_reported_and_salvaged(damage, kept, user_store, file, reports):
    user_store.remember([Path("x" * 9000)])  # which fills the last pages
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert user_store.settings() == Settings()
    [aside] = file.parent.glob("shelf-damaged-*")
    assert aside.read_bytes() == damaged
    assert len(reports) == 1 and str(aside) in reports[0]
    user_store.change_marks("a", NONE, frozenset({mark(5)}))
    assert user_store.record("a").marks == {mark(5), *kept}


def test_a_damaged_mark_is_set_aside_and_the_others_stay(user_store, file, reports):
    execute(file, "UPDATE marks SET anchor = '[[1, 0.1' WHERE anchor LIKE '[[1%'")
    assert user_store.record("a").marks == user_store.record("a").marks == {mark(0)}
    assert execute(file, "SELECT anchor FROM damaged_marks") == [("[[1, 0.1",)]
    assert len(reports) == 1


def test_senseless_values_give_way_to_defaults(user_store, file):
    user_store.change_settings({"paper": "scroll", "length": -1, "figures": "yes", "model": "kupiec", "later": 1})
    execute(file, "INSERT INTO documents VALUES ('b', 'burn', 'many', '[0, NaN, 1.0]', -1, 0, 0)")
    assert user_store.settings() == Settings(model="kupiec")
    assert user_store.record("b") == Record()
