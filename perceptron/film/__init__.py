"""From traces and the options of a render to a film that is ready to draw."""
