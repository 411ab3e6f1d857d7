import codecs
from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.pages.text.terms import spelled_columns
from docsum_gui.summary.models import load_model
from docsum_gui.summary.ranking import rank
from docsum_gui.summary.stopwords import is_listed
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.examples import hide_spellings

MARSHES = (
    "The salt marsh is older than the sea wall, and the salt marsh will outlast it. "
    "A salt marsh is fed by the spring tide range of the bay. "
    "The spring tide range was measured at the sea wall (see Figure 2). "
    "In winter the salt marsh birds are few, as in Figure 2. "
    "There is sand, mud and more sand, mud being the rarer of the two."
)


def text_of(document, span):
    return quote(document, span, Transcript.of_layer(document.words.text))


def texts(document, phrases):
    return [(text_of(document, phrase.words), phrase.count) for phrase in phrases]


def test_key_phrases_are_runs_of_content_words_most_frequent_first(written):
    document = written(MARSHES)
    ranking = rank(document, load_model())
    assert texts(document, ranking.keyphrases) == [("salt marsh", 4), ("spring tide range", 2), ("sea wall,", 2)]
    assert {text_of(document, np.unique(rows)) for rows in ranking.keyphrases[0].places} == {"salt marsh"}


def test_the_authors_of_a_cited_work_are_no_key_phrase(written):
    document = written(
        MARSHES, "It is as was said by Van Dyke et al. in their book, and it is not new (Van Dyke, 1999)."
    )
    assert len(rank(document, load_model()).keyphrases) == 3


def test_a_phrase_whose_word_fell_into_two_classes_is_listed_once(written, filler):
    document = written(*filler)
    hidden = hide_spellings(document)
    term = hidden.words.term.copy()
    term[np.flatnonzero(np.array(document.words.text) == "salt")[::2]] = term.max() + 1
    split = replace(hidden, layout=replace(hidden.layout, words=replace(hidden.words, term=term)))
    assert [text for text, _ in texts(document, rank(split, load_model()).keyphrases)].count("salt marsh") == 1


def test_a_word_broken_at_a_lines_end_counts_once_and_is_found_whole(written):
    document = written(MARSHES.replace("A salt marsh", "A salt mar- sh"))
    spelled = document.words.text
    continues = np.array(spelled) == "sh"
    words = replace(document.words, continues=continues, **spelled_columns(spelled, continues)._asdict())
    document = replace(document, layout=replace(document.layout, words=words))
    ranking = rank(document, load_model())
    assert texts(document, ranking.keywords)[0][1] == 4
    assert [text_of(document, np.unique(rows)) for rows in ranking.keyphrases[0].places] == ["salt marsh"] * 4


def test_words_that_meet_only_twice_are_listed_only_while_phrases_are_few(written):
    thrice = "The red deer and the grey seal are like the sea otter, the barn owl and the pine marten. " * 3
    document = written(thrice, "The tide does as it likes, and the tide turns. As the tide turns, it is cold.")
    assert [phrase.count for phrase in rank(document, load_model()).keyphrases] == [3] * 5


def test_keywords_are_the_most_frequent_and_the_wider_on_a_tie(written):
    document = written(MARSHES)
    assert texts(document, rank(document, load_model()).keywords)[:3] == [("marsh", 4), ("salt", 4), ("spring", 2)]


@pytest.mark.parametrize(("cues", "least"), [(1, 0.8), (0, 0.75)], ids=["with cues", "without"])
def test_stop_words_are_found_without_spellings(written, filler, cues, least):
    document = written(*filler)
    hidden = hide_spellings(document)
    words = replace(hidden.words, cue=hidden.words.cue * cues)
    ranking = rank(replace(hidden, layout=replace(hidden.layout, words=words)), load_model())
    found, listed = np.isin(words.term, ranking.stop_terms), np.array(list(map(is_listed, document.words.text)))
    assert listed[found].mean() > least
    assert found[listed].mean() > least


def test_text_in_another_language_gets_stop_words_of_its_own(written, filler):
    document = written(*(codecs.encode(paragraph, "rot13") for paragraph in filler))
    stop = np.isin(document.words.term, rank(document, load_model()).stop_terms)
    stopped = {codecs.decode(text, "rot13") for text in np.array(document.words.text)[stop]}
    assert {"the", "of", "and", "was"} <= stopped
    assert not {"salt", "marsh"} & stopped


@pytest.mark.parametrize("route", ["text", "image"])
def test_a_key_phrase_names_a_subject(written, filler, route):
    idle = "The weir holds the following result, since each tide quickly drains the pool and quickly drains the ditch."
    document = written(*filler[:8], *[idle] * 6)
    summary = summarize(hide_spellings(document) if route == "image" else document)
    shown = [text for text, _ in texts(document, summary.keyphrases(Transcript.of_layer(document.words.text)))]
    assert shown[0] == "salt marsh"
    assert not [text for text in shown if "following" in text or "drains" in text]
