"""A summary becomes a sheet, a highlighted copy, Markdown, CSV or JSON."""
