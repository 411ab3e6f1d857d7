import pytest

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Ending, Opening
from docsum_gui.pages.text.word_forms import WordForm, word_form


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("“However,", WordForm("However", Opening.CAPITAL, Ending.COMMA, Cue.HOWEVER)),
        ("cells.12,13", WordForm("cells", Opening.LOWER, Ending.PERIOD, Cue.NONE)),
        ("3.14", WordForm("3.14", Opening.DIGIT, Ending.NONE, Cue.NONE)),
        ("(DNA).”", WordForm("DNA", Opening.BRACKET, Ending.PERIOD, Cue.NONE)),
        ("J.R.", WordForm("J.R", Opening.CAPITALS, Ending.PERIOD, Cue.INITIAL)),
        ("no.", WordForm("no", Opening.LOWER, Ending.PERIOD, Cue.ABBREVIATION)),
        ("no", WordForm("no", Opening.LOWER, Ending.NONE, Cue.NONE)),
        ("calen\u2011", WordForm("calen", Opening.LOWER, Ending.HYPHEN, Cue.NONE)),
        ("•", WordForm("", Opening.SYMBOL, Ending.NONE, Cue.NONE)),
    ],
)
def test_a_spelling_tells_what_vision_would_see(text, spelling):
    assert word_form(text) == spelling
