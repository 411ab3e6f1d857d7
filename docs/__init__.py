"""The manual, which installs as `docsum_gui.docs` for the window's Help."""
