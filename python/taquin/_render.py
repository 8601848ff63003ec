"""Draws a board for an environment, as text or as pixels."""

from collections.abc import Callable
from typing import Any

import numpy
from numpy.typing import NDArray

# Each digit is five rows of three dots, and each row is an octal figure.
DIGITS = ("75557", "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757", "75717")
DOTS_IN_A_CELL = 15
PIXELS_IN_A_DOT = 4
FRAME, TILE = (35, 48, 63), (244, 234, 213)


def text(board: NDArray[numpy.uint8]) -> str:
    width = len(str(board.max()))
    return "\n".join(" ".join(str(tile or ".").rjust(width) for tile in row) for row in board.tolist())


def _cell(tile: int) -> NDArray[numpy.bool_]:
    """True where the tile's face shows."""
    face = numpy.zeros((DOTS_IN_A_CELL, DOTS_IN_A_CELL), dtype=bool)
    face[1:-1, 1:-1] = tile != 0
    for place, digit in enumerate(str(tile or "")):
        left = 8 - 2 * len(str(tile)) + 4 * place
        face[5:10, left : left + 3] = [[not int(row) & dot for dot in (4, 2, 1)] for row in DIGITS[int(digit)]]
    return face


def pixels(board: NDArray[numpy.uint8]) -> NDArray[numpy.uint8]:
    faces = numpy.block([[_cell(tile) for tile in row] for row in board.tolist()])
    faces = faces.repeat(PIXELS_IN_A_DOT, axis=0).repeat(PIXELS_IN_A_DOT, axis=1)
    return numpy.where(faces[..., None], TILE, FRAME).astype(numpy.uint8)


RENDERERS: dict[str, Callable[[NDArray[numpy.uint8]], Any]] = {"ansi": text, "rgb_array": pixels}
