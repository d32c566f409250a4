"""Mobjects that show a given state. Nothing here trains or decides."""
