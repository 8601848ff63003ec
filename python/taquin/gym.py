"""A Gymnasium environment that knows the exact distance, and so the regret of every move.

Importing this module registers `taquin/Puzzle-v0`. It needs the extra `taquin[gym]`.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

import gymnasium
import numpy
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import legal_moves
from ._games import Distance, Flags, Games, Tiles, choice
from ._render import RENDERERS

USUAL_EPISODE_STEPS = 1000


class _Move(spaces.Discrete[Any]):
    """Gymnasium takes only masks of int8, and Taquin's are booleans."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None:
            return super().sample(numpy.asarray(mask, numpy.int8))
        return super().sample() if probability is None else super().sample(probability=probability)


class _Moves(spaces.MultiDiscrete):
    """As `_Move`, with a row of the mask for each game."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None:
            return super().sample(tuple(numpy.asarray(mask, numpy.int8)))
        return super().sample() if probability is None else super().sample(probability=probability)


def _observation_space(games: Games) -> spaces.Space[Any]:
    highest = 1 if games.is_one_hot else games.boards[0].size - 1
    return spaces.Box(0, highest, games.observations().shape[1:], numpy.uint8)


def _checked(render_mode: str | None) -> str | None:
    return render_mode and choice("render_mode", render_mode, tuple(RENDERERS))


class PuzzleEnv(gymnasium.Env[Tiles, Any]):
    """One puzzle. An action moves the blank up, down, left or right, and one that is not legal wastes its turn.

    `distance` is the optimal length of a new board, or the inclusive ends of a range. Without it, boards are drawn
    evenly. `reward` is `steps` (-1 a move), `solved` (1 for reaching the goal) or `distance` (how much nearer the move
    came). `labels=False` leaves the solver out, and `observation="one-hot"` gives a row for each cell and a column for
    each tile. Other options, such as `goal`, go to the solver.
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
        self._games = Games(1, size, distance, reward, **options)
        self.observation_space, self.action_space = _observation_space(self._games), _Move(4)
        self.render_mode = _checked(render_mode)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Tiles, dict[str, Any]]:
        """`options` may hold a `board` to start from, or a new `distance`, which lasts."""
        super().reset(seed=seed)
        if seed is not None:
            self._games.drawn.clear()
        self._games.deal(0, self.np_random, self._games.take_options(options or {}))
        self._games.label()
        return self._games.observations()[0], self._info()

    def step(self, action: Any) -> tuple[Tiles, float, bool, bool, dict[str, Any]]:
        reward = self._games.step(action, numpy.zeros(1, dtype=bool), self.np_random)[0]
        return self._games.observations()[0], float(reward), bool(self._games.solved()[0]), False, self._info()

    def action_masks(self) -> Flags:
        """Which actions are legal, under the name that maskable policies ask for."""
        return legal_moves(self._games.boards[0])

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
        self._games = Games(num_envs, size, distance, reward, **options)
        self.num_envs, self.render_mode = num_envs, _checked(render_mode)
        self.single_observation_space, self.single_action_space = _observation_space(self._games), _Move(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = _Moves([4] * num_envs)
        self._most_steps = max_episode_steps if max_episode_steps and max_episode_steps > 0 else numpy.inf
        self._steps, self._ended = numpy.zeros(num_envs, dtype=int), numpy.zeros(num_envs, dtype=bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Tiles, dict[str, Any]]:
        """`seed` may be a list, with one for each game. The option `reset_mask` says which games start again."""
        options = dict(options or {})
        mask = numpy.asarray(options.pop("reset_mask", [True] * self.num_envs), dtype=bool)
        seeds = list(seed) if isinstance(seed, Sequence | numpy.ndarray) else [seed] + [None] * (self.num_envs - 1)
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            raise ValueError(f"a list of seeds and a reset_mask need an entry for each of the {self.num_envs} games")
        board = self._games.take_options(options)
        for game, own_seed in enumerate(seeds):
            if own_seed is not None:
                super().reset(seed=int(own_seed))
                self._games.drawn.clear()
            if mask[game]:
                self._games.deal(game, self.np_random, board)
        self._games.label()
        self._steps[mask], self._ended[mask] = 0, False
        return self._games.observations(), self._info()

    def step(self, actions: Any) -> tuple[Tiles, Any, Any, Any, dict[str, Any]]:
        rewards = self._games.step(actions, self._ended, self.np_random)
        self._steps = numpy.where(self._ended, 0, self._steps + 1)
        terminated, truncated = self._games.solved() & ~self._ended, self._steps >= self._most_steps
        self._ended = terminated | truncated
        return self._games.observations(), rewards, terminated, truncated, self._info()

    def action_masks(self) -> Flags:
        """Which actions are legal in each game."""
        return legal_moves(self._games.boards)

    def render(self) -> Any:
        return tuple(map(RENDERERS[self.render_mode], self._games.boards)) if self.render_mode else None

    def _info(self) -> dict[str, Any]:
        """Gymnasium's wrappers want a mask beside each field, which says that every game has it."""
        info = self._games.info()
        return info | {f"_{name}": numpy.ones(self.num_envs, dtype=bool) for name in info}


gymnasium.register(
    "taquin/Puzzle-v0",
    "taquin.gym:PuzzleEnv",
    vector_entry_point="taquin.gym:PuzzleVectorEnv",
    max_episode_steps=USUAL_EPISODE_STEPS,
)
