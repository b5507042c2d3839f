"""What the live views draw, worked out without Qt."""
