"""How many of the rare words that Tesseract reads on a sample of pages does search find there?

A word is rare if it has five letters or more and occurs once in its file's sample. It counts if Tesseract is sure of
it. Tables, forms, figures and sideways text count like the rest. Tesseract's output is kept, since it is slow.
"""

import argparse
import io
import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

from PIL import Image

from docsum_gui.core.transcript import with_extra_words
from docsum_gui.jobs import pipeline
from docsum_gui.jobs.analysis import Request
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source
from docsum_gui.pages.walk import find_documents
from docsum_gui.search.finder import Finder
from docsum_gui.search.query import SearchQuery

SURE = 85  # Tesseract's confidence, of 100
WORD = re.compile(r"\W*([^\W\d_]{5,})[^\w-]*")  # but not the first half of a broken one
SHORT_LINE = 4  # words
DPI, LONGEST_SIDE = 300, 5000  # at which Tesseract gets a page; pixels


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.findable", description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--kept", type=Path, required=True, help="a folder for Tesseract's output")
    parser.add_argument("--every", type=int, default=7, help="the sample is every so-manyth page of the folder")
    parser.add_argument("--missed", action="store_true", help="list the words that are not found")
    options = parser.parse_args()
    options.kept.mkdir(parents=True, exist_ok=True)
    totals: Counter[str] = Counter()
    before, seconds = 0, 0.0
    for listed in find_documents([options.folder]):
        with open_source(source := listed.source) as file:
            pages = range(-before % options.every, len(file.sizes), options.every)
            before += len(file.sizes)
        if not pages:
            continue
        words = {page: tesseract_words(source, page, options.kept) for page in pages}
        counts = Counter(word for own in words.values() for word, _ in own)
        started = time.process_time()
        finder, leaves = finder_of(source, pages)
        seconds += time.process_time() - started
        for page, own in words.items():
            rare = {word: apart for word, apart in own if counts[word] == 1}
            hits = {word: [hit for hit in finder.find(SearchQuery.parse(word)) if leaves(hit) == page] for word in rare}
            missed = [word for word in rare if not hits[word]]
            exact = sum(any(hit.exact for hit in hits[word]) for word in rare)
            totals.update(pages=1, rare=len(rare), found=len(rare) - len(missed), exact=exact)
            totals.update(apart=sum(rare.values()), found_apart=sum(rare[word] for word in rare if hits[word]))
            if options.missed and missed:
                print(f"{source.name}, page {page + 1}, {len(missed)} of {len(rare)}:", *missed)
    found, exact = (totals[name] / totals["rare"] for name in ("found", "exact"))
    print(f"{totals['pages']} pages, {totals['rare']} rare words: {found:.1%} found, {exact:.1%} as they are spelled")
    print(f"{totals['apart']} of them in short lines, as of tables and figures: {totals['found_apart']} found")
    print(f"{1000 * seconds / totals['pages']:.0f} ms of CPU a page")


def finder_of(source, pages):
    survey = pipeline.survey_document(Request(source, "image", cache=False, text=True), None)
    read = [pipeline.read_page(*task.arguments) for task in survey.page_tasks(pages)]
    analysis = pipeline.finish(pipeline.merge_pages, survey, None, read)
    document, transcript = with_extra_words(analysis.document, analysis.transcript)
    return Finder(document, transcript), lambda hit: document.layout.pages_of(hit.rows)[0]


def tesseract_words(source: Source, page: int, kept: Path) -> list[tuple[str, bool]]:
    """The long words of which Tesseract is sure, in small letters, and whether each stands in a short line."""
    if not (path := kept / f"{source.name}.{page}.tsv").exists():
        with open_source(source) as file:
            pixels = file.render(page, min(DPI / 72, LONGEST_SIDE / max(file.sizes[page])))
        Image.fromarray(pixels).convert("L").save(image := io.BytesIO(), "PPM")
        command = ["tesseract", "stdin", "stdout", "--dpi", str(DPI), "-c", "tessedit_create_tsv=1"]
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        done = subprocess.run(command, input=image.getvalue(), capture_output=True, check=True, env=environment)
        path.write_bytes(done.stdout)
    rows = [row.split("\t") for row in path.read_text("utf-8").split("\n")[1:]]
    rows = [row for row in rows if len(row) == 12 and row[11].strip()]
    lengths = Counter(tuple(row[2:5]) for row in rows)
    return [
        (match[1].lower(), lengths[tuple(row[2:5])] <= SHORT_LINE)
        for before, row in zip([[""], *rows], rows, strict=False)
        if float(row[10]) >= SURE and not before[-1].endswith("-") and (match := WORD.fullmatch(row[11]))
    ]


if __name__ == "__main__":
    main()
