"""Shapes, text, colours and page layouts. Nothing here knows of a run."""
