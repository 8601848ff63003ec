"""Moves on whole arrays of boards. Moves are numbered 0 to 3: the blank going up, down, left and right."""

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._bridge import as_bytes


def _boards(boards: ArrayLike) -> NDArray[numpy.uint8]:
    array = as_bytes(numpy.asarray(boards))
    if array is None or array.ndim < 2:
        raise ValueError("boards must be an array of shape (n, rows, cols) or (rows, cols), with 0 for the blank")
    return array


def legal_moves(boards: ArrayLike) -> NDArray[numpy.bool_]:
    """An (n, 4) array: whether the blank can go up, down, left and right."""
    array = _boards(boards)
    legal = _native.legal_moves(array.tobytes(), *array.shape[-2:])
    return numpy.frombuffer(legal, dtype=numpy.bool_).reshape(*array.shape[:-2], 4)


def step(boards: ArrayLike, moves: ArrayLike) -> NDArray[numpy.uint8]:
    """New boards, after one move on each. A move that is not legal leaves its board as it is."""
    array, numbers = _boards(boards), as_bytes(numpy.asarray(moves))
    if numbers is None or numbers.shape not in ((), array.shape[:-2]):
        raise ValueError("each board needs one move, numbered from 0 to 3")
    rows, cols = array.shape[-2:]
    after = _native.step(array.tobytes(), rows, cols, numpy.broadcast_to(numbers, array.shape[:-2]).tobytes())
    return numpy.frombuffer(after, dtype=numpy.uint8).reshape(array.shape)


def children(boards: ArrayLike) -> NDArray[numpy.uint8]:
    """An (n, 4, rows, cols) array: each board after each move. `legal_moves` tells which of them differ from it."""
    array = _boards(boards)
    return numpy.stack([step(array, move) for move in range(4)], axis=-3)
