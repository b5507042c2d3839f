"""The method `auto`: which optimiser it takes, and how it tells a pattern from noise."""
