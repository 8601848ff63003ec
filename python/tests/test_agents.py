import gymnasium
import numpy
import pytest
import taquin
import taquin.gym
from gymnasium.utils.env_checker import check_env

FAR = [[8, 6, 7], [2, 5, 4], [3, 0, 1]]


def moved(board, move):
    (row, col), after = numpy.argwhere(board == 0)[0], board.copy()
    to = row + (-1, 1, 0, 0)[move], col + (0, 0, -1, 1)[move]
    if 0 <= to[0] < board.shape[0] and 0 <= to[1] < board.shape[1]:
        after[row, col], after[to] = board[to], 0
    return after


def test_moves_on_arrays_are_those_made_by_hand():
    boards = taquin.generate(50, size="3x4", seed=1)
    expected = numpy.array([[moved(board, move) for move in range(4)] for board in boards])
    moves = numpy.arange(50) % 4
    assert (taquin.children(boards) == expected).all()
    assert (taquin.step(boards, moves) == expected[numpy.arange(50), moves]).all()
    assert (taquin.legal_moves(boards) == (expected != boards[:, None]).any(axis=(2, 3))).all()
    with pytest.raises(ValueError):
        taquin.step(boards, moves + 1)


def test_graded_and_unsolvable_boards_are_what_they_say():
    graded = taquin.generate(size="3x3", length=(3, 6), per_length=2, seed=1)
    assert taquin.distances(graded).tolist() == [3, 3, 4, 4, 5, 5, 6, 6]
    assert taquin.distances(taquin.generate(3, size="3x3", unsolvable=True)).tolist() == [-1] * 3
    assert taquin.distances(numpy.array(FAR)).tolist() == [31]


def test_a_hint_gives_the_next_move_and_the_last_one_s_regret():
    hint = taquin.hint("1 2 3/4 0 6/7 5 8", "U")
    assert (hint.next, hint.cost, hint.lost, hint.proved) == ("D", 3, 2, True)


def test_the_environment_is_sound_and_its_optimal_moves_have_no_regret():
    env = gymnasium.make("taquin/Puzzle-v0", size="3x3", distance=(5, 9), reward="distance", render_mode="rgb_array")
    check_env(env.unwrapped)
    board, info = env.reset(options={"board": FAR})
    assert env.step(1)[4]["regret"] == 1, "the blank cannot go down, so that turn is wasted"
    for left in reversed(range(31)):
        board, reward, is_over, _, info = env.step(info["optimal_moves"].argmax())
        assert (reward, is_over, info["distance"], info["regret"]) == (1, left == 0, left, 0)
    assert board.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 0]]


def test_a_game_of_the_vector_form_starts_again_once_it_is_solved():
    envs = gymnasium.make_vec("taquin/Puzzle-v0", 3, size="3x3", distance=2, reward="solved")
    _, info = envs.reset(seed=1)
    for expected in (1, 0, 2):
        _, rewards, _, _, info = envs.step(info["optimal_moves"].argmax(axis=1))
        assert (info["distance"].tolist(), rewards.tolist()) == ([expected] * 3, [float(expected == 0)] * 3)


def test_an_episode_of_a_policy_that_gets_nowhere_ends():
    env = gymnasium.make("taquin/Puzzle-v0", size="5x5", labels=False)
    envs = gymnasium.make_vec("taquin/Puzzle-v0", 2, size="5x5", labels=False)
    env.reset(seed=1)
    envs.reset(seed=1)
    assert [env.step(0)[3] for _ in range(1000)] == [False] * 999 + [True]
    assert [envs.step([0, 0])[3].all() for _ in range(1000)] == [False] * 999 + [True]


@pytest.mark.parametrize("goal", ["blank-first", "rows", "first-row"])
def test_without_labels_a_game_ends_just_where_its_distance_is_0(goal):
    labelled, bare = (taquin.gym.PuzzleEnv("3x3", 6, "solved", goal=goal, labels=each) for each in (True, False))
    (board, info), (same, bare_info) = labelled.reset(seed=2), bare.reset(seed=2)
    assert (board == same).all() and list(bare_info) == ["action_mask"]
    while info["distance"] > 0:
        action = labelled.action_space.sample(info["optimal_moves"])
        info = labelled.step(action)[4]
        assert bare.step(action)[1:3] == (float(info["distance"] == 0), info["distance"] == 0)


def test_a_one_hot_observation_and_the_masks_describe_the_board():
    env = gymnasium.make("taquin/Puzzle-v0", size="3x3", observation="one-hot").unwrapped
    check_env(env)
    observation, _ = env.reset(options={"board": FAR})
    assert observation.sum() == 9 and observation.argmax(axis=1).reshape(3, 3).tolist() == FAR
    assert env.action_masks().tolist() == [True, False, True, True]


def test_the_vector_form_takes_a_seed_for_each_game_and_resets_some():
    envs, env = taquin.gym.PuzzleVectorEnv(3, "3x3"), taquin.gym.PuzzleEnv("3x3")
    boards, _ = envs.reset(seed=[5, 6, 7])
    assert boards.tolist() == [env.reset(seed=seed)[0].tolist() for seed in (5, 6, 7)]
    after, _ = envs.reset(options={"reset_mask": numpy.array([False, True, False])})
    assert (after == boards).all(axis=(1, 2)).tolist() == [True, False, True]
    masks = envs.action_masks()
    assert all(masks[range(3), envs.action_space.sample(masks)].all() for _ in range(20))


def test_standing_at_the_goal_earns_nothing():
    env = taquin.gym.PuzzleEnv("3x3", distance=0, reward="solved")
    env.reset(seed=1)
    assert env.step(1)[1] == 0


def test_a_function_is_compared_beside_the_built_in_heuristics():
    boards = taquin.generate(4, size="3x3", length=10, seed=1)
    rows = taquin.compare(boards, {"tables": "default", "blind": lambda boards: numpy.zeros(len(boards))}).rows
    assert [(row["heuristic"], row["length"]) for row in rows] == [("tables", 10), ("blind", 10)] * 4


def test_the_reason_for_using_no_gpu_is_given():
    devices = taquin.devices(device="cpu")
    assert devices.in_use is None and "CPU" in devices.why_none
