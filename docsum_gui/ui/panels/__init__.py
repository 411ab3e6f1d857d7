"""The bars and lists round the pages."""
