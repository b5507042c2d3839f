"""The network file: its keys, its JSON text, its checks and its schema."""
