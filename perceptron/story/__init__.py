"""What is true of a run, and the words for it. Nothing here draws or trains."""
