"""From a trace to timed beats with captions. Nothing here draws."""
