"""A Markdown or plain text file becomes a title, headings and paragraphs."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from docsum_gui.core.errors import TooLarge, UnreadableFile, cause_of
from docsum_gui.core.quoting.writing import has_unspaced, words_of
from docsum_gui.pages.formats.names import MARKDOWN_SUFFIXES

MAX_TEXT_BYTES = 16 << 20  # some 5,000 pages
MAX_WRAP = 132  # characters; no editor wraps at more
MAX_HEADING_WORDS = 12
MAX_TITLE_WORDS, MAX_TITLE_SENTENCE = 45, 30  # without a full stop, and with one
MAX_TITLE_LINES = 5

UNPRINTED = re.compile(r"[\0\ufeff]|\x1b\[[\d;]*m")  # padding, byte order marks and a terminal's colours
BLANK_LINES = re.compile(r"\n\s*\n")
FRONT_MATTER = re.compile(r"\A---\n(?=\w+:).*?\n(?:---|\.\.\.)\n", re.DOTALL)
BLOCK_MARK = re.compile(r"\s*(?:[-+*>|#]+\s|\d+[.)]\s|```|~~~|<)|    |\t")
INLINE_MARK = re.compile(r"[*_`<&\\]|\][(\[]")
SENTENCE_END = re.compile(r"""[.?!:。？！：।؟۔]["”’')\]」』）]*$""")
FULL_STOPS = (".", "。", "।", "۔")
INNER_STOP = re.compile(r"[a-z]{3}\. +[A-Z]|[^\W\0-\u058f]{2}\. ")  # the second for scripts without capitals
SUSPENDED = ("and ", "or ", "to ")  # "pre- and postnatal" keeps its space


class TextBlock(NamedTuple):
    text: str
    level: int | None = None  # 0 for the title, 1 and up for a heading
    verbatim: bool = False  # a line of code or a table's row: shown, but never summarized


def read_text(path: Path, data: bytes | None = None) -> str:
    """The file's text, whatever its encoding and line ends. The data are given if it lies in an archive."""
    from charset_normalizer import from_bytes

    try:
        if (path.stat().st_size if data is None else len(data)) > MAX_TEXT_BYTES:
            raise TooLarge(f"{path.name} is too large: the limit for text is {MAX_TEXT_BYTES >> 20} MiB")
        data = path.read_bytes() if data is None else data
        decoded = from_bytes(data, threshold=1).best()  # by default, formulas make UTF-8 look garbled
    except OSError as error:
        raise UnreadableFile(f"{path.name} cannot be read: {cause_of(error)}") from error
    if decoded is None:
        raise UnreadableFile(f"{path.name} is not text: save it as UTF-8")
    lines = UNPRINTED.sub("", str(decoded)).replace("\u00a0", " ").splitlines()
    text = "\n".join(line.rstrip() for line in lines).strip("\n")
    if not text:
        raise UnreadableFile(f"{path.name} is empty")
    return unicodedata.normalize("NFC", text)


def read_blocks(path: Path, data: bytes | None = None) -> list[TextBlock]:
    text = read_text(path, data)
    return list(_markdown(text) if path.suffix.lower() in MARKDOWN_SUFFIXES else _plain(text))


def paragraphs(text: str) -> list[str]:
    """Plain text's paragraphs, whether they are wrapped or not, and whether blank lines part them or not."""
    width = _wrap_width(text)
    spaced = len(BLANK_LINES.findall(text)) > 1

    def runs_on(line: str, after: str) -> bool:
        if spaced and width:
            return True
        if after[:1].isspace() and not line[:1].isspace():  # an indent opens a paragraph
            return False
        unfinished = after[:1].islower() and not SENTENCE_END.search(line)
        return _is_full(line, after, width) or (unfinished and (spaced or width > 0))

    runs: list[list[str]] = []
    for block in BLANK_LINES.split(text):
        lines = block.split("\n")
        runs.append(lines[:1])
        for line, after in pairwise(lines):
            if runs_on(line, after):
                runs[-1].append(after)
            else:
                runs.append([after])
    return list(map(_unwrapped, runs))


