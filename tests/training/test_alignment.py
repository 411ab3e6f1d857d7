import pytest

from docsum_gui.training.alignment import Match, MatchKind, align, content_of, summary_sentences

DOCUMENT = [
    "Herring spawn in the shallow bays in March.",
    "Gulls follow trawlers.",
    "Seals raid nets.",
    "The harbour froze twice during that long winter.",
]


@pytest.mark.parametrize(
    ("sentence", "match"),
    [
        ("A herring spawns in a shallow bay.", Match(MatchKind.DIRECT, (0,))),
        ("Gulls ignore ferries but follow cod boats.", Match(MatchKind.INCOMPLETE)),
        ("Gulls follow ferries, cod and boats.", Match(MatchKind.DIRECT, (1,))),  # exactly 0.5
        ("Hungry gulls follow boats while bold seals raid traps.", Match(MatchKind.JOIN, (1, 2))),
        ("It is in the way that they were not.", Match(MatchKind.UNMATCHABLE)),
    ],
)
def test_kinds_of_match(sentence, match):
    matches, _ = align([content_of(sentence)], list(map(content_of, DOCUMENT)))
    assert matches == (match,)


def test_a_summary_is_split_at_its_sentences_and_not_at_abbreviations_or_line_ends():
    text = "Methods:\n\nCod (e.g. Gadus) fled, as Lee et al. Noted in\nspring. Seals stayed."
    assert list(map(content_of, summary_sentences(text))) == [
        content_of("cod Gadus fled Lee noted spring"),
        content_of("seal stays"),
    ]
