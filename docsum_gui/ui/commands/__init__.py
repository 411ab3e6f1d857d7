"""What the menus and the keys do."""
