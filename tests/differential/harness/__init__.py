"""Compares symshape with real runs of Paddle and ONNX Runtime. See docs/differential.md."""
