"""A summary becomes a typeset sheet: its content, the word images cut from the pages, and their reflow."""
