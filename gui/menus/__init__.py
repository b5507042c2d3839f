"""The menu bar, and what only it opens."""
