"""Background work in groups that can be cancelled."""

import queue
import threading
from concurrent.futures import Future

import pytest

from docsum_gui.app.background import Background, Tasks


@pytest.fixture
def posted():
    return queue.SimpleQueue()


@pytest.fixture
def tasks(posted):
    return Tasks(Background(posted.put, pool=None))


def deliver(posted):
    while not posted.empty():
        posted.get()()


def test_what_is_already_on_its_way_does_not_arrive_after_cancel(tasks, posted):
    arrived, futures = [], {key: Future() for key in "abc"}
    for key, future in futures.items():
        tasks.watch(future, arrived.append, key=key)
    progress = tasks.relayed(arrived.append)
    for key in "ab":
        futures[key].set_result(key)
    progress("early")
    tasks.cancel("a")
    deliver(posted)
    assert (arrived, tasks.keys) == (["b", "early"], ["c"])
    progress("late")
    tasks.cancel()
    deliver(posted)
    assert (arrived, tasks.busy, futures["c"].cancelled()) == (["b", "early"], False, True)


def test_a_long_task_is_told_to_stop_and_its_unforeseen_error_is_explained(tasks, posted):
    stopped, errors = threading.Event(), []
    tasks.on_own_thread(stopped.wait, stopped.set)
    tasks.cancel()
    assert stopped.is_set()
    tasks.on_own_thread(lambda: 1 / 0, stopped.set, failed=errors.append)
    while not errors:
        posted.get(timeout=60)()
    assert "A fault in docsum: ZeroDivisionError" in str(errors[0])
