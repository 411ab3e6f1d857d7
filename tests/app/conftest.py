"""An application on real workers, with a queue in place of the window's event loop."""

import queue
import shutil
from functools import partial

import pytest

from docsum_gui.app import ranked_document
from docsum_gui.app.application import Application, ExportChoice
from docsum_gui.app.background import State
from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.source import Source


class Harness:
    def __init__(self, pool):
        self._pool = pool
        self.start()

    def start(self):
        self._calls, self.problems = queue.SimpleQueue(), []
        self.application = Application(self._calls.put, self._pool)
        self.application.background.problems.connect(self.problems.append)

    def restart(self):
        self.application.close()
        self.start()

    def until(self, condition):
        while not condition():
            self._calls.get(timeout=60)()

    def open(self, *paths):
        session = self.application.open(Source(paths))
        self.until(lambda: session.state is not State.ANALYZING)
        return session

    def find(self, session, typed):
        found = []
        session.text.find(typed, found.append)
        self.until(lambda: found)
        return [tuple(hit.rows) for hit in found[0] if hit.exact]

    def export(self, kind, items, path, topic=""):
        choice = ExportChoice(kind, items, topic=topic)
        return self.outcome(partial(self.application.export, choice, path, progress=lambda done, total: None))

    def outcome(self, start):
        """What is given to the `done` or `failed` callback."""
        results = []
        start(done=results.append, failed=results.append)
        self.until(lambda: results)
        return results[0]


@pytest.fixture(scope="package")
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture
def harness(pool, monkeypatch):
    """To save time, no words are cut in advance."""
    monkeypatch.setattr(ranked_document, "LOOKAHEAD", 0)
    harness = Harness(pool)
    yield harness
    harness.application.close()


@pytest.fixture
def other_window(pool):
    harness = Harness(pool)
    yield harness
    harness.application.close()


@pytest.fixture
def article(printed_pdf, tmp_path):
    return shutil.copy(printed_pdf, tmp_path / "article.pdf")
