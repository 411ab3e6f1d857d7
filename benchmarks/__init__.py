"""Measurements of speed and memory. Run each from the checkout, as in `python -m benchmarks.speed`."""
