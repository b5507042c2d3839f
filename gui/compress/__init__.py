"""The Compress workspace: a race of the image compressors, and what they make of pictures."""
