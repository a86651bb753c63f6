"""Speaking, with NumPy and ONNX Runtime: voice files, the Score, and inference."""
