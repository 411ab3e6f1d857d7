"""The role of each line."""
