import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy
import pytest
import taquin

FAR = [[7, 2, 4], [5, 0, 6], [8, 3, 1]]
SMALL = {"heuristic": "6-6-3"}


def command(*words):
    program = Path(sys.executable).with_name("taquin")
    return subprocess.run([program, *words], text=True, capture_output=True, check=True).stdout


def manhattan(boards):
    side = boards.shape[1]
    homes, cells = boards.reshape(len(boards), -1).astype(int) - 1, numpy.arange(side * side)
    return ((abs(homes // side - cells // side) + abs(homes % side - cells % side)) * (homes >= 0)).sum(axis=1)


@pytest.mark.parametrize(
    "board",
    [
        FAR,
        "7 2 4/5 0 6/8 3 1",
        "724506831",
        numpy.array(FAR, dtype=numpy.float32),
        numpy.array(FAR).reshape(-1),
        (7, 2, 4, 5, -1, 6, 8, 3, 1),
        [7, 2, 4, 5, None, 6, 8, 3, 1],
        [7, 2, 4, 5, 9, 6, 8, 3, 1],
    ],
)
def test_every_convention_is_the_same_board(board):
    answer = taquin.solve(board, goal="blank-first")
    assert (answer.status, answer.length, answer.board) == ("optimal", 26, [7, 2, 4, 5, 0, 6, 8, 3, 1])
    for solution in (answer.moves, answer.tiles):
        assert taquin.check(board, solution, goal="blank-first").verdict == "optimal"


def test_batches_agree_with_the_command(tmp_path):
    (tmp_path / "boards.txt").write_text(command("generate", "--count", "20", "--seed", "7"))
    boards = taquin.generate(20, seed=7)
    assert numpy.array_equal(boards, numpy.array(taquin.read(tmp_path / "boards.txt")))
    lines = command("solve", tmp_path / "boards.txt", "--format", "jsonl", "--heuristic", "6-6-3").splitlines()
    lengths = [json.loads(line)["length"] for line in lines]
    assert taquin.distances(boards.reshape(20, 16), **SMALL).tolist() == lengths
    assert taquin.solve_many(boards, **SMALL).to_frame()["length"].tolist() == lengths
    assert taquin.estimates(boards, heuristic="manhattan").tolist() == manhattan(boards).tolist()


def test_labels_mark_just_the_moves_that_come_nearer():
    boards = taquin.generate(50, size="3x3", length=(5, 25), distinct=True, seed=1)
    distances, moves = taquin.label(boards)
    assert len({board.tobytes() for board in boards}) == 50 and 5 <= distances.min() < distances.max() <= 25
    for board, distance, marks in zip(boards, distances, moves, strict=True):
        row, col = numpy.argwhere(board == 0)[0]
        for mark, to in zip(marks, [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)], strict=True):
            child = board.copy()
            if 0 <= min(to) <= max(to) < 3:
                child[row, col], child[to] = board[to], 0
            assert mark == (taquin.distances([child])[0] < distance)
    assert taquin.distances([[[2, 1], [3, 0]]]).tolist() == [-1]


def test_other_costs_and_goals_take_the_names_of_the_flags():
    assert taquin.solve("0 1 2/4 5 3/7 8 6", metric="mtm", notation="runs").notation == "R2D2"
    assert taquin.solve("1 2 3/4 0 6/7 5 8", cost=[1, 1, 1, 1, 0.5, 1, 1, 2]).cost == 2.5
    assert taquin.solve([[1, 0], [1, 2]], twins=True, goal=[[1, "?"], [0, "?"]], no_beam=True).length == 2


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="board 1: tile 7 appears twice"):
        taquin.distances([FAR, [[7, 7, 4], [5, 0, 6], [8, 3, 1]]])
    with pytest.raises(ValueError, match="board 0"):
        taquin.solve([1, 2, 3, 4, 5, 6, 7, 0, 8, 31])
    with pytest.raises(ValueError, match="no option `gaol`"):
        taquin.solve(FAR, gaol="snail")
    with pytest.raises(TimeoutError, match="board 0"):
        taquin.distances([FAR], goal="blank-first", node_limit=1)
    with pytest.raises(OSError, match="missing"):
        taquin.read("missing.txt")


def test_a_learned_heuristic_is_scored_and_never_trusted():
    boards = taquin.generate(100, size=3, seed=2)
    assert taquin.score(manhattan, boards).overestimates == 0
    tripled = taquin.score(lambda batch: 3 * manhattan(batch), boards)
    assert tripled.overestimates == (3 * manhattan(boards) > taquin.distances(boards)).sum() > 0
    assert tripled.to_frame()["boards"].sum() == 100
    answer = taquin.search_with(manhattan, boards[0], batch=1)
    assert (answer.status, answer.length) == ("bounded", taquin.distances(boards[:1])[0])
    with pytest.raises(ZeroDivisionError):
        taquin.search_with(lambda batch: 1 // 0, boards[0])


def test_boards_answers_and_comparisons_show_themselves():
    assert taquin.Board(FAR)._repr_svg_().startswith("<svg")
    assert "<animate" in taquin.solve(FAR, goal="rows")._repr_svg_()
    comparison = taquin.compare(taquin.generate(5, size=3, seed=1), ["manhattan@plain", "4-4"])
    assert len(comparison.to_frame()) == 10 and "5/5" in repr(comparison)


def test_ctrl_c_stops_an_endless_search_while_other_threads_run():
    # A job in the background starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can fire only if the search has let go of the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        taquin.solve(taquin.generate(size=8, seed=1)[0])
    assert taquin.solve(FAR, goal="blank-first").length == 26


def test_one_board_is_a_batch_of_one_in_every_form():
    board = taquin.generate(walk=9, seed=1)[0]
    assert taquin.distances(board, **SMALL).tolist() == [taquin.solve(board, **SMALL).length]
    assert taquin.distances(FAR, goal="blank-first").tolist() == [26]
    assert taquin.distances(numpy.array([[1, 2, 0, 3]] * 4)).tolist() == [1] * 4
    flat = taquin.generate(40, size="2x3", seed=1).reshape(40, 6)
    assert taquin.distances(flat, size="2x3").tolist() == taquin.distances(flat.tolist(), size="2x3").tolist()
    with pytest.raises(ValueError, match="board 0"):
        taquin.distances(numpy.array([[[1, 2], [3, 256]]]))


def test_graded_and_unsolvable_boards():
    graded = taquin.generate(size=3, length=(1, 30), per_length=2, seed=1)
    assert taquin.distances(graded).tolist() == sorted([*range(1, 31)] * 2)
    assert taquin.distances(taquin.generate(5, size=3, unsolvable=True)).tolist() == [-1] * 5


def test_a_hint_gives_the_next_move_and_the_regret_of_the_last():
    assert taquin.hint("123406758") == taquin.Hint("D", 2, 2, True, None)
    assert taquin.hint("123406758", "U") == taquin.Hint("D", 3, 3, True, 2)


def test_a_callable_is_compared_beside_built_in_heuristics():
    boards = taquin.generate(5, size=3, seed=1)
    frame = taquin.compare(boards, {"A*": "manhattan@astar", "mine, greedy": (manhattan, "weight=9")}).to_frame()
    built_in, mine = frame[frame.heuristic == "A*"], frame[frame.heuristic == "mine, greedy"]
    assert built_in.length.tolist() == taquin.distances(boards).tolist()
    assert set(mine.status) == {"bounded"} and (mine.length.to_numpy() >= built_in.length.to_numpy()).all()
    with pytest.raises(ZeroDivisionError):
        taquin.compare(boards, ["manhattan", lambda batch: 1 // 0])


def test_a_table_build_shows_at_a_terminal_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("taquin._progress.QUIET_SECONDS", 0)
    taquin.solve(taquin.generate(size="2x4", seed=1)[0], pdb_dir=tmp_path)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("taquin._progress.SECONDS_BETWEEN_LINES", 0)
    taquin.solve(taquin.generate(size="2x5", seed=1)[0], pdb_dir=tmp_path)
    assert "MB of tables, once" in capsys.readouterr().err


def test_the_example_runs():
    example = Path(__file__).parents[2] / "examples/learn_a_heuristic.py"
    assert "overestimates" in subprocess.run([sys.executable, example, "2000"], text=True, capture_output=True).stdout
