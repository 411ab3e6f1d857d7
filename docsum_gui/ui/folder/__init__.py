"""The list of a folder's documents, with the reader's verdicts."""
