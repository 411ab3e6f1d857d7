"""What the reader adds to a document: marks, notes and corrections."""
