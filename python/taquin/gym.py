"""A Gymnasium environment that knows the exact distance, and so the regret of every move.

Importing this module registers `taquin/Puzzle-v0`. It needs the extra `taquin[gym]`.
"""

from typing import Any, ClassVar

import gymnasium
import numpy
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import Board, generate, label, legal_moves, step
from ._render import RENDERERS

Tiles = NDArray[numpy.uint8]
Distance = int | tuple[int, int] | None

REWARDS = ("steps", "solved", "distance")
BOARDS_DRAWN_AT_ONCE = 32
LARGEST_WITHOUT_A_DISTANCE = 16


class _Games:
    """Games that advance together. Both forms of the environment are views of it."""

    def __init__(self, count: int, size: Any, distance: Distance, reward: str, options: dict[str, Any]) -> None:
        if reward not in REWARDS:
            raise ValueError(f"reward is one of {', '.join(REWARDS)}, and not {reward!r}")
        if {"cost", "metric", "moves"} & options.keys():
            raise ValueError("the environment counts single moves of the blank, so it takes no cost, metric or moves")
        self.options = {"size": size, **options}
        self.distance, self.reward = distance, reward
        self.boards = generate(count, seed=0, **self.options)
        self.space = spaces.Box(0, self.boards[0].size - 1, self.boards[0].shape, numpy.uint8)
        self.distances, self.regrets = numpy.zeros((2, count), dtype=numpy.int64)
        self.optimal_moves = numpy.zeros((count, 4), dtype=bool)
        self.drawn: dict[int | None, list[Tiles]] = {}

    def reset(self, random: numpy.random.Generator, is_seeded: bool, options: dict[str, Any] | None) -> None:
        options = options or {}
        if unknown := options.keys() - {"distance", "board"}:
            raise ValueError(f"reset takes the options distance and board, and not {', '.join(sorted(unknown))}")
        if is_seeded:
            self.drawn.clear()
        self.distance = options.get("distance", self.distance)
        if "board" in options:
            board = Board(options["board"], **{name: self.options.get(name) for name in ("size", "goal", "twins")})
            if not board.solvable:
                raise ValueError("this board cannot reach the goal")
            self.boards = numpy.stack([numpy.array(board)] * len(self.boards))
        else:
            self.boards = numpy.stack([self._draw(random) for _ in self.boards])
        self.distances, self.optimal_moves = label(self.boards, **self.options)
        self.regrets = numpy.zeros_like(self.distances)

    def _draw(self, random: numpy.random.Generator) -> Tiles:
        if self.distance is None and self.boards[0].size > LARGEST_WITHOUT_A_DISTANCE:
            raise ValueError("a random board of this size can take hours to label, so give a distance, such as (1, 40)")
        length = None
        if self.distance is not None:
            nearest, farthest = numpy.broadcast_to(self.distance, 2)
            length = int(random.integers(nearest, farthest + 1))
        if not self.drawn.get(length):
            count = {"count" if length is None else "per_length": BOARDS_DRAWN_AT_ONCE}
            recipe: dict[str, Any] = {**count, "length": length, **self.options}
            self.drawn[length] = list(generate(seed=int(random.integers(2**32)), **recipe))
        return self.drawn[length].pop()

    def step(self, moves: Any, restarting: NDArray[numpy.bool_], random: numpy.random.Generator) -> NDArray[Any]:
        """Gives the rewards. A game that is `restarting` gets a new board in place of its move."""
        before, self.boards = self.distances, step(self.boards, moves)
        for game in numpy.flatnonzero(restarting):
            self.boards[game] = self._draw(random)
        self.distances, self.optimal_moves = label(self.boards, **self.options)
        self.regrets = numpy.where(restarting, 0, 1 + self.distances - before)
        rewards = {"steps": -1, "solved": self.distances == 0, "distance": before - self.distances}
        return numpy.where(restarting, 0.0, rewards[self.reward])

    def info(self) -> dict[str, NDArray[Any]]:
        return {
            "distance": self.distances.copy(),
            "optimal_moves": self.optimal_moves.copy(),
            "action_mask": legal_moves(self.boards).astype(numpy.int8),
            "regret": self.regrets.copy(),
        }


