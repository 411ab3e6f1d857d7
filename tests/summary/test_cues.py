from docsum_gui.core.cues import GENERAL_CUES, GENRE_CUES, Cue
from docsum_gui.pages.text.word_forms import cue_spellings


def test_every_cue_but_the_initial_has_spellings():
    assert set(cue_spellings().values()) == (GENERAL_CUES | GENRE_CUES) - {Cue.INITIAL}
