"""A population's whole loop in one CUDA kernel."""
