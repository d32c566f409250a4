"""Points with labels: the built-in sets, and users' tables."""
