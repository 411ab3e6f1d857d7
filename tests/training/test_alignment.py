import pytest

from docsum_gui.training.alignment import Kind, Match, align, content_of, summary_sentences

DOCUMENT = [
    "Herring spawn in the shallow bays in March.",
    "Gulls follow trawlers.",
    "Seals raid nets.",
    "The harbour froze twice during that long winter.",
]


@pytest.mark.parametrize(
    ("sentence", "match"),
    [
        ("A herring spawns in a shallow bay.", Match(Kind.DIRECT, (0,))),
        ("Gulls ignore ferries but follow cod boats.", Match(Kind.INCOMPLETE)),
        ("Gulls follow ferries, cod and boats.", Match(Kind.DIRECT, (1,))),  # exactly 0.5
        ("Hungry gulls follow boats while bold seals raid traps.", Match(Kind.JOIN, (1, 2))),
        ("It is in the way that they were not.", Match(Kind.UNMATCHABLE)),
    ],
)
def test_kinds_of_match(sentence, match):
    matches, _ = align([content_of(sentence)], list(map(content_of, DOCUMENT)))
    assert matches == (match,)


def test_a_summary_is_split_at_its_sentences_and_not_at_abbreviations_or_line_ends():
    text = "Methods:\n\nCod (e.g. Gadus) fled, as Lee et al. Noted in\nspring. Seals stayed."
    assert summary_sentences(text) == [content_of("cod Gadus fled Lee noted spring"), content_of("seal stays")]
