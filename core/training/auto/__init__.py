"""The method `auto`: how it tells a pattern from noise."""
