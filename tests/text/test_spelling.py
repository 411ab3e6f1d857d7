import pytest

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Ending, Opening
from docsum_gui.pages.text.spelling import Spelling, spell


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("“However,", Spelling("However", Opening.CAPITAL, Ending.COMMA, Cue.HOWEVER)),
        ("cells.12,13", Spelling("cells", Opening.LOWER, Ending.PERIOD, Cue.NONE)),
        ("3.14", Spelling("3.14", Opening.DIGIT, Ending.NONE, Cue.NONE)),
        ("(DNA).”", Spelling("DNA", Opening.BRACKET, Ending.PERIOD, Cue.NONE)),
        ("J.R.", Spelling("J.R", Opening.CAPITALS, Ending.PERIOD, Cue.INITIAL)),
        ("no.", Spelling("no", Opening.LOWER, Ending.PERIOD, Cue.ABBREVIATION)),
        ("no", Spelling("no", Opening.LOWER, Ending.NONE, Cue.NONE)),
        ("calen\u2011", Spelling("calen", Opening.LOWER, Ending.HYPHEN, Cue.NONE)),
        ("•", Spelling("", Opening.SYMBOL, Ending.NONE, Cue.NONE)),
    ],
)
def test_a_spelling_tells_what_vision_would_see(text, spelling):
    assert spell(text) == spelling
