"""A summary as Markdown with page references. The words of a scan are also linked as images."""

import contextlib
import hashlib
import io
import re
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from docsum_gui.core.atomic import replacing
from docsum_gui.core.quoting.quotation import QuotedWord
from docsum_gui.core.quoting.writing import has_unspaced, spaces
from docsum_gui.core.words import GAP
from docsum_gui.export.material import MACHINE_READ, Material
from docsum_gui.export.output import PRIVATE_FOLDER, Output, explained, set_aside
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.walk import OUTPUT_MARK
from docsum_gui.sheet.pages import cite, page_of
from docsum_gui.sheet.passages import Passage, PassageKind, printable
from docsum_gui.sheet.reflow import set_words
from docsum_gui.sheet.word_images import PassageImages

IMAGES_SUFFIX = ".images"  # of the folder beside the Markdown file
MEASURE = 400.0  # points
SCALE = 2.0  # pixels a point: as wide as the text of most Markdown viewers
# Anywhere, what could start emphasis, code, a link, HTML, an entity, a table or a formula; at the start, a list.
INLINE = re.compile(r"[\\`*_\[\]<>&#|~$]")
MARKUP = re.compile(f"{INLINE.pattern}|^[-+=]")
LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
OUR_IMAGE = re.compile(r"[0-9a-f]{16}\.(?:png|jpg)")
FOLDER = "\0"  # stands for the images' folder until its name is known; no escaped text holds it


@dataclass
class MarkdownText:
    """The Markdown of one document, and the images that it links to, by name."""

    text: str = ""
    images: dict[str, bytes] = field(default_factory=dict)

    def link(self, pixels: Pixels, description: str) -> str:
        """An image is named by its content, so a new export never alters what an earlier one links to."""
        encoded, suffix = io.BytesIO(), "jpg" if pixels.ndim == 3 else "png"
        Image.fromarray(pixels).save(encoded, "JPEG" if suffix == "jpg" else "PNG")
        name = _image_name(encoded.getvalue(), f".{suffix}")
        self.images[name] = encoded.getvalue()
        return f"![{description}]({FOLDER}/{name})"


def prepare(material: Material) -> MarkdownText:
    sheet, markdown = list(material.sheet), MarkdownText()
    images = material.cutter.images([passage for passage in sheet if _is_pictured(passage, material.machine_read)])
    remarks = [*material.warnings, *[f"{MACHINE_READ} Doubtful words are in italics."] * material.machine_read]
    start = next((place for place, passage in enumerate(sheet) if passage.kind is PassageKind.SECTION), len(sheet))
    sheet[start:start] = [Passage(PassageKind.NOTE, label=remark) for remark in remarks]
    markdown.text = "".join(_block(passage, images.get(passage), material, markdown) for passage in sheet)
    return markdown


def bind(pieces: Sequence[MarkdownText], output: Output) -> None:
    """A folder that is made for these notes is private, and their images are as private as they are."""
    path, folder = output.path, output.path.with_suffix(IMAGES_SUFFIX)
    images = {folder / name: image for piece in pieces for name, image in piece.images.items()}
    text = "\n\n---\n\n".join(piece.text.rstrip() for piece in pieces).replace("\n\n\n", "\n\n")
    text += f"\n\n<!-- {OUTPUT_MARK.decode()} -->\n"
    with explained(path):
        for parent in (parent for parent in reversed(path.parents) if not parent.exists()):
            parent.mkdir(PRIVATE_FOLDER, exist_ok=True)
    try:
        with output.writing_unlocked() as draft:
            if images:
                folder.mkdir(exist_ok=True)
                if not draft.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
                    folder.chmod(PRIVATE_FOLDER)
            for file, image in images.items():
                if not _is_as_written(file):
                    set_aside(file)
                    with replacing(file) as image_draft:
                        image_draft.write_bytes(image)
            draft.write_bytes(text.replace(FOLDER, quote(folder.name, errors="surrogateescape")).encode())
    finally:
        with contextlib.suppress(OSError):  # there is no folder, or it is not empty
            _remove_unlinked(folder, path, output.inputs)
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


def _is_pictured(passage: Passage, machine_read: bool) -> bool:
    """A text layer needs no pictures. Beside machine-read text they are the evidence, but for a sure heading."""
    if passage.figures or not all(passage.texts):
        return True
    is_sure = not any(word.doubtful for span in passage.quoted for word in span)
    return machine_read and bool(passage.spans) and not (passage.kind is PassageKind.CONTENTS and is_sure)


def _quotation(words: Sequence[QuotedWord]) -> str:
    def marked(word: QuotedWord, first: bool) -> str:
        text = escaped(word.text) if first else INLINE.sub(r"\\\g<0>", printable(word.text))
        stressed = f"<i>{text}</i>" if has_unspaced(text) else f"*{text.strip()}*"  # a star needs a space beside it
        return stressed if word.doubtful else GAP if word.text == GAP else text

    before = spaces([word.text for word in words])
    return "".join(before[place] + marked(word, not place) for place, word in enumerate(words))


def _block(passage: Passage, images: PassageImages | None, material: Material, markdown: MarkdownText) -> str:
    document = material.extract.document

    def page(number: int | None = None) -> str:
        return escaped(cite(document, [page_of(document, passage.spans[0]) if number is None else number], places=True))

    def words(description: str, between: str = " ", after: str = "", before_picture: str = "\n\n") -> str:
        """The text, the picture, or the picture below the text."""
        if not passage.spans:
            return escaped(passage.label) + after
        text = between.join(map(_quotation, passage.quoted)) if all(passage.texts) else ""
        if not images:
            return text + after
        picture = markdown.link(set_words(passage, images, MEASURE).render(SCALE), description)
        return f"{text}{after}{before_picture}{picture}" if text else picture + after

    def item(description: str) -> str:
        indent = "  " * passage.level
        below = f"  \n{indent}  "
        return f"{indent}- {words(f'{description} on {page()}', after=f' ({page()})', before_picture=below)}\n"

    match passage.kind:
        case PassageKind.TITLE:
            return f"# {words(escaped(material.extract.source.name))}\n"
        case PassageKind.AUTHORS:
            return f"\n{words('Authors', ' · ')}\n"
        case PassageKind.NAME:
            return f"\n{escaped(passage.label)}\n"
        case PassageKind.NOTE:
            return f"\n> {escaped(passage.label)}\n"
        case PassageKind.SECTION:
            return f"\n## {escaped(passage.label)}\n\n"
        case PassageKind.ABSTRACT:
            return f"{words('Abstract')}\n\n"
        case PassageKind.PHRASES:
            return f"{words('Key phrases', ' · ')}\n"
        case PassageKind.PART:
            after = f" ({page(document.parts[passage.index].page)})"
            return f"\n### {words(escaped(passage.label), after=after)}\n\n"
        case PassageKind.SENTENCE:
            return item("Sentence")
        case PassageKind.HIGHLIGHT:
            return item("Highlight")
        case PassageKind.CONTENTS:
            return item("Heading")
        case PassageKind.REMARK:
            opening = "  > " if passage.level else ""
            lines = "  \n".join(opening + escaped(line) for line in passage.label.splitlines())
            return f"{lines}\n" if passage.level else f"\n{lines}\n\n"
        case PassageKind.FIGURES:
            pages = (page(document.layout.leaves[figure.leaf].page) for figure in passage.figures)
            pictures = zip(images.thumbnails if images else (), pages, strict=False)
            return "".join(f"{markdown.link(pixels, f'Figure on {at}')} ({at})\n\n" for pixels, at in pictures)
