import itertools
import threading

import numpy
import pytest
import taquin
from test_taquin import FAR, manhattan

HALVES = ((1, 2, 3, 4), (5, 6, 7, 8))


def test_a_table_is_an_array_in_the_order_of_permutations():
    table = taquin.table((4, 3, 2, 1), size="3x3")
    boards = taquin.generate(50, size=3, seed=1)
    placings = list(itertools.permutations(range(9), 4))
    cells = [tuple(board.flatten().tolist().index(tile) for tile in (1, 2, 3, 4)) for board in boards]
    assert [placings[entry] for entry in table.entries(boards)] == cells
    both = table.look_up(boards) + taquin.table(HALVES[1], size="3x3").look_up(boards)
    assert (both == taquin.estimates(boards, heuristic="classic:1-4/5-8", no_reflection=True)).all()
    with pytest.raises(MemoryError):
        taquin.table(range(1, 13), size="5x5")
    with pytest.raises(ValueError, match="4x4, not 3x3"):
        table.look_up(taquin.generate(1, size=4, seed=1))


def test_arrays_of_floats_prove_optima_unless_an_entry_is_too_high():
    arrays = {tiles: taquin.table(tiles, size="3x3").values * 0.9 - 1 for tiles in HALVES}
    answer = taquin.solve(FAR, heuristic=arrays)
    assert (answer.status, answer.length) == ("optimal", taquin.solve(FAR).length)
    assert "arrays" in taquin.compare([FAR], ["manhattan", arrays]).text
    arrays[HALVES[1]][7] = taquin.table(HALVES[1], size="3x3").values[7] + 0.01
    with pytest.raises(ValueError, match="entry 7,"):
        taquin.solve(FAR, heuristic=arrays)
    arrays[HALVES[1]][7] = numpy.nan
    with pytest.raises(ValueError, match="entry 7 "):
        taquin.solve(FAR, heuristic=arrays)


def test_own_functions_expand_the_nodes_of_the_built_in_search_on_the_callers_thread():
    threads = set()

    def heuristic(boards):
        threads.add(threading.get_ident())
        return manhattan(boards)

    def priority(g, h):
        threads.add(threading.get_ident())
        return g + 2 * h

    boards = taquin.generate(6, size=3, seed=3)
    for entrants in (["manhattan@astar", heuristic], ["manhattan@astar,weight=2", ("manhattan", priority)]):
        expanded = [row["expanded"] for row in taquin.compare(boards, entrants).rows]
        assert expanded[0::2] == expanded[1::2]
    answers = taquin.solve_many(boards, algorithm="astar", heuristic="manhattan", priority=priority)
    assert [answer.expanded for answer in answers] == expanded[0::2]
    assert threads == {threading.get_ident()}


def test_what_a_function_cannot_do_is_refused():
    with pytest.raises(ValueError, match="not as ida"):
        taquin.compare([FAR], ["manhattan", manhattan], algorithm="ida")
    with pytest.raises(ValueError, match="not as ida"):
        taquin.search_with(manhattan, FAR, algorithm="ida")
    with pytest.raises(ValueError, match="a number for each"):
        taquin.solve(FAR, priority=lambda g, h: g * numpy.nan)
    with pytest.raises(ZeroDivisionError):
        taquin.solve(FAR, priority=lambda g, h: 1 // 0)
