"""`python -m perceptron`, for when the command is not on the path."""

import sys

from perceptron.cli import main

if __name__ == "__main__":
    sys.exit(main())
