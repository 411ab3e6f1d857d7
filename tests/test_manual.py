"""The manual names only pages, headings and files that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
SOURCES = ("docsum_gui", "workshop", "benchmarks", "tests", "packaging")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(page))
    }


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert [
        (to.name, anchor) for to, anchor in targets if not to.exists() or (anchor and anchor not in anchors(to))
    ] == []


@each_page
def test_modules_that_are_named_exist(page):
    modules = [path.as_posix() for folder in SOURCES for path in (ROOT / folder).rglob("*.py")] + ["/setup.py"]
    named = re.findall(r"`([\w/]+\.py)`", prose(page))
    assert [name for name in named if not any(module.endswith(f"/{name}") for module in modules)] == []
