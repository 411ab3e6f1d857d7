"""The inside of a worker process: read a call from standard input, make it, write the outcome to standard output."""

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
from typing import BinaryIO, NoReturn

from docsum_gui.core.errors import DocsumError
from docsum_gui.jobs.ipc import Message

FLAG = "--docsum-worker"  # a frozen build has no interpreter to start, so it starts itself with this
GRACE_SECONDS = 5  # the parent keeps the time; this much later a hung worker concludes that it has no parent
YOUNG_OBJECTS = 20_000  # between collections; at the usual 700 they take a fifth of the time of the imports
LEAVING_SECONDS = 0.5  # for a task that is stopped to remove its half-written files

Calls = queue.SimpleQueue[tuple[float, Message]]  # a time limit and a call


log = logging.getLogger(__name__)


def serve() -> NoReturn:
    """Answer the parent's calls until it leaves. Log records go to it by the same pipe, ahead of each outcome."""
    from docsum_gui.jobs.logs import ForwardingHandler, package_logger

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):  # decoders chatter about damaged files
        os.dup2(nowhere, descriptor)
    gc.set_threshold(YOUNG_OBJECTS)
    package_logger.addHandler(ForwardingHandler(lambda record: Message.of(record).send(replies)))
    package_logger.setLevel(logging.DEBUG)  # the parent chooses
    calls = Calls()
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
        while True:
            _answer(calls, replies, nowhere)
    finally:
        os._exit(0)


def _answer(calls: Calls, replies: BinaryIO, nowhere: int) -> None:
    seconds, call = calls.get()
    # Unlike a thread, this timer fires even while a decoder holds the interpreter's lock.
    faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, file=nowhere, exit=True)
    try:
        function, arguments = call.open()
        del call  # it may hold a whole book
        outcome = Message.of((True, function(*arguments)))
    except Exception as error:
        if not isinstance(error, DocsumError):
            log.exception("A task failed")
        outcome = _failure(error)
    faulthandler.cancel_dump_traceback_later()
    outcome.send(replies)


def _listen(requests: BinaryIO, calls: Calls) -> NoReturn:
    """Queue the calls, and end the worker when the pipe closes, as it does however the parent ends."""
    try:
        while True:
            calls.put((pickle.load(requests), Message.receive(requests)))
    finally:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(LEAVING_SECONDS)
        os._exit(0)


def _failure(error: Exception) -> Message:
    """The outcome of a failed call. Its traceback cannot be pickled, so it travels as a note."""
    note = "In the worker:\n" + "".join(traceback.format_tb(error.__traceback__))
    try:
        error.add_note(note)
        outcome = Message.of((False, error))
        outcome.open()
    except Exception:  # the errors of C libraries often cannot travel
        error = RuntimeError(f"{type(error).__name__}: {error}")
        error.add_note(note)
        outcome = Message.of((False, error))
    return outcome
