"""Progress on standard error, which leaves standard output to results."""

import sys
import time


class Progress:
    """One line that rewrites itself on a terminal. A log gets a line at every fifth.

    Nothing is shown in the first `after` seconds.
    """

    def __init__(self, label: str, *, shown: bool = True, after: float = 0) -> None:
        self._label, self._shown = label, shown
        self._last_step, self._start = 0, time.monotonic() + after

    def update(self, fraction: float, detail: str = "") -> None:
        on_terminal = sys.stderr.isatty()
        step = int(fraction * (100 if on_terminal else 5))
        is_new, self._last_step = step > self._last_step, step
        if self._shown and is_new and time.monotonic() >= self._start:
            end = "\r" if on_terminal and fraction < 1 else "\n"
            print(f"{self._label} {fraction:4.0%}  {detail} ", end=end, file=sys.stderr, flush=True)
