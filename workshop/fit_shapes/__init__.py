"""Fits the networks in models/shapes-*.onnx."""
