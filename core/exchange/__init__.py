"""Networks out to web pages, workbooks, ONNX, Python, torch, C and LaTeX, and in from ONNX."""
