"""Optimal solutions to sliding-tile puzzles.

    >>> import taquin
    >>> taquin.solve([[1, 2, 3], [4, 0, 6], [7, 5, 8]]).moves
    'DR'

A board is nested lists, a flat list, a string or a NumPy array, with 0, -1, None or the number of cells for the blank.
A batch is a list of those, or an array of shape (n, rows, cols) or (n, cells).

Options are keywords named like the flags of the `taquin` command: `goal`, `size`, `metric`, `cost`, `twins`,
`heuristic`, `time_limit`, `within`, `threads`, `no_beam` and so on. Tables are built when they are first needed, in the
command's folder. Every function releases the GIL and stops on Ctrl-C. A bad board raises a ValueError that names it.
"""

import dataclasses
import os
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

from ._agents import children, legal_moves, step
from ._bridge import call, tidy
from ._own import Arrays, Heuristic, Own, Priority, floats
from ._results import Accuracy, Answer, Answers, Board, Comparison, Devices, Hint, Verdict
from ._tables import Table, table

__all__ = [
    "Accuracy",
    "Answer",
    "Answers",
    "Board",
    "Comparison",
    "Devices",
    "Hint",
    "Table",
    "Verdict",
    "check",
    "children",
    "compare",
    "devices",
    "distances",
    "estimates",
    "generate",
    "hint",
    "label",
    "legal_moves",
    "optimal_moves",
    "read",
    "score",
    "search_with",
    "solve",
    "solve_many",
    "step",
    "table",
]


def solve(board: Any, **options: Any) -> Answer:
    """Finds a shortest solution, or the best that the limits allow.

    `all=True` lists the optimal solutions and `count=True` counts them. `known_solution` takes letters or tile numbers.
    `heuristic` may be a dictionary from each pattern's tiles to an array like its `table`'s, and `priority` a function
    of arrays of g and h.
    """
    return solve_many([board], **options)[0]


def solve_many(boards: Any, **options: Any) -> Answers:
    """Solves a batch on all cores."""
    return Answers(Answer(**record) for record in call("solve", boards=boards, **options))


def _column(values: list[float]) -> NDArray[Any]:
    return numpy.array(values, dtype=numpy.int64 if all(isinstance(it, int) for it in values) else numpy.float64)


def distances(boards: Any, **options: Any) -> NDArray[Any]:
    """Each board's true distance from the goal, or -1 where it is unsolvable.

    They are integers unless the weights have fractions. A limit that stops a proof raises TimeoutError.
    """
    return _column([distance for distance, _ in call("distances", boards=boards, **options)])


def label(boards: Any, **options: Any) -> tuple[NDArray[Any], NDArray[numpy.bool_]]:
    """Both `distances` and `optimal_moves`, for the price of the second."""
    labels = call("label", boards=boards, **options)
    moves = numpy.array([[letter in letters for letter in "UDLR"] for _, letters in labels], dtype=bool)
    return _column([distance for distance, _ in labels]), moves.reshape(-1, 4)


def optimal_moves(boards: Any, **options: Any) -> NDArray[numpy.bool_]:
    """An (n, 4) array: whether the blank going up, down, left or right starts an optimal solution."""
    return label(boards, **options)[1]


def estimates(boards: Any, **options: Any) -> NDArray[Any]:
    """The value of a `heuristic` for each board, without searching, or -1 where it is unsolvable."""
    return _column(call("estimate", boards=boards, **options))


def check(board: Any, solution: str | Sequence[int] | NDArray[Any], **options: Any) -> Verdict:
    """Judges a solution, given as letters or as the numbers of the tiles that slide."""
    record = call("check", boards=[board], solution=solution, **options)
    return Verdict(**{field.name: record[field.name] for field in dataclasses.fields(Verdict)})


def hint(board: Any, moves_so_far: str | Sequence[int] = "", **options: Any) -> Hint:
    """The coach's advice for a game that began at `board`. On large boards it searches for under a second."""
    advice = call("hint", boards=[board], solution=moves_so_far, **options)
    return Hint(**advice["now"], lost=advice["lost"])


