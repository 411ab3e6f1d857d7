"""Notes, details, parts, turns, topics and the transcript of an open document."""

from dataclasses import replace

import numpy as np

from docsum_gui.app.background import State
from docsum_gui.app.session import Change
from docsum_gui.core.document import Edits
from docsum_gui.core.genre import Genre
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.core.metadata import Metadata, name_of, printed_metadata


def test_notes_tags_and_details_have_undo_and_survive_a_restart(harness, article, printed):
    session = harness.open(article)
    first, last = session.document.sentences[2].words[3], session.document.sentences[-1].words[2]
    span, shown = session.word_index.span_between(last, first), session.reference().details
    assert shown.title == printed.truth.text_of(printed.truth.title)
    session.edit.write_note(session.edit.write_note(session.edit.new_note(span), ""), "Check this")
    session.edit.write_note(session.edit.new_note(), "Of the whole")
    session.edit.set_details(shown._replace(authors="Ada Byron", date="July 1843"), ["tax", " Tax", "1931"], shown)
    session.edit.remove(session.notes[1].mark)
    assert [note.text for note in session.notes] == ["Of the whole"]
    session.edit.undo()
    harness.restart()
    again = harness.open(article)
    assert [note.text for note in again.notes] == ["Of the whole", "Check this"]
    assert np.array_equal(again.notes[1].span, span) and (span[0], span[-1]) == (first, last)
    assert tags_of(again.marks) == ("1931", "tax")
    assert again.reference(span).details[:3] == (shown.title, "Ada Byron", again.reference().details.date)


def test_authors_are_told_apart_however_they_are_written():
    lists = (
        "A. Byron, C. Babbage and L. Menabrea",
        "Byron, Ada; Babbage, Charles",
        "Byron, Ada",
        "Sam Lee, Jr. & Al Fox",
    )
    assert [len(Metadata(authors=authors).author_list) for authors in lists] == [3, 2, 1, 2]


def test_a_topic_turns_the_summary_and_back(harness, article):
    session = harness.open(article)
    usual, word = session.chosen, session.summary.ranking.keywords[-1].words
    for asked in (word, session.text.quote(word)):
        session.topic.set(asked)
        harness.until(lambda: not session.topic.pending)
        terms = session.document.words.term
        assert terms[word[0]] in terms[session.document.sentences[session.summary.order[0]].words]
        assert session.chosen != usual
    session.topic.set("zeppelins")
    harness.until(lambda: not session.topic.pending)
    assert (session.chosen, session.summary.nothing_on_topic) == ((), True)
    session.topic.set(" ")
    assert session.chosen == usual


def test_a_scan_gets_its_text_after_its_highlights_and_no_pick_changes(harness, scanned, tmp_path):
    session, changes = harness.open(scanned.save(tmp_path / "page.png")), []
    session.changed.connect(changes.append)
    chosen, span = session.chosen, session.document.sentences[session.chosen[0]].words
    assert (session.text.quote(span), session.text.progress) == (None, (0, 1))
    word = max((word.text for word in scanned.truth.words[60:90] if word.text.isalpha()), key=len)
    hits = harness.find(session, word)
    assert session.text.quote(np.array(hits[0])).lower().startswith(word.lower())
    assert (session.chosen, session.text.progress) == (chosen, None)
    assert Change.DOCUMENT not in changes


def test_a_page_turned_by_hand_is_read_that_way_until_that_is_undone(harness, scanned, tmp_path):
    session = harness.open(scanned.save(tmp_path / "page.png"))
    chosen = session.chosen
    session.edit.turn_page(0, -1)
    harness.until(lambda: session.state is State.READY)
    assert session.document.layout.leaves[0].quarter_turns == 3
    session.edit.undo()
    harness.until(lambda: session.state is State.READY)
    assert (session.document.layout.leaves[0].quarter_turns, session.chosen) == (0, chosen)


def test_a_part_is_started_named_judged_chosen_and_joined_again(harness, article):
    session = harness.open(article)
    session.edit.start_part(session.document.headings[2].words[0])
    harness.until(lambda: len(session.document.parts) == 2)
    session.edit.rename_part(1, " The  order ")
    session.edit.set_part_verdict(1, Verdict.KEEP)
    session.edit.set_genre(1, Genre.JUDGMENT)
    session.edit.write_note(session.edit.new_note(part=1), "Sealed?")
    session.show_part(1)
    session.set_length(2)
    assert session.part_names[1] == "The order"
    harness.restart()
    session = harness.open(article)
    assert (session.summary.part, session.part_names[1], session.part_verdicts) == (1, "The order", {1: Verdict.KEEP})
    assert len(session.chosen) == 2 and set(session.chosen) <= set(session.document.parts[1].sentences)
    assert session.summary.ranking.parts[1].genre is Genre.JUDGMENT
    session.edit.join_part(1)
    harness.until(lambda: len(session.document.parts) == 1)
    assert (session.part_verdicts, [(note.part, note.text) for note in session.notes]) == ({}, [(0, "Sealed?")])
    assert (session.summary.part, len(session.chosen)) == (None, 6)
    session.edit.undo()
    harness.until(lambda: len(session.document.parts) == 2)
    assert (session.part_names[1], session.part_verdicts) == ("The order", {1: Verdict.KEEP})


def test_a_name_gives_way_to_the_transcript_only_for_a_gap_or_a_correction(harness, article):
    session = harness.open(article)
    printed, transcript = session.reference().details.title, session.text.transcript
    scan = replace(session.document, layout=replace(session.document.layout, route="image"), name="The Name")
    read = replace(transcript, confidence=0.99 * transcript.confidence, source="recognizer")
    assert (name_of(scan, scan, None), name_of(scan, scan, read)) == ("The Name", "The Name")
    assert name_of(scan, replace(scan, name="The […]"), read) == "The […]"  # as the sheet and the JSON have it
    assert name_of(scan, replace(scan, name=None), read) == printed
    assert name_of(scan, scan, transcript) == printed  # every word is beyond doubt, as a corrected one is
    renamed = replace(scan, edits=Edits(names=frozenset({(0, scan.name)})))
    assert name_of(renamed, renamed, transcript) == "The Name"
    assert printed_metadata(replace(session.document, name="A Parser *"), transcript).title == "A Parser"
