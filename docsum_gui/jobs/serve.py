"""The inside of a worker process: read a pickled call from standard input, make it, and write back the outcome."""

import faulthandler
import gc
import logging
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO, NoReturn

from docsum_gui.core.errors import DocsumError

FLAG = "--docsum-worker"  # a frozen build has no interpreter to start, so it starts itself with this
GRACE_SECONDS = 5  # the parent keeps the time; this much later a hung worker concludes that it has no parent
# New objects that set off a collection. Within a task only more than the imports make, or a page's letters.
YOUNG_OBJECTS, YOUNG_AT_REST = 300_000, 10_000
IDLE_SECONDS = 0.5  # without a task, after which the next is unlikely to be the next page
LEAVING_SECONDS = 0.5  # for a task that is stopped to remove its half-written files
# On Windows no other signal wakes a task that waits, and no Ctrl-C reaches a worker, which has a console of its own.
LEAVE = signal.SIGINT if sys.platform == "win32" else signal.SIGTERM

Call = tuple[float, Callable[..., Any], tuple[Any, ...]]  # a time limit in seconds, a function and its arguments

log = logging.getLogger(__name__)


def serve() -> NoReturn:
    """Answer the parent's calls until it hangs up. Log records go to it by the same pipe, ahead of each outcome."""
    from docsum_gui.jobs.logs import ForwardingHandler, package_logger

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):  # decoders chatter about damaged files
        os.dup2(nowhere, descriptor)

    def reply(pickled: bytes) -> None:
        replies.write(pickled)
        replies.flush()

    package_logger.addHandler(ForwardingHandler(lambda record: reply(pickle.dumps(record))))
    package_logger.setLevel(logging.DEBUG)  # the parent chooses
    calls: queue.SimpleQueue[Call] = queue.SimpleQueue()
    try:
        signal.signal(LEAVE, lambda *_: sys.exit())
        threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
        while True:
            reply(_outcome(*_next_call(calls), nowhere))
    finally:
        os._exit(0)


def _next_call(calls: queue.SimpleQueue[Call]) -> Call:
    """Wait for it. On Windows an idle worker lets go of its file, which could not be moved or deleted while open."""
    try:
        return calls.get(timeout=IDLE_SECONDS if sys.platform == "win32" else None)
    except queue.Empty:
        from docsum_gui.pages.files import close_kept

        close_kept()
        return calls.get()


def _outcome(seconds: float, function: Callable[..., Any], arguments: tuple[Any, ...], nowhere: int) -> bytes:
    """Whether the call succeeded, and its result or error, pickled."""
    # Unlike a thread, this timer fires even while a decoder holds the interpreter's lock.
    faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, file=nowhere, exit=True)
    gc.set_threshold(YOUNG_OBJECTS)
    modules = len(sys.modules)
    try:
        return pickle.dumps((True, function(*arguments)), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        if not isinstance(error, DocsumError):
            log.exception("A task failed")
        return _failure(error)
    finally:
        faulthandler.cancel_dump_traceback_later()
        if len(sys.modules) > modules:
            gc.freeze()  # what was imported lives for good, and need never be searched for cycles
        gc.set_threshold(YOUNG_AT_REST)


def _listen(requests: BinaryIO, calls: queue.SimpleQueue[Call]) -> NoReturn:
    """Queue the calls, and end the worker when the pipe closes, as it does however the parent ends."""
    try:
        while True:
            calls.put(pickle.load(requests))
    except EOFError:
        pass
    except Exception:
        log.exception("A call could not be read")
    finally:
        signal.raise_signal(LEAVE) if sys.platform == "win32" else os.kill(os.getpid(), LEAVE)
        time.sleep(LEAVING_SECONDS)
        os._exit(0)


def _failure(error: Exception) -> bytes:
    """The outcome of a failed call. Its traceback cannot be pickled, so it travels as a note."""
    note = "In the worker:\n" + "".join(traceback.format_tb(error.__traceback__))
    try:
        error.add_note(note)
        pickle.loads(outcome := pickle.dumps((False, error)))
    except Exception:  # the errors of C libraries often cannot travel
        error = RuntimeError(f"{type(error).__name__}: {error}")
        error.add_note(note)
        outcome = pickle.dumps((False, error))
    return outcome
