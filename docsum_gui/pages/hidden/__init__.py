"""What a page covers, so that nothing reveals it."""
