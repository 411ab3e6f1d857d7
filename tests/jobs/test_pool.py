import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import CancelledError, wait
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from docsum_gui.core.errors import WorkerFailed
from docsum_gui.core.words import Words
from docsum_gui.jobs.pool import Lane, Pool
from tests.jobs import worker_tasks
from tests.jobs.worker_tasks import is_gone, wait_until

ROOT = Path(__file__).parents[2]


@pytest.fixture
def pool():
    with Pool(1) as pool:
        yield pool


def test_results_and_errors_come_back_and_chatter_does_not(pool, capfd):
    assert pool.submit(print, "chatter").result() is None
    assert pool.submit(bytes, 3_000_000).result() == bytes(3_000_000)
    with pytest.raises(ZeroDivisionError):
        pool.submit(divmod, 1, 0).result()
    with pytest.raises(RuntimeError, match=r"ValueError.*odd"):
        pool.submit(worker_tasks.fail_unpicklably).result()
    assert capfd.readouterr() == ("", "")


def test_arrays_of_any_size_and_order_arrive_whole_and_writable(pool):
    large = np.arange(600_000, dtype=np.float32).reshape(-1, 4)
    arrays = [large, large.T, large[::2], large[:3], large[:0]]
    arrived = pool.submit(list, arrays).result()
    assert all(np.array_equal(new, old) and new.flags.writeable for new, old in zip(arrived, arrays, strict=True))


def test_a_books_words_travel_as_one_string_and_read_the_same(pool):
    text = ("Où", "", "two\nlines", *(f"w{number}" for number in range(10_000)))
    words = replace(Words.none(), text=text)
    assert b"w7w8w9" in pickle.dumps(words)
    arrived = pool.submit(copy, words).result().text
    assert tuple(arrived) == text
    assert (arrived[0], arrived[-1], arrived[1:4], len(arrived)) == ("Où", "w9999", text[1:4], len(text))


def test_a_call_that_cannot_travel_costs_no_other(pool):
    broken, after = pool.submit(print, bytes(1_000_000), lambda: None), pool.submit(abs, -1)
    with pytest.raises((AttributeError, pickle.PicklingError), match="pickle"):
        broken.result()
    assert after.result() == 1


def test_the_most_urgent_lane_goes_first_and_then_the_oldest(pool):
    old, young, promoted = Lane(pool), Lane(pool), Lane(pool, priority=5)
    with pool._changed:  # nothing starts until all are queued
        times = {lane: lane.submit(time.perf_counter_ns) for lane in (young, promoted, old)}
        promoted.priority = -1
    assert sorted(times, key=lambda lane: times[lane].result()) == [promoted, old, young]


def test_workers_start_as_they_are_needed_up_to_the_number_of_jobs():
    with Pool(2) as pool:
        assert len({pool.submit(os.getpid).result() for _ in range(4)}) == 1
        pool.submit(time.sleep, 600)
        others = [pool.submit(os.getpid) for _ in range(4)]
        assert len({future.result(worker_tasks.PATIENCE) for future in others}) == 1


def test_a_crash_costs_one_task(pool):
    crashed, after = pool.submit(worker_tasks.crash), pool.submit(abs, -1)
    with pytest.raises(WorkerFailed, match="crashed"):
        crashed.result()
    assert after.result() == 1


def test_a_worker_killed_while_idle_costs_nothing(pool):
    pid = pool.submit(os.getpid).result()
    psutil.Process(pid).kill()
    wait_until(lambda: is_gone(pid))
    assert pool.submit(os.getpid).result() != pid


def test_a_hung_worker_is_ended_and_replaced(pool, tmp_path):
    pid = pool.submit(os.getpid).result()
    with pytest.raises(WorkerFailed, match="hung"):
        pool.submit(worker_tasks.hang_in_c, tmp_path / "started", seconds=0.5).result()
    assert is_gone(pid)
    assert pool.submit(abs, -1).result() == 1


def test_cancelling_a_running_task_frees_the_pool_and_leaves_no_draft(pool, tmp_path):
    future = pool.submit(worker_tasks.write_for_ever, tmp_path / "out")
    wait_until(lambda: list(tmp_path.iterdir()))
    assert future.cancel()
    assert wait([future], 0).done
    assert pool.submit(abs, -1).result(worker_tasks.PATIENCE) == 1
    assert not list(tmp_path.iterdir())


def test_closing_cancels_everything_and_ends_the_workers(pool, tmp_path):
    pid = pool.submit(os.getpid).result()
    futures = [pool.submit(worker_tasks.write_for_ever, tmp_path / "out") for _ in range(2)]
    wait_until(lambda: list(tmp_path.iterdir()))
    pool.close()
    assert is_gone(pid)
    assert not list(tmp_path.iterdir())
    for future in (*futures, pool.submit(abs, 1)):
        with pytest.raises(CancelledError):
            future.result(0)


def test_workers_of_an_unguarded_script_go_when_it_is_killed(tmp_path):
    (out := tmp_path / "out").mkdir()
    (script := tmp_path / "script.py").write_text(f"""
import os, pathlib, sys
sys.path.append({str(ROOT)!r})
from docsum_gui.jobs.pool import Pool
from tests.jobs.worker_tasks import write_for_ever
pool = Pool(1)
print(pool.submit(os.getpid).result(), flush=True)
pool.submit(write_for_ever, pathlib.Path({str(out / "sheet")!r})).result()
""")
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        wait_until(lambda: list(out.iterdir()))
        parent.kill()
    wait_until(lambda: is_gone(pid))
    assert not list(out.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for a bundle is a shell script")
def test_a_frozen_build_starts_itself_as_a_worker(tmp_path, monkeypatch):
    (bundle := tmp_path / "docsum").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m docsum_gui "$@"\n')
    bundle.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(bundle))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with Pool(1) as pool:
        assert pool.submit(abs, -1).result() == 1


@pytest.mark.skipif(not hasattr(os, "nice"), reason="needs POSIX priorities")
def test_a_nice_pools_workers_give_way_to_their_parent():
    with Pool(1, niceness=3) as pool:
        assert pool.submit(os.nice, 0).result() == min(os.nice(0) + 3, 19)
