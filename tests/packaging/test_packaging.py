"""What an editable install hides: things that would be missing or wrong only once docsum is installed elsewhere."""

import re
from pathlib import Path

from docsum_gui.cli.window import DEBIAN_PACKAGES

ROOT = Path(__file__).parents[2]


def test_every_package_goes_into_the_wheel():
    folders = {path.parent for path in (ROOT / "docsum_gui").rglob("*.py")}
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []


def test_the_lock_file_names_only_the_public_index():
    hosts = set(re.findall(r"\w+://([^/\"]*)", (ROOT / "uv.lock").read_text("utf-8")))
    assert hosts == {"pypi.org", "files.pythonhosted.org"}


def test_the_makefile_the_manual_and_the_message_name_the_same_qt_libraries():
    for name in ("Makefile", "docs/install.md"):
        named = re.findall(r"\blib[a-z][\w.-]*\d\b", (ROOT / name).read_text("utf-8"))
        assert set(named) - {"libfribidi0"} == set(DEBIAN_PACKAGES.split()), name  # the tests shape text with that
