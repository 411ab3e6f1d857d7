"""One run of training, kept off the window's thread."""

import logging
from concurrent.futures import CancelledError, Future
from functools import partial
from pathlib import Path
from threading import Event, Thread

from PySide6.QtCore import QObject, Signal, SignalInstance

from docsum_gui.app.application import Application
from docsum_gui.core.errors import DocsumError
from docsum_gui.store.trained import model_location
from docsum_gui.summary.models import load_model
from docsum_gui.training.evaluation import Comparison, compare
from docsum_gui.training.examples import read_dataset
from docsum_gui.training.pairs import PairListing
from docsum_gui.ui.dispatcher import MainThreadDispatcher

log = logging.getLogger(__name__)

PATIENCE = 3600  # seconds for fitting and cross-validating; a thousand documents take a few minutes


class Training(QObject):
    """After `cancel`, no signal follows. With no `kind`, training starts from the model in use."""

    progressed = Signal(int, int)  # pairs read, and pairs in all
    read = Signal(object)  # the problems of the pairs that were left out
    finished = Signal(object)  # a Comparison
    failed = Signal(str)

    def __init__(
        self, application: Application, dispatcher: MainThreadDispatcher, listing: PairListing, kind: str | None
    ) -> None:
        super().__init__()
        self._pool, self._dispatcher = application.background.pool, dispatcher
        self._cancelled = Event()
        self._comparing: Future[Comparison] | None = None
        current = model_location(application.model_name)
        Thread(target=self._run, args=(listing, kind, current), name="docsum training", daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()
        if self._comparing:
            self._comparing.cancel()

    def _run(self, listing: PairListing, kind: str | None, current: str | Path) -> None:
        try:
            dataset = read_dataset(listing, self._pool, partial(self._tell, self.progressed), self._cancelled)
            self._tell(self.read, dataset.problems)
            self._comparing = self._pool.submit(compare, dataset.examples, kind, load_model(current), seconds=PATIENCE)
            if self._cancelled.is_set():
                self._comparing.cancel()
            self._tell(self.finished, self._comparing.result())
        except CancelledError:
            pass
        except DocsumError as error:
            self._tell(self.failed, str(error))
        except Exception as error:
            log.exception("Training failed")
            self._tell(self.failed, f"A fault in docsum: {error!r}")

    def _tell(self, signal: SignalInstance, *arguments: object) -> None:
        self._dispatcher.post(lambda: None if self._cancelled.is_set() else signal.emit(*arguments))
