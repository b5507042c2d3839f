"""A network flattened to arrays, and its value, gradient and Jacobian on each back end."""