def generate(
    count: int | None = None,
    *,
    seed: int | None = None,
    length: int | tuple[int, int] | str | None = None,
    walk: int | None = None,
    per_length: int | None = None,
    unsolvable: bool = False,
    distinct: bool = False,
    **options: Any,
) -> NDArray[numpy.uint8]:
    """An array of boards, of shape (count, rows, cols). A seed gives the same boards as the command.

    They are drawn evenly, or end a random `walk`, or have an optimal `length`, which may be a pair of inclusive ends.
    `per_length`, in place of the count, gives that many of each length in rising order. They are solvable, unless
    `unsolvable` is set.
    """
    seed = random.getrandbits(32) if seed is None else seed
    kind = {"length": length, "per_length": per_length, "walk": walk, "unsolvable": unsolvable, "distinct": distinct}
    boards = call("generate", number=count, seed=seed, **kind, **options)
    return numpy.array(boards, dtype=numpy.uint8)


def devices(**options: Any) -> Devices:
    """The graphics adapters, and the one that a long search would use with these `device` and `adapter` options."""
    return Devices(**call("devices", **options))


def read(path: str | os.PathLike[str], **options: Any) -> list[Board]:
    """The boards in a file of any layout that the command reads, each with its goal."""
    return [Board._of(record) for record in call("read", path=path, **options)]


Entrant = str | Heuristic | Arrays | tuple[Heuristic | Arrays, str] | tuple[str, Priority]


def _name(own: Any) -> str:
    return "arrays" if isinstance(own, Mapping) else str(getattr(own, "__name__", type(own).__name__))


def _entered(entrant: Entrant) -> tuple[str, str | None, Own]:
    """An entrant's text, its label unless that is its text, and what the text cannot say."""
    first, second = entrant if isinstance(entrant, tuple) else (entrant, "")
    if not isinstance(first, str):
        return f"zero@{second}", f"{_name(first)}@{second}".rstrip("@"), Own(first)
    if isinstance(second, str):
        return f"{first}@{second}".rstrip("@"), None, Own()
    return first, f"{first} by {_name(second)}", Own(priority=second)


def compare(boards: Any, heuristics: Sequence[Entrant] | Mapping[str, Entrant], **options: Any) -> Comparison:
    """Runs each entrant on every board. The first is the baseline, and a dictionary's keys are labels.

    An entrant is text, such as `7-8` or `manhattan@astar,weight=2`, or a heuristic of your own: a function, which runs
    under A*, or a dictionary of arrays. Either may come with switches, as in `(model, "weight=1.5,batch=100")`. Text
    may come with a priority function, as in `("manhattan", lambda g, h: g + 2 * h)`. `weights` runs each at several
    weights.
    """
    entered = [_entered(it) for it in (heuristics.values() if isinstance(heuristics, Mapping) else heuristics)]
    texts = [text for text, _, _ in entered]
    labels = list(heuristics) if isinstance(heuristics, Mapping) else [label for _, label, _ in entered]
    own = [own for _, _, own in entered]
    return Comparison(**call("compare", own, boards=boards, heuristics=texts, labels=labels, **options))


def score(heuristic: Heuristic, boards: Any, true_distances: ArrayLike | None = None, **options: Any) -> Accuracy:
    """Compares a heuristic of your own with the truth, which it finds unless it is given."""
    puzzle = {name: options.get(name) for name in ("size", "goal", "twins")}
    truth = distances(boards, **options) if true_distances is None else true_distances
    figures = call("score", values=floats(heuristic(tidy(boards, **puzzle))), distances=truth)
    by_depth = {int(depth): Accuracy(**it) for depth, it in figures["by_depth"].items()}
    return Accuracy(**figures["overall"], by_depth=by_depth)


def search_with(heuristic: Heuristic, board: Any, *, weight: float = 1, batch: int = 100, **options: Any) -> Answer:
    """Batched weighted A*, with f = g + weight h, which expands `batch` boards for each call of your heuristic.

    Nothing shows that your heuristic never overestimates, so a solution is `bounded` and never `optimal`.
    """
    records = call("search_with", boards=[board], heuristic=heuristic, weight=weight, batch=batch, **options)
    return Answer(**records[0])
