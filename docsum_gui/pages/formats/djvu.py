"""The pages of a DjVu file. Its headers are read here, and all that is compressed by DjVuLibre's programs."""

import dataclasses
import io
import logging
import mmap
import re
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

import pymupdf

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.core.layout import Bookmark, Box, PageSize
from docsum_gui.pages.formats.djvu_text import Expression, page_with_text, parse
from docsum_gui.pages.formats.pictures import PicturePages, page_size
from docsum_gui.pages.limits import check_pages, check_pixels
from docsum_gui.pages.pdf.navigation import MAX_LABEL, MAX_TITLE, one_line
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster
from docsum_gui.pages.reader import FileReader

T = TypeVar("T")

log = logging.getLogger(__name__)

INSTALL = "djvulibre-bin on Debian and Ubuntu, djvulibre on Fedora and Homebrew, or from djvu.sourceforge.net"
BUNDLED = 0x80  # the directory's flag for a file that holds all its pages
TURNS = {6: 1, 2: 2, 5: 3}  # quarter turns anticlockwise, by a page's flags
SHADED_CHUNKS = {b"BG44", b"FG44", b"FGbz", b"BGjp", b"FGjp", b"BG2k", b"FG2k"}  # a page without these is bilevel
TEXT_CHUNKS, MASK_CHUNKS = {b"TXTa", b"TXTz"}, {b"Sjbz", b"Smmr"}
COARSE = 0.4  # of a page's width, which a background has at most; the usual one has a third
DIRECTORY_LINE = re.compile(r"^ *(\d+) P +\d+  (.*?)(?: F=(.*?))?(?: T=(.*))?$", re.MULTILINE)  # of djvused's ls


class PageHeader(NamedTuple):
    width: int  # pixels, as stored; 0 if the header is lost
    height: int
    dpi: int
    turns: int
    chunks: frozenset[bytes]
    background: int  # its width in pixels, or 0

    @property
    def size(self) -> PageSize:
        if not (self.width and self.height):
            return LOST_PAGE
        return page_size(self.width, self.height, (self.dpi, self.dpi), sideways=self.turns % 2 == 1)


