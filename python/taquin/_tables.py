"""A pattern's table as an array."""

from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from ._bridge import progress_listener, request, service, tidy
from ._own import tile_numbers


class Table:
    """The classic table of some tiles, for one size and goal.

    `values` has a byte for each way to place the tiles, lowest tile first, in the order of
    `itertools.permutations(range(cells), len(tiles))`. A placing that no moves lead to has 255.
    """

    def __init__(self, tiles: Sequence[int], **options: Any) -> None:
        self.tiles = tuple(sorted(tile_numbers(tiles)))
        self._size = options.get("size")
        with progress_listener() as listener:
            self._native = service().table(self.tiles, request(options), listener)
        self.values: NDArray[numpy.uint8] = numpy.frombuffer(self._native.values(), dtype=numpy.uint8)

    def entries(self, boards: Any) -> NDArray[numpy.int64]:
        """The place in `values` of each board of a batch."""
        array = tidy(boards, size=self._size)
        entries = self._native.entries(array.tobytes(), *array.shape[1:]) if len(array) else []
        return numpy.array(entries, dtype=numpy.int64)

    def look_up(self, boards: Any) -> NDArray[numpy.uint8]:
        """The value of each board of a batch."""
        return self.values[self.entries(boards)]

    def __repr__(self) -> str:
        return f"<table of the tiles {self.tiles}, with {len(self.values):,} entries>"


def table(tiles: Sequence[int], **options: Any) -> Table:
    """The classic table of these tiles, for a `size` and a `goal`. One that cannot fit raises MemoryError at once."""
    return Table(tiles, **options)
