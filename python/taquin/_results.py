"""What the package's functions return."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import NDArray

from ._bridge import call

if TYPE_CHECKING:
    import pandas


def _frame(records: list[dict[str, Any]]) -> pandas.DataFrame:
    import pandas

    return pandas.DataFrame.from_records(records)


@dataclass(frozen=True, init=False)
class Board:
    """A board and its goal. It draws itself in a notebook, and every function takes it."""

    rows: list[list[int]]
    """The tiles, with 0 for the blank."""
    goal: list[list[int]] | str
    name: str | None
    length: int | None
    """The optimal length that its file claims."""
    solvable: bool

    def __init__(self, board: Any, **options: Any) -> None:
        """Reads a board of any form. The options are `goal`, `size` and `twins`."""
        self._take(call("read", boards=[board], **options)[0])

    @classmethod
    def _of(cls, record: dict[str, Any]) -> Board:
        board = cls.__new__(cls)
        board._take(record)
        return board

    def _take(self, record: dict[str, Any]) -> None:
        self.__dict__.update(
            {name: record[name] for name in ("goal", "name", "length", "solvable")}, rows=record["board"]
        )

    def to_record(self) -> dict[str, Any]:
        """The board, its goal and its name, as plain values."""
        return {"board": self.rows, "goal": self.goal, "name": self.name}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return numpy.array(self.rows, dtype=dtype or numpy.uint8)

    def svg(self) -> str:
        """A picture of it."""
        return str(call("picture", boards=[self], twins=True))

    _repr_svg_ = svg


@dataclass(frozen=True)
class Answer:
    """One board's answer, with the fields that `taquin solve --format jsonl` writes. It plays itself in a notebook."""

    status: str
    """`optimal`, `unsolvable`, `bounded` (a solution that is not proved best) or `limit` (no solution yet)."""
    length: int | None
    """The single-tile moves in the solution."""
    moves: str | None
    """One of U, D, L and R for each move."""
    cost: float | None
    """The solution's value in the metric or cost in use."""
    lower_bound: float | None
    index: int = field(repr=False)
    name: str | None = field(repr=False)
    rows: int = field(repr=False)
    cols: int = field(repr=False)
    board: list[int] = field(repr=False)
    goal: list[int] | str = field(repr=False)
    moves_of: str = field(repr=False)
    generated: int = field(repr=False)
    generated_on_gpu: int = field(repr=False)
    expanded: int = field(repr=False)
    seconds: float = field(repr=False)
    tiles: list[int] | None = field(default=None, repr=False)
    """The number of each tile that slides."""
    metric: str | None = field(default=None, repr=False)
    notation: str | None = field(default=None, repr=False)
    optimal_moves: str | None = field(default=None, repr=False)
    solutions: list[str] | None = field(default=None, repr=False)
    solution_count: int | None = field(default=None, repr=False)
    solutions_complete: bool | None = field(default=None, repr=False)
    stopped_by: str | None = field(default=None, repr=False)
    claimed_length: int | None = field(default=None, repr=False)
    partitions: list[str] | None = field(default=None, repr=False)

    def svg(self, picture: str = "animation") -> str:
        """A picture of the solution: an `animation`, a `strip` of every step, or just the `board`."""
        problem = {"boards": [self.board], "goal": self.goal, "size": [self.rows, self.cols], "cost": self.metric}
        drawn = picture if self.moves else "board"
        return str(call("picture", **problem, twins=True, solution=self.moves, moves=self.moves_of, picture=drawn))

    _repr_svg_ = svg


class Answers(list[Answer]):
    """The answers of a batch, in order."""

    def to_frame(self) -> pandas.DataFrame:
        """A pandas data frame with a row for each board."""
        return _frame([dataclasses.asdict(answer) for answer in self])


@dataclass(frozen=True)
class Verdict:
    """What a solution comes to, with the fields that `taquin check --format jsonl` writes."""

    verdict: str
    """Such as `optimal`, `longer`, `illegal` or `misses-goal`."""
    message: str
    length: int | None
    optimal_length: int | None
    cost: float | None
    optimal_cost: float | None
    illegal_move: int | None


@dataclass(frozen=True)
class Hint:
    """What the coach knows of a game as it stands."""

    next: str
    """The letters of the next turn: one move, a run in the multi-tile metric, or none at the goal."""
    cost: float
    """What is left to spend, by the best solution known."""
    lower_bound: float
    proved: bool
    """Whether that solution is known to be optimal."""
    lost: float | None
    """The last move's regret: what it added to the best game, once that is proved."""


@dataclass(frozen=True)
class Devices:
    """What `taquin devices` prints."""

    adapters: list[str]
    in_use: str | None
    why_none: str | None


@dataclass(frozen=True, repr=False)
class Comparison:
    """Several heuristics on the same boards. `text`, `markdown` and `latex` hold the summary."""

    rows: list[dict[str, Any]]
    """One for each board and heuristic."""
    text: str
    markdown: str
    latex: str

    def to_frame(self) -> pandas.DataFrame:
        """The rows as a pandas data frame."""
        return _frame(self.rows)

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


@dataclass(frozen=True)
class Accuracy:
    """How a heuristic's values compare with true distances. An error is a value less its distance."""

    boards: int
    overestimates: int
    worst_overestimate: float
    mean_error: float
    mean_absolute_error: float
    by_depth: dict[int, Accuracy] = field(default_factory=dict, repr=False)
    """The same figures for the boards at each distance."""

    def to_frame(self) -> pandas.DataFrame:
        """The figures by depth, as a pandas data frame."""
        rows = [{"depth": depth, **dataclasses.asdict(figures)} for depth, figures in self.by_depth.items()]
        return _frame(rows).drop(columns="by_depth", errors="ignore")
