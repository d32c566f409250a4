"""One bar for a whole render, with the time left."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Bar:
    """Counts frames. With no display it counts nothing."""

    def __init__(self, display: Any = None) -> None:
        self._display, self._total = display, 0.0
        self._task = display.add_task("", total=None) if display else None

    def expect(self, frames: float) -> None:
        self._total += frames
        self._update(total=self._total)

    def name(self, text: str) -> None:
        self._update(description=text)

    def advance(self, frames: float = 1) -> None:
        self._update(advance=frames)

    def _update(self, **changes: Any) -> None:
        if self._display:
            self._display.update(self._task, **changes)


@contextmanager
def progress_bar(shown: bool) -> Iterator[Bar]:
    if not (shown and ((sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules)):
        yield Bar()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    name = TextColumn("{task.description}", markup=False)
    columns = name, BarColumn(), TaskProgressColumn(), TimeRemainingColumn(compact=True), TextColumn("left")
    with Progress(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False) as display:
        yield Bar(display)
