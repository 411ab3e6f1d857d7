import pytest

from docsum_gui.jobs.pool import Pool
from docsum_gui.training.examples import read_dataset
from docsum_gui.training.pairs import find_pairs
from workshop.typeset.prose import Writer


@pytest.fixture(scope="package")
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture(scope="session")
def write_pair():
    def write_pair(
        folder, seed, picks=((1, 3), (2, 3), (3, 3)), save=lambda path, text: path.write_text(text, "utf-8")
    ):
        """Eight paragraphs of four sentences. The summary copies `picks`, each a paragraph and a place in it."""
        writer = Writer(seed)
        paragraphs = [writer.sentences(4) for _ in range(8)]
        folder.mkdir(parents=True, exist_ok=True)
        save(folder / f"paper{seed}.md", "\n\n".join(["# Notes", "## Introduction", *map(" ".join, paragraphs)]))
        save(folder / f"paper{seed}.summary.txt", " ".join(paragraphs[row][place] for row, place in picks))

    return write_pair


@pytest.fixture(scope="package")
def read(pool):
    return lambda folder, **options: read_dataset(find_pairs(folder), pool, **options)


@pytest.fixture(scope="package")
def folder(tmp_path_factory, write_pair):
    """Twelve pairs in three groups. Every summary is the last sentences of paragraphs 2 to 4."""
    folder = tmp_path_factory.mktemp("pairs")
    for seed in range(12):
        write_pair(folder / f"journal{seed % 3}", seed)
    return folder


@pytest.fixture(scope="package")
def dataset(read, folder):
    return read(folder)
