"""A summary becomes a sheet, a copy of its document, Word, Markdown, CSV, RIS or JSON."""

JSON_FORMAT = 1  # of the lines that `analyze` and `search` print
