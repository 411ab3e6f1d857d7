"""The data that packages pass to one another. Frozen, held in arrays, and free of Qt, OpenCV and PyMuPDF."""
