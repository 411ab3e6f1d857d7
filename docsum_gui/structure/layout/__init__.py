"""Lines, blocks, figures and their order on a leaf."""
