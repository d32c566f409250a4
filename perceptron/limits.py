"""The most that the product takes on. Input past any of these is refused before work starts."""

from perceptron.messages import InputError

MAX_POINTS = 200_000
MAX_STEPS = 1_000_000
MAX_RUNS = 1_000
MAX_WORK = 50_000_000_000
MAX_TABLE_BYTES = 100_000_000
MAX_TRACE_BYTES = 500_000_000
MAX_SIDE = 4096
MAX_FILM_SECONDS = 3600
# A longer run is not refused: its deck holds the numbers of so many steps, and of every picture.
MAX_DECK_STEPS = 10_000

# Below this many points a step's fixed cost outweighs counting Q.
_LEAST_POINTS = 1_000


def work(points: int, steps: int) -> int:
    return max(points, _LEAST_POINTS) * max(steps, 1)


def require_work(points: int, steps: int, runs: int = 1) -> None:
    if work(points, steps) * runs > MAX_WORK:
        raise InputError(
            f"{points:,} points × {steps:,} steps × {runs:,} runs is past the limit of {MAX_WORK:,} "
            f"(points count as at least {_LEAST_POINTS:,}). Lower --max-steps or --runs, or use fewer points."
        )


def require_film_length(seconds: float, way_out: str) -> None:
    # The sum of many moves can pass a length of exactly the limit by a rounding error.
    if round(seconds, 3) > MAX_FILM_SECONDS:
        raise InputError(f"The film would last {seconds:,.0f} s, past the limit of {MAX_FILM_SECONDS:,} s. {way_out}")
