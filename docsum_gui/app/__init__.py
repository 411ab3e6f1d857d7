"""The application without Qt: open documents, their marks, and open folders."""
