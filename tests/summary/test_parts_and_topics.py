import pickle
from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.document import Part
from docsum_gui.core.transcript import Transcript
from docsum_gui.jobs.questions import ask
from docsum_gui.summary.summarize import summarize
from docsum_gui.training.examples import hide_spellings

ENDS = (8, 48, 64, 72, 80)  # a preface, three chapters and an index
OTTERS = [
    "The otters sleep in holts under the willow roots.",
    "Young otters leave the holts among the willow roots in May.",
    "The otters sleep in holts under the willow roots.",
    "Flooding destroys many holts when the willow roots give way.",
]


@pytest.fixture(scope="module")
def book(written, filler):
    whole = written(*filler)
    parts = tuple(
        Part(range(1), int(whole.sentences[start].words[0]), start not in (0, 72), sentences=range(start, stop))
        for start, stop in zip((0, *ENDS), ENDS, strict=False)
    )
    return replace(whole, parts=parts)


@pytest.fixture(scope="module")
def paper(written, filler):
    return written(
        *filler[:5], " ".join(OTTERS[:2]), *filler[5:9], OTTERS[2], *filler[9:12], OTTERS[3], "A café sells salt."
    )


def about(document, text, **options):
    """As on a scan, where only the query sees the transcript."""
    scan = hide_spellings(document)
    return ask(summarize(scan, **options), text, Transcript.of_layer(document.words.text), keep=False)


def test_a_part_is_ranked_as_it_would_be_alone(book):
    summary, alone = replace(summarize(book), part=2), summarize(book.part(2))
    assert summary.order.tolist() == (alone.order + 48).tolist()
    assert summary.explain(50) == alone.explain(2)
    assert summary.part_ranks[48:64].tolist() == alone.ranks.tolist()


def test_the_whole_covers_its_main_parts_first_and_then_in_proportion(book):
    summary = summarize(book)
    parts = [book.part_of_sentence(index) for index in summary.order]
    assert parts[:3] == [1, 2, 3]
    assert np.bincount(parts[:16]).tolist() == [0, 10, 4, 2]
    assert set(parts[-16:]) == {0, 4}
    assert summary.genre is None


def test_a_file_of_many_parts_gets_a_sentence_for_each(book):
    parts = tuple(Part(range(1), 0, sentences=range(start, start + 8)) for start in range(0, 80, 8))
    summary = summarize(replace(book, parts=parts))
    assert [index // 8 for index in summary.chosen] == list(range(10))
    assert replace(summary, part=3).default_length == 6


def test_a_part_shows_only_its_own_pins(book):
    summary = replace(replace(summarize(book, length=2), part=2), pinned=frozenset({9, 63}))
    assert summary.chosen == tuple(sorted([63, next(summary.candidates())]))


def test_a_topic_gets_its_sentences_with_the_repeat_last(paper, find):
    summary = about(paper, "What does it say about the OTTER?")
    first, copy = find(paper, OTTERS[0])
    assert set(summary.chosen) == {first, copy, *find(paper, OTTERS[1])}
    assert summary.order[-1] in (first, copy)
    assert summary.explain(summary.order[0])[0].text == "It holds words that were asked for"
    assert sorted(summary.ranks[list(summary.chosen)]) == [1, 2, 3]
    assert summary.about(None).chosen == summarize(summary.document).chosen


def test_a_clicked_word_needs_no_spelling(paper, find):
    scan, [young] = hide_spellings(paper), find(paper, OTTERS[1])
    summary = summarize(scan)
    answer = pickle.loads(pickle.dumps(summary.answer_click(scan.sentences[young].words[1:2])))
    assert young in summary.about(answer).chosen


@pytest.mark.parametrize("text", ["licences", "harbour", "organisation", "analysed"])
def test_british_spelling_finds_american(written, filler, text):
    document = written(filler[0], "The organization analyzed each license that the harbor had sold.")
    assert 4 in about(document, text).chosen


def test_accents_do_not_matter(paper, find):
    assert about(paper, "cafe").chosen == tuple(find(paper, "A café"))


@pytest.mark.parametrize("text", ["volcanoes", "what of the lava?", "?!"])
def test_without_the_model_it_claims_only_that_the_words_were_not_found(paper, text):
    summary = about(paper, text)
    assert (summary.nothing_on_topic, summary.chosen, summary.relevance) == (True, (), 0)
    assert summary.warnings == (f"The words of “{text}” were not found in this document.",)


def test_some_of_a_questions_words_are_enough_and_stop_words_are_not(paper, find):
    assert about(paper, "Which of the floods was it that had killed them?").chosen == tuple(find(paper, OTTERS[3]))


def test_the_document_with_more_on_the_topic_is_the_more_relevant(paper, written, filler):
    assert about(paper, "otters").relevance > about(written(*filler[:12], OTTERS[0]), "otters").relevance > 0


def test_with_a_transcript_a_key_phrase_shows_once(written, filler):
    uses = [f"They wrote of {name} in the {place}." for name in ("Common Sense", "common sense") for place in "abcde"]
    document = written(*filler[:2], *uses)
    summary, transcript = summarize(hide_spellings(document)), Transcript.of_layer(document.words.text)

    def counts(phrases):
        return [phrase.count for phrase in phrases if transcript.text[phrase.words[0]].lower() == "common"]

    assert len(counts(summary.keyphrases())) == 2
    assert counts(summary.keyphrases(transcript)) == [sum(counts(summary.keyphrases()))]


def test_a_misread_print_does_not_part_a_key_phrase(written, filler):
    uses = [f"They wrote of {name} in the {place}." for name in ("Common Sense", "common sense") for place in "abcde"]
    document = written(*filler[:2], *uses)
    summary, texts = summarize(hide_spellings(document)), list(document.words.text)
    shown = next(phrase for phrase in summary.keyphrases() if texts[phrase.words[0]] == "Common")
    texts[shown.words[0]] = ""
    assert len(summary.keyphrases(Transcript.of_layer(tuple(texts)))) == len(summary.keyphrases()) - 1


def test_a_part_that_has_only_a_fragment_is_not_granted_a_sentence(written, filler):
    document = written(*filler[:10], "and so the herring were left in the marsh until the spring.")
    parts = Part(range(1), 0, sentences=range(40)), Part(range(1), 0, sentences=range(40, 41))
    assert 40 not in summarize(replace(document, parts=parts)).chosen
