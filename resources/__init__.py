"""Icons, word lists and the sample article."""
