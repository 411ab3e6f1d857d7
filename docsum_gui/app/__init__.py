"""The application without Qt: open documents, their marks, and the folder queue."""
