import os
from contextlib import nullcontext

import pytest

from docsum_gui.cli import analyze, learn, summarize
from docsum_gui.jobs.pool import Pool


def move_in(folder, home):
    os.chdir(folder)
    os.environ["DOCSUM_HOME"] = home


@pytest.fixture(scope="package")
def warm_pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture(autouse=True)
def _one_warm_worker(warm_pool, monkeypatch):
    """Calls with `--jobs 1` share a worker, since starting one takes longer than all that they do."""

    submit = warm_pool.submit  # which a test may forbid the command

    def pool(jobs):
        if jobs != 1:
            return Pool(jobs)
        submit(move_in, os.getcwd(), os.environ["DOCSUM_HOME"]).result()  # noqa: PTH109
        return nullcontext(warm_pool)

    for command in (analyze, learn, summarize):
        monkeypatch.setattr(command, "Pool", pool)
