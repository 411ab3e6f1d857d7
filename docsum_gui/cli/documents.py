"""The documents that a command is given."""

import sys
from argparse import Namespace

from docsum_gui.cli.terminal import ESCAPED
from docsum_gui.pages.formats.names import FOREIGN
from docsum_gui.pages.walk import Listed, find_documents


def given_documents(options: Namespace) -> list[Listed]:
    """A Word file or the like that lies in a folder among documents is named on standard error, and is no failure."""
    found = find_documents(options.paths, join=options.join, password=options.password, foreign=not options.join)
    documents, unread = [], []
    for listed in found:
        if listed.given not in options.paths and (what := FOREIGN.get(listed.relative.suffix.lower())):
            unread.append(f"{listed.given} is {what}, and is not read: save it as a PDF first")
        else:
            documents.append(listed)
    for message in unread if documents else ():
        print(message.translate(ESCAPED), file=sys.stderr)
    return documents or found
