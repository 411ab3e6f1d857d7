"""Runs analyses on worker processes, with priorities, progress, cancellation and logging."""
