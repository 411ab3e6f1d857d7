"""A typed query becomes hits in a transcript."""
