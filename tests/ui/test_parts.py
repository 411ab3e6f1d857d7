from docsum_gui.sheet.passages import PassageKind


def test_parts_are_started_chosen_renamed_judged_and_joined(reader, printed_pdf):
    reader.open(printed_pdf)
    session, tree = reader.session, reader.window.sidebar.contents
    reader.click_word(session.document.headings[2].words[0])
    reader.press("Ctrl+[")
    reader.until(lambda: tree.topLevelItem(0).text(0) == "Whole file")
    reader.settle()
    assert [reader.sheet.passages[row].index for row in reader.rows(PassageKind.PART)] == [0, 1]

    reader.click(tree, tree.visualItemRect(tree.topLevelItem(2)).center().toPointF())
    reader.settle()
    assert reader.window.summary.title.text() == "Part 2 of 2"
    assert len(reader.sentences_on_sheet()) == 6
    assert set(reader.sentences_on_sheet()) <= set(session.document.parts[1].sentences)
    reader.press("F2")
    reader.fill_in("The order")
    reader.press("Shift+K")
    assert (tree.currentItem().text(0), session.part_verdicts, session.verdict) == ("The order", {1: "keep"}, None)

    reader.until(lambda: session.document.parts[1].name == "The order")
    reader.press("Ctrl+J")
    reader.until(lambda: tree.topLevelItem(0).text(0) != "Whole file")
    reader.press("Ctrl+Z")
    reader.until(lambda: tree.topLevelItemCount() == 3)
    assert tree.topLevelItem(2).text(0) == "The order"


def test_a_page_turned_by_hand_is_read_that_way_and_the_place_is_kept(reader, scanned_pdf):
    reader.open(scanned_pdf)
    reader.viewer.jump(1)
    reader.press("R")
    assert (reader.viewer.turns, reader.viewer.page) == ({1: 1}, 1)
    reader.until(lambda: reader.session.document)
    assert {leaf.quarter_turns for leaf in reader.session.document.layout.leaves if leaf.page == 1} <= {1}
    reader.press("Ctrl+Z")
    reader.until(lambda: reader.session.document)
    assert reader.viewer.turns == {}
