"""A text layer, Markdown or plain text becomes words."""
