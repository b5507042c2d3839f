"""The passes as CUDA C++, and the card that runs them."""
