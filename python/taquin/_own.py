"""A caller's own heuristics and priorities, in the form that the library takes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

Heuristic = Callable[[NDArray[numpy.uint8]], ArrayLike]
"""A function from an array of boards, of shape (n, rows, cols), to n values."""

Arrays = Mapping[Sequence[int], ArrayLike]
"""For each pattern's tiles, a value for each entry of its table."""

Priority = Callable[[NDArray[numpy.float64], NDArray[numpy.float64]], ArrayLike]
"""A function from arrays of g and h to a priority for each node. The least comes first."""


def floats(values: ArrayLike) -> list[float]:
    listed: list[float] = numpy.asarray(values, dtype=float).reshape(-1).tolist()
    return listed


def tile_numbers(tiles: Sequence[int]) -> list[int]:
    if not all(0 <= tile <= 255 for tile in tiles):
        raise ValueError(f"{tuple(tiles)} are not the tiles of a pattern")
    return [int(tile) for tile in tiles]


def _whole(tiles: Sequence[int], values: ArrayLike) -> bytes:
    """True values are whole, so rounding up changes nothing in whether a value is above its true one."""
    array: NDArray[Any] = numpy.asarray(values).reshape(-1)
    if array.dtype != numpy.uint8:
        array = numpy.ceil(array.astype(float))
        if numpy.isnan(array).any():
            raise ValueError(f"entry {numpy.isnan(array).argmax()} of the array for {tuple(tiles)} is no number")
    return array.clip(0, 255).astype(numpy.uint8).tobytes()


class Own:
    """What one call or entrant has that JSON cannot carry."""

    def __init__(self, heuristic: Heuristic | Arrays | None = None, priority: Priority | None = None) -> None:
        self.arrays: list[tuple[list[int], bytes]] | None = None
        self.guide: Callable[[bytes, int, int], list[float]] | None = None
        self.priority: Callable[[list[float], list[float]], list[float]] | None = None
        if isinstance(heuristic, Mapping):
            self.arrays = [(tile_numbers(tiles), _whole(tiles, values)) for tiles, values in heuristic.items()]
        elif heuristic is not None:
            self.guide = lambda tiles, rows, cols: floats(
                heuristic(numpy.frombuffer(bytearray(tiles), dtype=numpy.uint8).reshape(-1, rows, cols))
            )
        if priority is not None:
            self.priority = lambda g, h: floats(priority(numpy.array(g), numpy.array(h)))
