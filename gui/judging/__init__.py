"""The views that judge a trained network and put cases to it."""
