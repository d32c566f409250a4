"""One module to a chapter. Each has `beats(brief)`, and the facts that its scene draws."""
