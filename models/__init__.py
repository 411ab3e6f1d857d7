"""Trained parameters. docs/method.md gives the command that rebuilds each file."""
