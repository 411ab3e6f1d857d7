"""Running text becomes paragraphs and sentences."""
