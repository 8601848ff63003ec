"""Games that advance together. Both forms of the Gymnasium environment are views of them."""

from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

from . import Board, generate, label, legal_moves, step
from ._bridge import call

Tiles = NDArray[numpy.uint8]
Flags = NDArray[numpy.bool_]
Distance = int | tuple[int, int] | None

REWARDS = ("steps", "solved", "distance")
OBSERVATIONS = ("tiles", "one-hot")
BOARDS_DRAWN_AT_ONCE = 32
LARGEST_WITHOUT_A_DISTANCE = 16
OPEN = -1


def choice(option: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ValueError(f"{option} is one of {', '.join(choices)}, and not {value!r}")
    return value


class Games:
    def __init__(
        self,
        count: int,
        size: Any = "4x4",
        distance: Distance = None,
        reward: str = "steps",
        labels: bool = True,
        observation: str = "tiles",
        **options: Any,
    ) -> None:
        if {"cost", "metric", "moves"} & options.keys():
            raise ValueError("the environment counts single moves of the blank, so it takes no cost, metric or moves")
        if reward == "distance" and not labels:
            raise ValueError("the reward distance needs labels")
        self.reward = choice("reward", reward, REWARDS)
        self.is_one_hot = choice("observation", observation, OBSERVATIONS) == "one-hot"
        self.distance, self.has_labels = distance, labels
        self.options = {"size": size, **options}
        self.puzzle = {name: self.options.get(name) for name in ("size", "goal", "twins")}
        self.boards = generate(count, seed=0, **self.options)
        self.distances, self.regrets = numpy.zeros((2, count), dtype=numpy.int64)
        self.optimal_moves = numpy.zeros((count, 4), dtype=bool)
        self.drawn: dict[int | None, list[Tiles]] = {}

        # A board meets the goal where each cell that is not open has a tile of the wanted class.
        described = call("read", boards=[self.boards[0]], **self.puzzle)[0]
        self.wanted = numpy.array([OPEN if each is None else each for each in described["wanted"]])
        self.classes = numpy.full(256, OPEN)
        self.classes[self.boards[0].ravel()] = [OPEN if each is None else each for each in described["classes"]]

    def take_options(self, options: dict[str, Any]) -> Tiles | None:
        """Takes the options of a reset, and gives the board to start from if they have one."""
        if unknown := options.keys() - {"distance", "board"}:
            raise ValueError(f"reset takes the options distance and board, and not {', '.join(sorted(unknown))}")
        self.distance = options.get("distance", self.distance)
        if "board" not in options:
            return None
        board = Board(options["board"], **self.puzzle)
        if not board.solvable:
            raise ValueError("this board cannot reach the goal")
        return numpy.array(board)

    def deal(self, game: int, random: numpy.random.Generator, board: Tiles | None = None) -> None:
        self.boards[game] = self._draw(random) if board is None else board
        self.regrets[game] = 0

    def _draw(self, random: numpy.random.Generator) -> Tiles:
        if self.distance is None and self.has_labels and self.boards[0].size > LARGEST_WITHOUT_A_DISTANCE:
            raise ValueError("a random board of this size can take hours to label: give a distance, or labels=False")
        length = None
        if self.distance is not None:
            nearest, farthest = numpy.broadcast_to(self.distance, 2)
            length = int(random.integers(nearest, farthest + 1))
        if not self.drawn.get(length):
            count = {"count" if length is None else "per_length": BOARDS_DRAWN_AT_ONCE}
            recipe: dict[str, Any] = {**count, "length": length, **self.options}
            self.drawn[length] = list(generate(seed=int(random.integers(2**32)), **recipe))
        return self.drawn[length].pop()

    def label(self) -> None:
        if self.has_labels:
            self.distances, self.optimal_moves = label(self.boards, **self.options)

    def solved(self) -> Flags:
        classes = self.classes[self.boards.reshape(len(self.boards), -1)]
        return numpy.asarray(((classes == self.wanted) | (self.wanted == OPEN)).all(axis=1))

    def step(self, moves: Any, restarting: Flags, random: numpy.random.Generator) -> NDArray[Any]:
        """Gives the rewards. A game that is `restarting` gets a new board in place of its move."""
        before, was_solved = self.distances, self.solved()
        self.boards = step(self.boards, moves)
        for game in numpy.flatnonzero(restarting):
            self.deal(int(game), random)
        self.label()
        self.regrets = numpy.where(restarting, 0, 1 + self.distances - before)
        has_won, gain = self.solved() & ~was_solved, before - self.distances
        rewards: dict[str, ArrayLike] = {"steps": -1, "solved": has_won, "distance": gain}
        return numpy.where(restarting, 0.0, rewards[self.reward])

    def observations(self) -> Tiles:
        if not self.is_one_hot:
            return self.boards.copy()
        tiles = self.boards.reshape(len(self.boards), -1)
        return numpy.eye(tiles.shape[1], dtype=numpy.uint8)[tiles]

    def info(self) -> dict[str, NDArray[Any]]:
        info: dict[str, NDArray[Any]] = {"action_mask": legal_moves(self.boards).astype(numpy.int8)}
        if self.has_labels:
            labels = {"distance": self.distances, "optimal_moves": self.optimal_moves, "regret": self.regrets}
            info |= {name: values.copy() for name, values in labels.items()}
        return info
