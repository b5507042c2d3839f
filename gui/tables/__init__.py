"""Choosing a table and its columns."""
