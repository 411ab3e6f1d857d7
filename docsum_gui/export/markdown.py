"""A summary as Markdown with page references. Words that have no text are linked as images."""

import contextlib
import hashlib
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from docsum_gui.export.output import CHECKSUM, writing
from docsum_gui.export.texts import own_texts
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.walk import OUTPUT_MARK
from docsum_gui.sheet.content import Passage, PassageKind, passages, printable
from docsum_gui.sheet.cutting import cut
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.reflow import set_words
from docsum_gui.sheet.word_images import PassageImages

IMAGES_SUFFIX = ".images"  # of the folder beside the Markdown file
MEASURE = 400.0  # points
SCALE = 2.0  # pixels a point: as wide as the text of most Markdown viewers
# Anywhere, what could start emphasis, code, a link, HTML, an entity, a table or a formula; at the start, a list.
MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]")
LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
OUR_IMAGE = re.compile(r"[0-9a-f]{16}\.(?:png|jpg)")
FOLDER = "\0"  # stands for the images' folder until its name is known; no escaped text holds it


@dataclass
class Chapter:
    text: str = ""
    images: dict[str, bytes] = field(default_factory=dict)

    def link(self, pixels: Pixels, description: str) -> str:
        """An image is named by its content, so a new export never alters what an earlier one links to."""
        encoded, suffix = io.BytesIO(), "jpg" if pixels.ndim == 3 else "png"
        Image.fromarray(pixels).save(encoded, "JPEG" if suffix == "jpg" else "PNG")
        name = _image_name(encoded.getvalue(), f".{suffix}")
        self.images[name] = encoded.getvalue()
        return f"![{description}]({FOLDER}/{name})"


def prepare(extract: Extract, options: Options) -> Chapter:
    document, chapter = extract.document, Chapter()
    sheet = passages(extract, options.figures)
    pictured = [passage for passage in sheet if passage.figures or document.words.text is None]
    clippings = cut(extract.source, document.layout, pictured, options)
    for passage in sheet:
        clipping = clippings.get(passage, PassageImages())
        texts = clipping.texts if document.words.text is None else own_texts(document, passage)
        chapter.text += _block(passage, clipping, texts, chapter, escaped(extract.source.name))
    return chapter


def bind(chapters: Sequence[Chapter], path: Path, inputs: Sequence[Path], notices: list[str]) -> None:
    folder = path.with_suffix(IMAGES_SUFFIX)
    images = {folder / name: image for chapter in chapters for name, image in chapter.images.items()}
    text = "\n\n---\n\n".join(chapter.text.rstrip() for chapter in chapters).replace("\n\n\n", "\n\n")
    text += f"\n\n<!-- {CHECKSUM} -->\n<!-- {OUTPUT_MARK.decode()} -->\n"
    try:
        with writing(path, inputs, notices) as draft:
            for file, image in images.items():
                if not _is_as_written(file):
                    with writing(file, inputs, notices) as image_draft:
                        image_draft.write_bytes(image)
            draft.write_bytes(text.replace(FOLDER, quote(folder.name, errors="surrogateescape")).encode())
    finally:
        with contextlib.suppress(OSError):  # there is no folder, or it is not empty
            _remove_unlinked(folder, path, inputs)
            folder.rmdir()


def escaped(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split())))


def _image_name(image: bytes, suffix: str) -> str:
    return f"{hashlib.sha256(image).hexdigest()[:16]}{suffix}"


def _is_as_written(file: Path) -> bool:
    return file.is_file() and file.name == _image_name(file.read_bytes(), file.suffix)


def _remove_unlinked(folder: Path, path: Path, inputs: Sequence[Path]) -> None:
    """Delete our untouched images that no Markdown links to: the export, or one that was set aside or copied."""
    unlinked = {file.name for file in folder.iterdir()}
    beside = (file for file in path.parent.iterdir() if file.suffix in (path.suffix, ".md"))
    for file in chain([path], beside):
        if file.is_file():
            unlinked -= set(OUR_IMAGE.findall(file.read_text("latin-1")))
        if not unlinked:
            return
    for file in (folder / name for name in unlinked if OUR_IMAGE.fullmatch(name)):
        if _is_as_written(file) and not any(file.samefile(other) for other in inputs):
            file.unlink()


def _block(passage: Passage, clipping: PassageImages, texts: Sequence[str], chapter: Chapter, name: str) -> str:
    def words(description: str, between: str = " ") -> str:
        if all(texts):
            return escaped(between.join(texts))
        return chapter.link(set_words(passage, clipping, MEASURE).render(SCALE), description)

    match passage.kind:
        case PassageKind.TITLE:
            return f"# {words(name) if passage.spans else name}\n"
        case PassageKind.NAME:
            return f"\n{escaped(passage.label)}\n"
        case PassageKind.NOTE:
            return f"\n> {escaped(passage.label)}\n"
        case PassageKind.SECTION:
            return f"\n## {passage.label}\n\n"
        case PassageKind.ABSTRACT:
            return f"{words('Abstract')}\n\n"
        case PassageKind.PHRASES:
            return f"{words('Key phrases', ' · ')}\n"
        case PassageKind.SENTENCE:
            return f"- {words(f'Sentence on {passage.label}')} ({passage.label})\n"
        case PassageKind.CONTENTS:
            return f"{'  ' * passage.level}- {words('Heading')} (p. {passage.label})\n"
        case PassageKind.FIGURES:
            pictures = ((thumbnail.pixels, f"p. {thumbnail.page + 1}") for thumbnail in clipping.thumbnails)
            return "".join(f"{chapter.link(pixels, f'Figure on {page}')} ({page})\n\n" for pixels, page in pictures)
