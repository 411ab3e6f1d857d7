"""A file's chapters, documents and stories."""