def _checked(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in RENDERERS:
        raise ValueError(f"render_mode is one of {', '.join(RENDERERS)}, and not {render_mode!r}")
    return render_mode


class PuzzleEnv(gymnasium.Env[Tiles, Any]):
    """One puzzle. An action moves the blank up, down, left or right, and one that is not legal wastes its turn.

    `distance` is the optimal length of a new board, or the inclusive ends of a range. Without it, boards are drawn
    evenly. `reward` is `steps` (-1 a move), `solved` (1 at the goal) or `distance` (how much nearer the move came).
    Other options, such as `goal`, go to the solver.
    """

    metadata = {"render_modes": list(RENDERERS), "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        size: Any = "4x4",
        distance: Distance = None,
        reward: str = "steps",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._games = _Games(1, size, distance, reward, options)
        self.observation_space, self.action_space = self._games.space, spaces.Discrete(4)
        self.render_mode = _checked(render_mode)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Tiles, dict[str, Any]]:
        """`options` may hold a `board` to start from, or a new `distance`, which lasts."""
        super().reset(seed=seed)
        self._games.reset(self.np_random, seed is not None, options)
        return self._games.boards[0].copy(), self._info()

    def step(self, action: Any) -> tuple[Tiles, float, bool, bool, dict[str, Any]]:
        reward = self._games.step(action, numpy.zeros(1, dtype=bool), self.np_random)[0]
        return self._games.boards[0].copy(), float(reward), bool(self._games.distances[0] == 0), False, self._info()

    def render(self) -> Any:
        return RENDERERS[self.render_mode](self._games.boards[0]) if self.render_mode else None

    def _info(self) -> dict[str, Any]:
        return {name: each[0] if each.ndim > 1 else int(each[0]) for name, each in self._games.info().items()}


class PuzzleVectorEnv(VectorEnv[Tiles, Any, Any]):
    """Many puzzles, labelled as one batch on all cores. One that has ended starts again at the next step."""

    _RESETS: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}
    metadata = PuzzleEnv.metadata | _RESETS

    def __init__(
        self,
        num_envs: int = 1,
        size: Any = "4x4",
        distance: Distance = None,
        reward: str = "steps",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self._games = _Games(num_envs, size, distance, reward, options)
        self.num_envs, self.render_mode = num_envs, _checked(render_mode)
        self.single_observation_space, self.single_action_space = self._games.space, spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._most_steps = max_episode_steps or numpy.inf
        self._steps, self._ended = numpy.zeros(num_envs, dtype=int), numpy.zeros(num_envs, dtype=bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Tiles, dict[str, Any]]:
        super().reset(seed=seed)
        self._games.reset(self.np_random, seed is not None, options)
        self._steps[:], self._ended[:] = 0, False
        return self._games.boards.copy(), self._info()

    def step(self, actions: Any) -> tuple[Tiles, Any, Any, Any, dict[str, Any]]:
        rewards = self._games.step(actions, self._ended, self.np_random)
        self._steps = numpy.where(self._ended, 0, self._steps + 1)
        terminated, truncated = (self._games.distances == 0) & ~self._ended, self._steps >= self._most_steps
        self._ended = terminated | truncated
        return self._games.boards.copy(), rewards, terminated, truncated, self._info()

    def render(self) -> Any:
        return tuple(map(RENDERERS[self.render_mode], self._games.boards)) if self.render_mode else None

    def _info(self) -> dict[str, Any]:
        """Gymnasium's wrappers want a mask beside each field, which says that every game has it."""
        info = self._games.info()
        return info | {f"_{name}": numpy.ones(self.num_envs, dtype=bool) for name in info}


gymnasium.register("taquin/Puzzle-v0", "taquin.gym:PuzzleEnv", vector_entry_point="taquin.gym:PuzzleVectorEnv")
