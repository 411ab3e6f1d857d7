"""The command line. Exit status: 0 if all went well, 1 if anything failed, 2 for a wrong call."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from docsum_gui.core.errors import DocsumError, InvalidModel, cause_of
from docsum_gui.jobs import serve

FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if list(arguments) == [serve.FLAG]:
        serve.serve()
    if sys.platform == "win32" and isinstance(sys.stderr, io.TextIOWrapper):  # a pipe would get the ANSI code page
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _run(arguments)
    except DocsumError as error:
        print(f"docsum: {error}", file=sys.stderr)
        return WRONG_CALL if isinstance(error, InvalidModel) else FAILED
    except KeyboardInterrupt:
        print("docsum: interrupted", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:  # mostly a full disk, or a reader such as `head` that has had enough
        if not isinstance(error, BrokenPipeError):
            print(f"docsum: {error.filename or 'standard output'}: {cause_of(error)}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again on leaving
        return FAILED
    except Exception:
        logging.getLogger(__name__).exception("The command failed")
        raise


def _run(arguments: Sequence[str]) -> int:
    """Run the command. Each loads only what it needs, and only the window loads Qt."""
    from docsum_gui.cli.arguments import parse
    from docsum_gui.jobs.logs import start_logging

    options = parse(arguments)
    start_logging(options.verbose)
    match options.command:
        case "analyze" | "text" | "search":
            from docsum_gui.cli import analyze

            return getattr(analyze, options.command)(options)
        case "summarize":
            from docsum_gui.cli.summarize import summarize

            return summarize(options)
        case "train" | "evaluate":
            from docsum_gui.cli.learn import evaluate, train

            return train(options) if options.command == "train" else evaluate(options)
        case "download":
            from docsum_gui.store.meaning import download, model_folder

            state = "is now" if download() else "is already"
            print(f"The model for search by meaning {state} in {model_folder()}", file=sys.stderr)
            return 0
        case _:
            from docsum_gui.cli.window import open_window

            return open_window(options)
