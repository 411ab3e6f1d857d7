"""Word images become a transcript."""
