"""A PDF's pages, links and outline."""
