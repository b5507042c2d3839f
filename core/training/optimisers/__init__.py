"""The optimisers, and a population of starts that one of them trains on either back end."""
