"""One file to a scene, which lists its shots in order: what is said, and what moves."""
