"""What a network is asked to learn."""
