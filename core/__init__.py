"""Neurodraw without a window: the public Python API."""
