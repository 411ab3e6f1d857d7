"""The pages of a ZIP or CBZ archive of pictures, read in place."""

import dataclasses
import io
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from docsum_gui.core.errors import LockedFile, TooLarge, UnreadableFile
from docsum_gui.core.layout import Box, PageSize
from docsum_gui.pages.formats.members import ZIP_ERRORS, check_member_count, page_members
from docsum_gui.pages.formats.pictures import PicturePages, open_picture
from docsum_gui.pages.limits import check_pages, check_unpacked
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster
from docsum_gui.pages.reader import FileReader

log = logging.getLogger(__name__)

ENCRYPTED, AES = 1, 99  # a member's flag, and a method of compression


class ArchivePages(FileReader):
    """Its pictures in natural order. One that cannot be read is a lost page."""

    def __init__(self, path: Path, password: str | None) -> None:
        self.name = path.name
        check_member_count(path)
        try:
            self._archive = zipfile.ZipFile(path)
        except ZIP_ERRORS as error:
            raise UnreadableFile(f"{self.name} is damaged or cut short: its list of contents is lost") from error
        self._picture = lru_cache(maxsize=2)(self._unpack)  # a viewer asks for two pages, tile by tile
        self._places: list[tuple[zipfile.ZipInfo, int]] = []  # each page's member, and its number there
        try:
            if not (members := page_members(self._archive)):
                raise UnreadableFile(f"{self.name} holds no page images: if it holds documents, unpack it first")
            check_pages(self.name, len(members))
            check_unpacked(self.name, [member.file_size for member in members])
            self._unlock([member for member in members if member.flag_bits & ENCRYPTED], password)
            self.sizes = tuple(size for member in members for size in self._measure(member))
        except UnreadableFile:
            self._archive.close()
            raise

    def raster(self, page: int) -> Raster:
        with self._reading(page) as (picture, index):
            raster = picture.raster(index)
        return dataclasses.replace(raster, page=page)

    def render(self, page: int, scale: float, clip: Box) -> Pixels:
        with self._reading(page) as (picture, index):
            return picture.render(index, scale, clip)

    def picture_file(self, page: int) -> bytes | None:
        with self._reading(page) as (picture, index):
            return picture.picture_file(index)

    def close(self) -> None:
        self._picture.cache_clear()
        self._archive.close()

    def _unlock(self, locked: list[zipfile.ZipInfo], password: str | None) -> None:
        if not locked:
            return
        if locked[0].compress_type == AES:
            raise UnreadableFile(f"{self.name} is locked with AES, which docsum cannot open: unpack it first")
        self.locked = True
        self._archive.setpassword((password or "").encode())
        try:
            self._archive.read(min(locked, key=lambda member: member.file_size))
        except (RuntimeError, zipfile.BadZipFile, zlib.error):  # one wrong password in 256 fails only at the checksum
            advice = "that password is wrong" if password else "give its password with --password"
            raise LockedFile(f"{self.name} is locked: {advice}") from None

    def _measure(self, member: zipfile.ZipInfo) -> tuple[PageSize, ...]:
        """The sizes of a member's pages, from its header."""
        name = f"{member.filename} in {self.name}"
        try:
            with closing(open_picture(name, self._archive.open(member))) as picture:
                sizes = picture.sizes
                self.warnings += tuple(f"{member.filename}: {warning}" for warning in picture.warnings)
        except TooLarge:
            raise
        except (UnreadableFile, *ZIP_ERRORS) as error:
            log.warning("%s is counted as a lost page: %r", name, error)
            sizes = (LOST_PAGE,)
            self.warnings += (f"{name} is damaged, or its coding is one that docsum lacks.",)
        self._places += [(member, index) for index in range(len(sizes))]
        check_pages(self.name, len(self._places))
        return sizes

    def _unpack(self, member: zipfile.ZipInfo) -> PicturePages:
        with self._archive.open(member) as stream:  # a bounded read, since the directory may understate the size
            return open_picture(member.filename, io.BytesIO(stream.read(member.file_size)))

    @contextmanager
    def _reading(self, page: int) -> Iterator[tuple[PicturePages, int]]:
        member, index = self._places[page]
        try:
            yield self._picture(member), index
        except (UnreadableFile, *ZIP_ERRORS) as error:
            log.warning("%s: page %d cannot be read: %r", self.name, page + 1, error)
            raise DamagedPage(f"Page {page + 1} of {self.name} is damaged") from error