class DjvuPages(FileReader):
    def __init__(self, name: str, content: Path | bytes) -> None:
        self.name, self._content = name, content
        if not (shutil.which("ddjvu") and shutil.which("djvused")):
            raise UnreadableFile(f"{self.name} is a DjVu file, which needs DjVuLibre: install {INSTALL}")
        self._headers: list[PageHeader] = []
        with (
            self._on_disk() as path,
            path.open("rb") as stream,
            mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            for header in self._read_headers(data):
                self._headers.append(header)
                check_pixels(self.name, header.width, header.height)
                check_pages(self.name, len(self._headers))
        if not self._headers:
            raise UnreadableFile(f"{self.name} is damaged or cut short: no page can be found in it")
        self.sizes = tuple(header.size for header in self._headers)
        self.kind = "djvu" if any(header.chunks & TEXT_CHUNKS for header in self._headers) else "picture"
        self._picture = lru_cache(maxsize=2)(self._decode)  # a viewer asks for two pages, tile by tile

    def raster(self, page: int) -> Raster:
        return dataclasses.replace(self._picture(page).raster(0), page=page)

    def render(self, page: int, scale: float, clip: Box) -> Pixels:
        return self._picture(page).render(0, scale, clip)

    def read(self, page: int, reader: Callable[[pymupdf.Page], T]) -> tuple[T, bool]:
        header, raster = self._headers[page], self.raster(page)
        zones = parse(self._script(f"select {page + 1}; print-txt")) if header.chunks & TEXT_CHUNKS else []
        with page_with_text(raster, zones, (header.width, header.height), header.turns) as document:
            return reader(document[0]), False

    def stencil(self, page: int) -> Pixels | None:
        header = self._headers[page]
        if not header.chunks & SHADED_CHUNKS or header.background > COARSE * header.width:
            return None
        return self._decode(page, "-mode=mask").raster(0).pixels == 0 if header.chunks & MASK_CHUNKS else None

    def labels(self) -> tuple[str | None, ...]:
        """A page's title, unless that is only the name of the file that it was made from."""
        titles = [one_line(title) if title not in names else "" for *names, title in self._directory]
        return tuple(t if 0 < len(t) <= MAX_LABEL and ".djv" not in t else None for t in titles[: len(self.sizes)])

    def bookmarks(self) -> tuple[Bookmark, ...]:
        titled = {names[2]: page for page, names in enumerate(self._directory) if names[2]}
        named = {name: page for page, names in enumerate(self._directory) for name in names[:2] if name}
        pending: list[tuple[int, Expression]] = [(0, outline) for outline in parse(self._script("print-outline"))]
        found = []
        while pending:
            level, entry = pending.pop()
            if not isinstance(entry, list):
                continue
            pending += [(level + 1, child) for child in reversed(entry)]
            match entry:
                case [str(title), str(link), *_] if link[:1] == "#" and one_line(title):
                    target = link[1:] if link[1:] in named else unquote(link[1:]).strip()
                    number = int(target) - 1 if target.isdecimal() and len(target) < 9 else -1
                    page = named.get(target, number if 0 <= number < len(self.sizes) else titled.get(target))
                    found += [] if page is None else [Bookmark(level, one_line(title)[:MAX_TITLE], page)]
        return tuple(found)

    def close(self) -> None:
        self._picture.cache_clear()

    @cached_property
    def _directory(self) -> list[tuple[str, str, str]]:
        """The identifier, file name and title of each page."""
        return [entry[1:] for entry in DIRECTORY_LINE.findall(self._script("ls"))]

    def _read_headers(self, data: mmap.mmap) -> Iterator[PageHeader]:
        """A file is one FORM:DJVU, or a FORM:DJVM that holds one for each page."""
        if 12 + int.from_bytes(data[8:12]) > len(data):
            self.warnings = ("The file is cut short: pages or parts of them may be missing.",)
        bundle = data[12:16] == b"DJVM"
        for name, start, stop in _chunks(data, 16 if bundle else 4, len(data)):
            if name == b"DIRM" and start < stop and not data[start] & BUNDLED:
                raise UnreadableFile(f"{self.name} only lists other files: join them with djvmcvt -b first")
            if name == b"FORM" and data[start : start + 4] == b"DJVU":
                heads = [(name, data[at : min(end, at + 10)]) for name, at, end in _chunks(data, start + 4, stop)]
                chunks = dict(reversed(heads))  # the first of each name
                info = chunks.get(b"INFO", b"").ljust(10, b"\0")
                width, height = struct.unpack_from(">HH", info)
                dpi, turns = int.from_bytes(info[6:8], "little"), TURNS.get(info[9] & 7, 0)
                background = (
                    width if chunks.keys() & {b"BGjp", b"BG2k"} else int.from_bytes(chunks.get(b"BG44", b"")[4:6])
                )
                yield PageHeader(width, height, dpi, turns, frozenset(chunks), background)

    def _decode(self, page: int, *mode: str) -> PicturePages:
        form = "ppm" if self._headers[page].chunks & SHADED_CHUNKS and not mode else "pbm"
        data = self._run("ddjvu", f"-format={form}", f"-page={page + 1}", "-subsample=1", *mode)
        if not data:
            raise DamagedPage(f"Page {page + 1} of {self.name} is damaged")
        picture = PicturePages(f"Page {page + 1} of {self.name}", io.BytesIO(data))
        picture.sizes = (self.sizes[page],)
        return picture

    def _script(self, commands: str) -> str:
        return self._run("djvused", "-u", "-n", "-e", commands).decode(errors="replace")

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        """DjVuLibre reads only files, so one from an archive is unpacked for as long as a call takes."""
        if isinstance(self._content, Path):
            yield self._content.absolute()
            return
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "unpacked.djvu")).write_bytes(self._content)
            yield path

    def _run(self, *command: str) -> bytes:
        """The output of a program that is given the file, or nothing if it failed."""
        with self._on_disk() as path:
            done = subprocess.run([*command, path], stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            log.warning("%s failed on %s with status %d: %r", command[0], self.name, done.returncode, done.stderr[:200])
        return b"" if done.returncode else done.stdout


def _chunks(data: mmap.mmap, start: int, stop: int) -> Iterator[tuple[bytes, int, int]]:
    """The name of each IFF chunk, and where its content starts and stops."""
    while start + 8 <= stop and (name := data[start : start + 4]).isalnum():
        end = start + 8 + int.from_bytes(data[start + 4 : start + 8])
        yield name, start + 8, min(end, stop)
        start = end + end % 2
