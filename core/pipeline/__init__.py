"""From raw rows into training, and from trained weights to answers."""
