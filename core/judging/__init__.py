"""Judging a trained network and questioning it: scores, importance, what-ifs, intervals and ranges."""
