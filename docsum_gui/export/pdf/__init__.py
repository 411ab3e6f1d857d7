"""Writing PDF: what the formats that are PDFs share."""
