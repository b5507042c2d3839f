"""Changes to a project that keep what its weights and its goal mean."""
