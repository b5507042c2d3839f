"""Image compression: Boltzmann machines and codebooks, their trainers, the codec and the measures."""
