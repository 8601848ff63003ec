"""Shows how a long call goes, on one line of a terminal or a notebook."""

import json
import sys
import time

QUIET_SECONDS = 0.5
SECONDS_BETWEEN_LINES = 0.2


def is_watched() -> bool:
    """Whether a person is likely to see what goes to standard error."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """Hears the library's news of one call. A quick call shows nothing but its notes."""

    def __init__(self) -> None:
        self._next_time = time.monotonic() + QUIET_SECONDS
        self._width = 0
        self._megabytes = 0.0
        self._is_building = False

    def __call__(self, text: str) -> None:
        news = json.loads(text)
        if "note" in news:
            self.clear()
            print(f"taquin: {news['note']}", file=sys.stderr)
        elif "built" in news:
            self._megabytes = news.get("bytes", self._megabytes * 1e6) / 1e6
            self._is_building = news["built"] is not None
            if self._is_building:
                self._show(f"building {self._megabytes:,.0f} MB of tables, once: {news['built']:.0%}")
        elif "answered" in news and not self._is_building:
            self._show(f"boards answered: {news['answered']:,}")

    def clear(self) -> None:
        """Takes the line away."""
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
        self._width = 0

    def _show(self, line: str) -> None:
        if time.monotonic() >= self._next_time:
            self._next_time = time.monotonic() + SECONDS_BETWEEN_LINES
            line = f"taquin: {line}".ljust(self._width)
            self._width = len(line)
            print("\r" + line, end="", file=sys.stderr, flush=True)
