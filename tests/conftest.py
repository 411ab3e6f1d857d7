"""What all tests share: a home of their own, Qt off screen, and one generated article with its truth."""

import os

import pytest

from workshop.typeset import invent_article, scan, typeset

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.pop("DOCSUM_MEANING_MODEL", None)


@pytest.fixture(scope="session", autouse=True)
def _home_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCSUM_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty folder for the cache, marks and settings, so that no test sees the user's or another test's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DOCSUM_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def printed():
    """Two pages in two columns, with a title, an abstract, five sections, a figure, a table and references."""
    return typeset(invent_article())


@pytest.fixture(scope="session")
def scanned(printed):
    return scan(printed, "office")


@pytest.fixture(scope="session")
def printed_pdf(printed, tmp_path_factory):
    """Shared by all tests: copy it before changing it."""
    return printed.save(tmp_path_factory.mktemp("printed") / "article.pdf")


@pytest.fixture(scope="session")
def scanned_pdf(scanned, tmp_path_factory):
    """Shared by all tests: copy it before changing it."""
    return scanned.save(tmp_path_factory.mktemp("scanned") / "scan.pdf")
