import csv
import html
import re
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from PIL import Image

from docsum_gui.export.kinds import CSV, MARKDOWN, RIS
from docsum_gui.export.markdown import escaped
from docsum_gui.export.material import Material
from docsum_gui.export.output import Output
from docsum_gui.pages.source import Source
from docsum_gui.sheet.options import Options
from tests.export.writing import write


def rendered(extracts, path, **options):
    write(MARKDOWN, extracts, path, Options(**options))
    return MarkdownIt().render(path.read_text("utf-8"))


def table(rows, path):
    CSV.bind(rows, Output(path))
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_markdown_gives_each_sentence_with_its_page(of_text, printed, tmp_path):
    truth, page = printed.truth, rendered([of_text], tmp_path / "a.md", figures=False)
    assert page.startswith(f"<h1>{truth.text_of(truth.title)}</h1>")
    for rows in [*(truth.sentences[index] for index in of_text.chosen), *truth.headings]:
        assert f"<li>{truth.text_of(rows)} (p. {truth.words[rows[0]].page + 1})" in page
    assert list(tmp_path.iterdir()) == [tmp_path / "a.md"]


def test_markdown_of_a_scan_links_to_images_and_leaves_no_stale_ones(of_scan, tmp_path):
    path = tmp_path / "odd (name) #1.summary.md"
    rendered([replace(of_scan, chosen=(3, 4))], path)
    page = rendered([of_scan], path)
    linked = {tmp_path / unquote(link) for link in re.findall('src="(.*?)"', page)}
    assert linked == set((tmp_path / "odd (name) #1.summary.images").iterdir())
    assert page.count('alt="Sentence on p. ') == 6
    assert all(Image.open(file).convert("L").getextrema()[0] < 100 for file in linked)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_tesseract_turns_a_scans_markdown_into_text(of_scan, printed, tmp_path):
    short = replace(of_scan, chosen=(0,), document=replace(of_scan.document, abstract=(), headings=()))
    page = rendered([short], tmp_path / "a.md", read_text=True, figures=False)
    assert f"<li>{printed.truth.text_of(printed.truth.sentences[0])} (p. 1)<br />\n<img" in page
    assert "machine-read" in page


@pytest.mark.parametrize(
    "text",
    ["<script>x</script>", "![a](b) *c* _d_ `e`", "# no", "1. no", "123456) no", "- no", "> no", "a &amp; b\\", "---"],
)
def test_a_documents_text_stays_text_in_markdown(text):
    assert MarkdownIt().render(f"- {escaped(text)}") == f"<ul>\n<li>{html.escape(text)}</li>\n</ul>\n"


def test_the_csv_lists_findings_verdicts_and_failures(of_text, printed, tmp_path):
    failed = {"file": "Müller, a.pdf", "error": "it is empty"}
    rows = [CSV.prepare(Material(of_text, Options())) | {"verdict": "keep"}, failed]
    good, bad = table(rows, tmp_path / "folder.csv")
    assert (good["verdict"], good["pages"], good["summary_pages"]) == ("keep", "2", "1 2")
    assert good["title"] == printed.truth.text_of(printed.truth.title)
    assert good["summary"].startswith(printed.truth.text_of(printed.truth.sentences[0]))
    assert (bad["file"], bad["error"], bad["pages"]) == ("Müller, a.pdf", "it is empty", "")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_no_cell_is_a_formula(name, tmp_path):
    [row] = table([{"file": name, "error": name}], tmp_path / "folder.csv")
    assert row["file"][0] == row["error"][0] == "'"


def test_a_path_with_odd_spaces_names_its_file_in_csv_and_ris(of_text, tmp_path):
    path = Path(shutil.copy(of_text.source.paths[0], tmp_path / "9.41\u202fAM\u00a0می\u200cرود.pdf"))
    extract = replace(of_text, source=Source((path,)))
    assert table([CSV.prepare(Material(extract, Options()))], tmp_path / "a.csv")[0]["file"] == str(path)
    write(RIS, [extract], tmp_path / "a.ris", Options())
    assert f"L1  - {path}\n" in (tmp_path / "a.ris").read_text("utf-8")


def test_a_name_that_is_no_utf_8_costs_no_table(tmp_path):
    assert table([{"file": "caf\udce9.pdf"}], tmp_path / "a.csv")[0]["file"] == "caf?.pdf"
