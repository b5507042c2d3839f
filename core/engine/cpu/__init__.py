"""The CPU back end: kernels that interpret a flat graph in SIMD lanes."""
