"""The sample article that ships with docsum: `python -m workshop.sample` rebuilds resources/sample.pdf."""
