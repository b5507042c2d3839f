"""The drawing surface: geometry, painting and gestures."""
