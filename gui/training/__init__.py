"""Training from the window: the session, its controls and its read-outs."""
