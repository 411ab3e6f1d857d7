"""Runs the steps of an analysis on the workers, with progress and cancel."""
