"""The ways in which courts, counsel and correspondents say what they decide or want."""

import pytest

from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.prose import Prose

SIGNS = ("holds", "opines", "decrees", "votes", "proposes", "verdict", "asks", "frames", "requests", "bids")
# The first of the signs that each sentence shows.
CASES = {
    "holds": [
        "We therefore hold that the lease ended in May.",
        "For these reasons I conclude that the notice was bad.",
        "I would hold that the duty arose on delivery.",
        "The Court concludes that the claim is out of time.",
        "Holds that there has been a violation of Article 8 of the Convention.",
    ],
    "opines": [
        "In my judgment the clause does not reach so far.",
        "The answer, in our view, is that no duty arose.",
        "I am satisfied that the tenant had notice.",
        "I have come to the conclusion that the sale was void.",
    ],
    "decrees": [
        "We reverse.",
        "The judgment of the Court of Appeals for the Ninth Circuit is therefore vacated.",
        "The judgments below are affirmed.",
        "It follows that the appeal must be dismissed.",
        "The appeal is allowed with costs.",
        "Accordingly, the motion to compel is DENIED.",
        "The Court grants the defendant's motion for summary judgment.",
        "It is hereby ordered that the sale be stayed.",
        "We dismiss the appeal.",
    ],
    "votes": [
        "I would therefore allow the appeal and restore the order of the judge.",
        "For those reasons I too would dismiss this appeal.",
        "We would allow the Secretary of State's appeal.",
        "I would dismiss the appeals.",
        "I would, for these reasons, dismiss the appeal with costs.",
    ],
    "proposes": [
        "I would reverse.",
        "The Board will humbly advise His Majesty that the appeal should be dismissed.",
    ],
    "verdict": ["Appeal dismissed.", "Reversed and remanded."],
    "asks": [
        "The issue on this appeal is whether a tenant may withhold rent.",
        "We granted review to decide whether the tax is lawful.",
    ],
    "frames": ["This appeal concerns the meaning of a covenant to repair."],
    "requests": [
        "The plaintiff moves for an order compelling discovery.",
        "The applicant seeks leave to file late.",
        "I would be grateful if you could return the deposit by Friday.",
        "The defendant asks that the Court grant this motion.",
        "The creditor respectfully requests that this Court hold the fee in abeyance.",
        "We ask that the fence be taken down.",
    ],
    "bids": ["Please send the deeds to this office.", "I am writing about the damp in the kitchen."],
    None: [
        "The Court of Appeal dismissed the appeal.",
        "The judgment was reversed on other grounds.",
        "The Court of Appeals reviewed the judgment and reversed.",
        "The appellant argues that the judgment should be reversed.",
        "We decline to hold that the rule is so wide.",
        "The council had written twice about your request.",
    ],
}


@pytest.mark.parametrize(("sign", "text"), [(sign, text) for sign, texts in CASES.items() for text in texts])
def test_what_a_sentence_does(written, sign, text):
    statements = Statements(
        Prose.of(written(f"A mill stands at the foot of the hill by the side of the river. {text}"))
    )
    assert next((name for name in SIGNS if getattr(statements, name)[1]), None) == sign


def test_one_sentence_may_both_hold_and_order(written):
    statements = Statements(Prose.of(written("We hold that the keeper may close the sluice, and affirm.")))
    assert (statements.holds[0], statements.decrees[0]) == (True, True)
