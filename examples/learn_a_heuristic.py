"""Labels 2,000 15-puzzles of each length from 1 to 50, fits a linear model to them, scores it and searches with it."""

import sys

import numpy
import taquin
from numpy.typing import NDArray


def features(boards: NDArray[numpy.uint8]) -> NDArray[numpy.float32]:
    """A 1 for each tile in its cell."""
    return numpy.eye(16, dtype=numpy.float32)[boards].reshape(len(boards), -1)


count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
graded = taquin.generate(length=(1, 50), per_length=count // 50, seed=1)
# Short lengths have few boards, and one that came twice could be both learned and held out.
boards = numpy.random.default_rng(1).permutation(numpy.unique(graded, axis=0))
distances, moves = taquin.label(boards)
print(f"{len(boards):,} boards, {distances.mean():.1f} moves away, with {moves.sum(axis=1).mean():.2f} optimal moves")

held_out = len(boards) // 10
weights = numpy.linalg.lstsq(features(boards[held_out:]), distances[held_out:], rcond=1e-5)[0]


def model(boards: NDArray[numpy.uint8]) -> NDArray[numpy.float32]:
    return numpy.asarray(features(boards) @ weights, dtype=numpy.float32)


print(taquin.score(model, boards[:held_out], distances[:held_out]))
print(taquin.search_with(model, boards[0], weight=1.5), "where the optimum is", distances[0])
