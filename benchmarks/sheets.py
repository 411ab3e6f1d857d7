"""The length of six-sentence sheets, and how much of them Tesseract reads back.

    python -m benchmarks.sheets SCAN... [--route auto] [--keep FOLDER]

Each scan needs its NAME.truth.json.gz. The measure is the share of the true words under the chosen sentences that
Tesseract finds on the sheet at 300 dpi. Words broken at a line's end are left out: the truth has them in halves.
"""

import argparse
import gzip
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pymupdf

from docsum_gui.core.marking.anchors import anchor_of
from docsum_gui.export.kinds import SHEET
from docsum_gui.export.request import ExportItem, ExportRequest
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.summary.summarize import Summary, summarize

WORD = re.compile(r"[A-Za-z]{2,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scans", type=Path, nargs="+")
    parser.add_argument("--keep", type=Path, help="a folder for the sheets")
    parser.add_argument("--route", default="image", choices=("image", "auto"))
    options = parser.parse_args()
    found, wanted, longest = 0, 0, 0
    with tempfile.TemporaryDirectory() as scratch, Pool(1) as pool:
        for scan in options.scans:
            source = Source((scan.absolute(),))
            summary = summarize(start(pool, Request(source, options.route)).result().document)
            sheet = (options.keep or Path(scratch)) / f"{scan.stem}{SHEET.suffix}"
            item = ExportItem(source, summary=summary, version=source.version(), files={SHEET: sheet.absolute()})
            for report in ExportRunner(pool, ExportRequest([item])):
                if report.errors:
                    raise report.errors[0]
            with pymupdf.open(sheet) as pdf:
                pages, read = len(pdf), Counter(word for page in pdf for word in read_back(page))
            true = true_words(summary, scan.with_suffix(".truth.json.gz"))
            right = (true & read).total()
            print(f"{scan.name:40} {pages} pages {sheet.stat().st_size >> 10:5} KiB {right:4} of {true.total()} words")
            found, wanted, longest = found + right, wanted + true.total(), max(longest, pages)
    print(f"At most {longest} pages; {found / wanted:.1%} of {wanted} words read back")


def read_back(page: pymupdf.Page) -> list[str]:
    picture = page.get_pixmap(dpi=300, colorspace=pymupdf.csGRAY).tobytes("pgm")
    done = subprocess.run(["tesseract", "stdin", "stdout"], input=picture, capture_output=True, check=True)
    return WORD.findall(done.stdout.decode())


def true_words(summary: Summary, truth: Path) -> Counter[str]:
    document = summary.document
    rows = np.concatenate([document.sentences[index].words for index in summary.chosen])
    broken = document.words.continues[rows]
    spots = anchor_of(document.layout, rows[~(broken | np.roll(broken, -1))])
    return Counter(
        word
        for page, x0, y0, x1, y1, text in json.loads(gzip.decompress(truth.read_bytes()))["words"]
        if any(s.page == page and s.x0 < (x0 + x1) / 2 < s.x1 and s.y0 < (y0 + y1) / 2 < s.y1 for s in spots)
        for word in WORD.findall(text)
    )


if __name__ == "__main__":
    main()
