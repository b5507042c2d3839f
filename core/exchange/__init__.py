"""Networks out to ONNX, Python, torch, C and LaTeX, and in from ONNX."""
