"""What the sheet and the copies both write into a PDF: pages, pictures and unseen text."""
