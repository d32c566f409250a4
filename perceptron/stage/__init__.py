"""One state that says all that is on screen, the parts that draw it, and the verbs that change it."""
