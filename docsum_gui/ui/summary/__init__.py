"""The pane beside the pages: the sheet, its length, and why a sentence was picked."""
