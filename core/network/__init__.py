"""Neurons, synapses, and what follows from their graph alone."""
