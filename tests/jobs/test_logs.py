"""What reaches the log, and what must not."""

import logging

import pytest

from docsum_gui.core.errors import WorkerFailed
from docsum_gui.jobs import logs
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.store.cache import Cache
from tests.jobs import worker_tasks

log = logging.getLogger("docsum_gui.test")


@pytest.fixture(autouse=True)
def _logging(home, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 4000)
    logs.start_logging()


def test_a_workers_error_is_logged_with_its_place_but_without_the_words_it_quotes():
    word = "varnaby".title()
    with Pool(1) as pool:
        with pytest.raises(KeyError):
            pool.submit(worker_tasks.look_up, word).result()
        with pytest.raises(WorkerFailed):
            pool.submit(worker_tasks.crash).result()
    log.warning("Failed: %s", ValueError(word))
    logged = logs.log_path().read_text()
    assert "in look_up" in logged
    assert "KeyError" in logged
    assert "crashed or was killed, with status 9" in logged
    assert "Failed: ValueError" in logged
    assert word not in logged


def test_a_fault_in_the_text_route_is_told_and_logged_and_not_cached(printed_pdf):
    with Pool(1) as pool:
        pool.submit(worker_tasks.break_the_text_route).result()
        layout = start(pool, Request(Source((printed_pdf,)))).result().layout
    assert layout.route == "image"
    assert "Read without its text layer through a fault in docsum: pages 1-2" in layout.warnings[0]
    assert "in look_up" in logs.log_path().read_text()
    assert not list(Cache().folder.glob("*"))


def test_the_log_rotates():
    for number in range(500):
        log.warning("Record %d", number)
    assert len(list(logs.log_path().parent.glob("docsum.log*"))) == 1 + logs.OLDER_FILES
    assert logs.log_path().read_text().endswith("Record 499\n")


def test_only_verbose_shows_the_steps(capsys):
    log.debug("quiet")
    logs.start_logging(verbose=True)
    log.debug("loud")
    logged, shown = logs.log_path().read_text(), capsys.readouterr().err
    logs.start_logging()
    assert logged == shown
    assert ("quiet" in logged, "loud" in logged) == (False, True)
