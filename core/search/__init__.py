"""Trying every architecture that fits a rule, and ranking them."""
