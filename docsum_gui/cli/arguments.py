"""The commands and their options. Scripts rely on these: add to them, and change none."""

import glob
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from docsum_gui import __version__
from docsum_gui.jobs.analysis import RouteChoice
from docsum_gui.sheet.options import PAPERS, STYLES, TEXT_SIZES, Options
from docsum_gui.summary import DEFAULT_LENGTH

KINDS = "sections (the default), chen-bloomberg or kupiec"
COMMANDS = {
    "summarize": "write summary sheets, highlighted copies, Markdown, Word or a table",
    "analyze": "print everything that is found, as JSON Lines",
    "text": "print every word, page by page",
    "search": "find words and phrases",
    "download": "fetch the model for search by meaning, once",
    "train": "learn a model from documents and their summaries",
    "evaluate": "cross-validate every kind of model on documents and their summaries",
}


def parse(arguments: Sequence[str]) -> Namespace:
    """The options, with `command`, and `refuse` to end a wrong call that is found out later."""
    command = arguments[0] if arguments and arguments[0] in COMMANDS else None
    parser = _command_parser(command) if command else _window_parser()
    parser.add_argument("--verbose", action="store_true", help="log every step, to standard error too")
    parser.set_defaults(command=command, refuse=parser.error)
    rest = arguments[1:] if command else arguments
    options = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    if sys.platform == "win32" and "paths" in options:  # whose shells leave wildcards to the program
        options.paths = [path for given in options.paths for path in _matches(given)]
    if not command and options.paths and not os.path.lexists(options.paths[0]):
        from difflib import get_close_matches

        for meant in get_close_matches(options.paths[0], COMMANDS, n=1, cutoff=0.75):
            parser.error(f"there is no command or file {options.paths[0]}: did you mean {meant}?")
    return options


def _matches(pattern: str) -> list[str]:
    """The files that * and ? match, or else the pattern itself. Brackets are no wildcards on Windows."""
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207, which takes no absolute pattern


def _window_parser() -> ArgumentParser:
    listed = "".join(f"  {name:11}{purpose}\n" for name, purpose in COMMANDS.items())
    parser = ArgumentParser(
        prog="docsum",
        usage="docsum [PATH...] [--join]\n       docsum COMMAND ...",
        description="Find the key sentences of scanned documents, without OCR. With no command, open the window.",
        epilog=f"commands:\n{listed}\nSee docsum COMMAND --help for each.",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, or a folder")
    _add_join(parser)
    parser.add_argument("--version", action="version", version=f"docsum {__version__}")
    return parser


def _command_parser(command: str) -> ArgumentParser:
    purpose = COMMANDS[command]
    parser = ArgumentParser(f"docsum {command}", description=f"{purpose[0].upper()}{purpose[1:]}.", allow_abbrev=False)
    if command == "download":
        return parser
    if command == "search":
        parser.add_argument("query", metavar="QUERY", help="words that must all occur; those in quotes, together")
        parser.add_argument("--json", action="store_true", help="print a line of JSON for each hit")
    if command not in ("train", "evaluate"):
        _add_reading(parser)
    else:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="documents, each with a label file beside it")
    if command in ("summarize", "analyze"):
        parser.add_argument("--about", default="", metavar="QUERY", help="put first what is said about this topic")
    if command in ("analyze", "text", "search"):
        parser.add_argument("--ocr", action="store_true", help="have Tesseract spell a scan's words")
        _add_language(parser)
    if command == "summarize":
        _add_outputs(parser)
    elif command == "analyze":
        parser.add_argument("--text", action="store_true", help="give every word its text, and on a scan a confidence")
    elif command == "train":
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the model file to write")
        start = parser.add_mutually_exclusive_group()
        start.add_argument("--kind", help=KINDS)
        start.add_argument("--from", dest="start", metavar="KIND|FILE", help="adapt this model; best for few pairs")
    elif command == "evaluate":
        parser.add_argument("--json", action="store_true", help="print the main figures as JSON")
        _add_route(parser, "image hides the spellings of text documents, leaving layout and term identity")
    parser.add_argument("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")
    return parser


def _add_reading(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders")
    _add_route(parser, "read pixels only, or the text layer only; auto, the default, reads a scan from its pixels")
    parser.add_argument("--model", metavar="KIND|FILE", help=f"{KINDS}, or a file written by train")
    _add_join(parser)
    parser.add_argument(
        "--no-cache",
        dest="cache",
        action="store_false",
        help="neither read nor write stored results, and ignore marks made in the window",
    )
    parser.add_argument("--password", metavar="WORD", help="for locked files; on a terminal it is asked for")


def _add_route(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--route", choices=get_args(RouteChoice), default="auto", help=meaning)


def _add_join(parser: ArgumentParser) -> None:
    parser.add_argument("--join", action="store_true", help="the files are the pages of one document, in natural order")


def _add_outputs(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "outputs",
        "If OUT is a folder, it gets a file for each input. If it is a file, several inputs make one digest. "
        "With no output named, the sheets go to the current folder.",
    )
    group.add_argument(
        "-n",
        dest="length",
        type=_positive,
        metavar="N",
        help=f"sentences (default: {DEFAULT_LENGTH}, or one for each part of a file that has more)",
    )
    group.add_argument("--sheet", metavar="OUT", help="the summary sheet, as a PDF")
    group.add_argument("--annotated", metavar="OUT", help="a copy of the document with highlights and bookmarks")
    group.add_argument("--markdown", metavar="OUT", help="the summary with page references")
    group.add_argument("--docx", metavar="OUT", help="a Word file, with citations and a list of references")
    group.add_argument(
        "--style", default=Options.style, metavar=f"{'|'.join(STYLES)}|FILE.csl", help="of those (default: %(default)s)"
    )
    group.add_argument("--searchable", metavar="OUT", help="a copy of the document with unseen text over its words")
    group.add_argument("--split", type=Path, metavar="FOLDER", help="a PDF for each part")
    group.add_argument("--ris", type=Path, metavar="FILE", help="citations, for Zotero or EndNote")
    group.add_argument("--csv", type=Path, metavar="FILE", help="a table of the documents and their verdicts")
    group.add_argument("--paper", choices=PAPERS, default=Options.paper, help="of the sheet (default: %(default)s)")
    group.add_argument(
        "--text-size", type=int, choices=TEXT_SIZES, default=Options.text_size, help="of the sheet, in per cent"
    )
    group.add_argument("--no-figures", dest="figures", action="store_false", help="leave figures off the sheet")
    group.add_argument("--ocr", action="store_true", help="have Tesseract read the chosen sentences and the headings")
    _add_language(parser)
    notes = group.add_mutually_exclusive_group()
    notes.add_argument("--no-notes", dest="notes", action="store_false", help="leave out your notes and highlights")
    notes.add_argument("--only-notes", action="store_true", help="put nothing else in the Word file")
    scope = group.add_mutually_exclusive_group()
    scope.add_argument("--part", type=_positive, metavar="K", help="only that part of each file, counting from 1")
    scope.add_argument("--each-part", action="store_true", help="a summary for each part")
    scope.add_argument("--pages", metavar="A-B", help="only those pages, by their places in the file")


def _add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language", default=Options.tesseract_language, metavar="CODE", help="for --ocr (default: %(default)s)"
    )


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)
