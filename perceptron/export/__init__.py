"""The renderer, and one writer for each format."""
