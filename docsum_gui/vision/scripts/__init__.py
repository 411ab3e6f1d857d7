"""Pages in Arabic, Hebrew, Devanagari, Chinese, Japanese and Korean: their script, lines and words."""
