import textwrap

import numpy as np
import pytest

from docsum_gui.core.errors import TooLarge, UnreadableFile
from docsum_gui.pages.formats import plain
from docsum_gui.pages.formats.plain import TextBlock, read_blocks
from docsum_gui.pages.formats.typesetting import set_text, to_pdf
from docsum_gui.pages.text.markup import read_layout

TITLE = "On the slow drift of well-kept clocks in the cafés of a small northern harbour town"
FIRST = (
    "The clocks of the town were read each noon for a year, and their drift was found to lie between "
    "1. and 9 - or so the long-serving keeper wrote - with pre- and post-winter peaks of ± 3 seconds."
)
SECOND = "Nobody in the town had noticed the drift, since every clock that they could see drifted with it."
ARTICLE = [TextBlock(TITLE, 0), TextBlock(FIRST), TextBlock("Results", 1), TextBlock(SECOND)]
BLOCKS = {".md": [f"# {TITLE}", FIRST, "## Results", SECOND], ".txt": [TITLE, FIRST, "Results", SECOND]}


@pytest.fixture
def read(tmp_path):
    def read(content, suffix=".md"):
        path = tmp_path / f"file{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_blocks(path)

    return read


@pytest.mark.parametrize("suffix", BLOCKS)
@pytest.mark.parametrize(
    ("encoding", "newline", "space"),
    [("utf-8", "\n", " "), ("utf-8-sig", "\r\n", " "), ("utf-16", "\r\n", " "), ("utf-8", "\r", "\u00a0")],
)
def test_however_it_is_saved_it_reads_the_same(read, suffix, encoding, newline, space):
    text = (newline * 2).join(BLOCKS[suffix]).replace(" ", space)
    assert read(text.encode(encoding), suffix.upper()) == ARTICLE


@pytest.mark.parametrize("suffix", BLOCKS)
def test_wrapping_at_any_width_changes_nothing(read, suffix):
    for width in range(30, 100):
        assert read("\n\n".join(textwrap.fill(block, width) for block in BLOCKS[suffix]), suffix) == ARTICLE, width


def test_padding_and_colour_codes_are_no_text(read):
    assert read("\x1b[32m" + "\0\n\n".join(BLOCKS[".md"])) == ARTICLE


def test_plain_paragraphs_need_no_blank_lines(read):
    assert read("\n".join(BLOCKS[".txt"]), ".txt") == ARTICLE


@pytest.mark.parametrize("width", [60, 10_000])
@pytest.mark.parametrize("rest", [[], [SECOND]])
def test_a_long_first_paragraph_is_no_title(read, width, rest):
    paragraphs = [f"{SECOND} {FIRST}", *rest]
    text = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert read(text, ".txt") == list(map(TextBlock, paragraphs))


def test_utf_8_full_of_formulas_is_not_taken_for_another_encoding(read):
    formulas = "–".join(["H†u∼μ″χ±˜ℓ⟨ϕ⟩≃Λ′"] * 40)
    assert read(f"# Masses\n\n{formulas}")[1].text == formulas


def test_markdown_gives_its_words_and_not_its_marks(read):
    blocks = read(
        "---\nlayout: post\n---\n# A *title*\n\nSee [the map](http://x.org) and `a_b`&nbsp;now. ![alt](p.png)\n\n"
        "- one\n- two\n\n### Deep\n\n```\nx = 1\n```\n"
    )
    assert [(" ".join(p.text.split()), p.level) for p in blocks if not p.verbatim] == [
        ("A title", 0),
        ("See the map and a_b now.", None),
        ("one", None),
        ("two", None),
        ("Deep", 2),
    ]
    assert TextBlock("x = 1", verbatim=True) in blocks


@pytest.mark.parametrize(
    ("content", "cause"), [(b" \n", "is empty"), (np.random.default_rng(0).bytes(999), "not text")]
)
def test_what_is_no_text_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(UnreadableFile, match=f"file.md.*{cause}"):
        read(content)


def test_text_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(plain, "MAX_TEXT_BYTES", 10)
    with pytest.raises(TooLarge):
        read(SECOND)


def test_words_lie_where_the_pages_show_them(tmp_path):
    path = tmp_path / "long.md"
    path.write_text("\n\n".join(BLOCKS[".md"] + [FIRST, SECOND] * 20), "utf-8")
    layout = read_layout(path)
    shown = [(page.number, *word) for page in to_pdf(set_text(path)) for word in page.get_text("words")]
    assert len(layout.pages) == 2
    assert [word[5] for word in shown] == list(layout.words.text)
    assert [word[0] for word in shown] == layout.words.leaf.tolist()
    assert np.allclose([(word[1], word[3]) for word in shown], layout.words.box[:, ::2], atol=0.5)
