"""A summary becomes a sheet, a highlighted copy, Markdown, CSV or JSON."""

JSON_FORMAT = 1  # of the lines that `analyze` and `search` print