def _plain(text: str) -> Iterator[TextBlock]:
    opening = BLANK_LINES.split(text, maxsplit=1)[0].split("\n")
    wrapped = len(opening) <= MAX_TITLE_LINES and _is_wrapped(opening, _wrap_width(text))
    title = opening if wrapped and not opening[-1].endswith(FULL_STOPS) else opening[:1]
    if _is_title(_unwrapped(title)) and not (len(title) == 1 and _runs_on(opening, text)):
        yield TextBlock(_unwrapped(title), 0)
    else:
        title = []
    for paragraph in filter(None, paragraphs("\n".join(text.split("\n")[len(title) :]).lstrip("\n"))):
        short = _length(paragraph) <= MAX_HEADING_WORDS and not set(",，،") & set(paragraph)
        is_heading = short and paragraph[0].isalnum() and not paragraph[0].islower()
        yield TextBlock(paragraph, 1 if is_heading and not SENTENCE_END.search(paragraph) else None)


def _is_title(text: str) -> bool:
    """Whether the opening lines are short enough for a title. One that ends as a sentence does must be shorter."""
    sentences = len(INNER_STOP.findall(text)) + text.endswith(".") + sum(map(text.count, FULL_STOPS[1:]))
    return _length(text) <= (MAX_TITLE_WORDS, MAX_TITLE_SENTENCE, MAX_HEADING_WORDS)[min(sentences, 2)]


def _length(text: str) -> float:
    """In words, of which two characters make one."""
    return sum(0.5 if has_unspaced(word) else 1 for word in words_of(text))


def _runs_on(lines: list[str], text: str) -> bool:
    """Whether the first line is only the start of a wrapped paragraph."""
    full = len(lines) > 1 and _is_full(lines[0], lines[1], _wrap_width(text))
    return full and (lines[1][:1].islower() or (len(lines) > 2 and _is_wrapped(lines[:3], _wrap_width(text))))


def _markdown(text: str) -> Iterator[TextBlock]:
    from markdown_it import MarkdownIt

    text = _mend_wrapping(FRONT_MATTER.sub("", text))
    inlines, links = MarkdownIt("commonmark"), dict[str, object]()
    # Most paragraphs hold no inline markup, and looking for it is most of the parser's cost.
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(text, links)
    titles = sum(token.type == "heading_open" and token.tag == "h1" for token in tokens)
    titled, lines = False, text.split("\n")
    for token, following in pairwise([*tokens, *tokens[:1]]):
        if token.type in ("fence", "code_block", "table_open") and token.map:
            yield from (TextBlock(line, verbatim=True) for line in lines[slice(*token.map)])
        elif token.type in ("paragraph_open", "heading_open"):
            content = _unwrapped(following.content.split("\n"))
            if INLINE_MARK.search(content):
                pieces = inlines.parseInline(content, links)[0].children or ()
                content = "".join(piece.content for piece in pieces if piece.type in ("text", "code_inline"))
            if token.type == "paragraph_open":
                yield TextBlock(content)
            elif token.tag == "h1" and not titled:
                titled = True
                yield TextBlock(content, 0)
            else:
                yield TextBlock(content, int(token.tag[1]) - (titles <= 1))


def _mend_wrapping(text: str) -> str:
    """Join wrapped paragraphs and headings, or a line that happens to open with "- " would be taken for a list."""
    width = _wrap_width(text)
    if not width:
        return text

    def mended(block: str) -> str:
        lines = block.split("\n")
        return _unwrapped(lines) if _is_wrapped(lines, width) and not BLOCK_MARK.match(block.lstrip("#")) else block

    return "\n\n".join(map(mended, BLANK_LINES.split(text)))


def _wrap_width(text: str) -> int:
    """The width that the text was wrapped at, or 0. Titles and addresses may stick out."""
    lengths = sorted(map(len, filter(None, text.split("\n"))))
    width = lengths[len(lengths) * 19 // 20] if lengths else 0
    return width if width <= MAX_WRAP else 0


def _is_full(line: str, after: str, width: int) -> bool:
    """Whether the next word would not have fitted on the line."""
    return 0 < width < len(line) + 1 + len(words_of(after)[0] if after.strip() else "")


def _is_wrapped(lines: list[str], width: int) -> bool:
    return len(lines) > 1 and all(_is_full(line, after, width) for line, after in pairwise(lines))


def _unwrapped(lines: list[str]) -> str:
    pieces = [lines[0].strip()]
    for line in map(str.strip, lines[1:]):
        hyphenated = pieces[-1].endswith("-") and pieces[-1][-2:-1].isalnum() and not line.startswith(SUSPENDED)
        pieces.append(line if hyphenated or has_unspaced(pieces[-1][-1:] + line[:1]) else " " + line)
    return "".join(pieces)
