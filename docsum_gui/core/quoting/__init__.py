"""Words become text that shows what it leaves out."""
