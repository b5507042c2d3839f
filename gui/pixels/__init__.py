"""Views of networks that read small pictures, and of an autoencoder's codes."""
