"""What training assumes. Apart from the trainer, so that `--help` can show it without importing NumPy."""

from decimal import Decimal

DEFAULT_DATA = "insects"
DEFAULT_TRACE = "output/run.json"
# Chosen because its short run shows everything: a flip, then a vertical line.
INSECTS_SEED = 4209298
# On other data that run's large bias keeps the line out of sight. This one starts near the middle, and turns visibly.
OTHER_SEED = 7951
DEFAULT_RATE = Decimal("0.2")
RAW_STEPS, SCALED_STEPS, SEPARABLE_STEPS = 500, 5_000, 50_000
GRADIENT_STEPS = 5_000
# So many points can be worked through by hand.
HANDFUL = 12
