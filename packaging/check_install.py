"""Check an installed docsum, or a bundle, by summarizing the sample with it.

python packaging/check_install.py PATH/TO/docsum
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[1] / "resources" / "sample.pdf"
FEWEST_SENTENCES = 75  # of the sample's 91
SMALLEST_SHEET = 10_000  # bytes; one without word images is far smaller


def check(command: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        analysis = subprocess.check_output([command, "analyze", "--no-cache", SAMPLE], cwd=folder)
        subprocess.check_call([command, "summarize", "--no-cache", SAMPLE, "--sheet", "sheet.pdf"], cwd=folder)
        sentences, size = len(json.loads(analysis)["sentences"]), Path(folder, "sheet.pdf").stat().st_size
    print(f"{command} found {sentences} sentences in the sample and wrote a sheet of {size:,} bytes")
    if sentences < FEWEST_SENTENCES or size < SMALLEST_SHEET:
        sys.exit("That is too little.")


if __name__ == "__main__":
    check(Path(sys.argv[1]).absolute())
