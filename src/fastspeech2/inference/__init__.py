"""Running a voice's model with ONNX Runtime and NumPy."""
