"""Judging a trained network and questioning it: scores, importance, what-ifs and cross-validation."""
