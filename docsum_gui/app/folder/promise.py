"""Keeps a folder's "most promising first" order up with the reader's verdicts, off the window's thread."""

from collections.abc import Callable, Sequence

from docsum_gui.app.background import Background
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.fingerprint import Fingerprint
from docsum_gui.app.folder.screening import Promise, Screener
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marks import Verdict


class PromiseOrder:
    """`learned` is called whenever there is a new `promise`."""

    def __init__(self, background: Background, learned: Callable[[], object]) -> None:
        self.promise: Promise[Entry] | None = None
        self._background, self._learned = background, learned
        self._screener: Screener[Entry] = Screener()
        self._added: dict[Entry, Fingerprint] = {}  # not yet given to the screener
        self._verdicts: dict[Entry, Verdict] = {}  # that it last learned from
        self._busy = False

    def add(self, entry: Entry, fingerprint: Fingerprint) -> None:
        self._added[entry] = fingerprint

    def update(self, entries: Sequence[Entry]) -> None:
        """Learn again, if there are new verdicts or new texts and it is not learning already."""

        def learn(added: dict[Entry, Fingerprint]) -> Promise[Entry] | None:
            for entry, fingerprint in added.items():
                self._screener.add(entry, fingerprint)
            return self._screener.learn(verdicts)

        def done(promise: Promise[Entry] | None) -> None:
            self.promise, self._busy = promise, False
            self._learned()

        def failed(error: DocsumError) -> None:
            self._background.report(error)
            done(None)

        if not self._busy:
            verdicts = {entry: verdict for entry in entries if (verdict := entry.verdict)}
            if self._added or verdicts != self._verdicts:
                added, self._added, self._verdicts, self._busy = self._added, {}, verdicts, True
                self._background.on_thread(learn, added, done=done, failed=failed)

    def arrange(self, entries: Sequence[Entry], shown: Sequence[Entry], current: Entry | None) -> list[Entry]:
        """The rows that are `shown` down to the reader's stay as they are. The undecided follow, the best first."""
        scores, listed = self.promise.scores if self.promise else {}, set(entries)
        above = [entry for entry in shown[: shown.index(current) + 1] if entry in listed] if current in shown else []
        rest = listed.difference(above)
        below = sorted((entry for entry in entries if entry in rest), key=lambda entry: -scores.get(entry, 0))
        return above + sorted(below, key=lambda entry: entry.verdict is not None)
