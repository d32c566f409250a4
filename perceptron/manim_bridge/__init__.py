"""Our films as Manim scenes, and our parts as mobjects. Both show the same shapes that the writers paint."""
