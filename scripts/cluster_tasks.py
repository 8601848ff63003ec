"""Cuts the work of cluster.py into tasks, and joins their results into answers."""

from __future__ import annotations

import argparse
import itertools
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from distributed import Client, Future, as_completed

import binary
from binary import Record, TaquinError, pass_remarks_on
from cluster_output import Output

SHARES_FOR_A_THREAD = 16
# A long iteration gets a share for each so many nodes made before it, so that workers who join late find work.
NODES_FOR_A_SHARE = 100_000_000
MOST_SHARES = 4096
RETRIES = 3


def grid(record: Record, field: str) -> str:
    """A record's board or goal, with its shape."""
    tiles, cols = record[field], record["cols"]
    return "/".join(" ".join(map(str, tiles[at : at + cols])) for at in range(0, len(tiles), cols))


def is_refuted(bound: int, shares: int, results: Sequence[Record]) -> bool:
    """Whether these results prove that no solution has `bound` moves. Every share must be there, cut alike."""
    exhausted = {
        result["share"]
        for result in results
        if (result["status"], result["bound"], result["shares"]) == ("exhausted", bound, shares)
    }
    return exhausted == set(range(shares)) and len({result["fingerprint"] for result in results}) == 1


def needs_search(board: Record) -> bool:
    return board["status"] not in ("invalid", "unsolvable")


class Spreader:
    """Hands work to the cluster. Dask runs a lost worker's tasks again."""

    def __init__(
        self, client: Client, task: Callable[[list[str], str], tuple[str, str]], args: argparse.Namespace
    ) -> None:
        self.client = client
        self.task = task
        self.args = args
        self.limits = [f"--time-limit={args.time_limit}"] if args.time_limit is not None else []
        self.said: set[str] = set()

    def threads(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def submit(self, command: str, options: Sequence[str], stdin: str = "") -> Future[tuple[str, str]]:
        """Each worker's binary builds the tables that it lacks, in its own folder."""
        shared = ["--threads=1", f"--heuristic={self.args.heuristic}", f"--device={self.args.device}"]
        shared += [f"--pdb-dir={self.args.pdb_dir}"] if self.args.pdb_dir else []
        words = [self.args.worker_binary, command, *shared, *options]
        return self.client.submit(self.task, words, stdin, pure=False, retries=RETRIES)

    def results(self, future: Future[tuple[str, str]]) -> list[Record]:
        """A task's records. Its remarks are passed on, each only once."""
        answers, messages = future.result()
        fresh = [line for line in messages.splitlines() if line not in self.said and binary.is_remark(line)]
        self.said.update(fresh)
        pass_remarks_on(fresh)
        return binary.records(answers)

    def submit_boards(self, boards: Sequence[Record], limits: Sequence[str]) -> Future[tuple[str, str]]:
        fields = ("rows", "cols", "board", "goal", "moves_of", "metric")
        lines = "".join(json.dumps({field: board.get(field) for field in fields}) + "\n" for board in boards)
        return self.submit("solve", ["--format=jsonl", *limits], lines)

    def merged(self, chunk: Sequence[Record], future: Future[tuple[str, str]] | None) -> Iterator[Record]:
        """A chunk's records, with the worker's answers in place of those that it was sent."""
        answers = self.results(future) if future else []
        if len(answers) != sum(map(needs_search, chunk)):
            raise TaquinError("a worker did not answer every board")
        answers.reverse()
        for board in chunk:
            own = {field: board[field] for field in ("index", "name", "claimed_length") if field in board}
            answer = answers.pop() | own if needs_search(board) else board
            # The record as it was read has `claimed_length` in the place where `solve` writes it.
            yield {field: answer[field] for field in board if field in answer} | answer

    def by_board(self, boards: Iterator[Record]) -> Iterator[Record]:
        """The answers in order, with only a few tasks for each thread in flight."""
        flying: deque[tuple[list[Record], Future[tuple[str, str]] | None]] = deque()
        while chunk := list(itertools.islice(boards, self.args.chunk)):
            solvable = [board for board in chunk if needs_search(board)]
            flying.append((chunk, self.submit_boards(solvable, self.limits) if solvable else None))
            while len(flying) >= 4 * self.threads():
                yield from self.merged(*flying.popleft())
        while flying:
            yield from self.merged(*flying.popleft())

    def by_unit(self, board: Record, output: Output) -> Record:
        """Takes bounds from a short search on one worker, then has the cluster close the gap."""
        if not needs_search(board):
            return board
        # The bound rises by 2 after each iteration, which holds for the standard puzzle alone.
        if "metric" in board or not isinstance(board["goal"], list):
            raise TaquinError(f"board {board['index']}: --split needs single-tile moves and a goal that is one board")
        started = time.monotonic()
        answer, results = output.saved_search(board, self.args.heuristic)
        if not answer:
            [answer] = self.merged([board], self.submit_boards([board], [f"--time-limit={self.args.first_look}"]))
        while answer["status"] == "bounded":
            print(f"board {board['index']}: {answer['lower_bound']} to {answer['length']} moves", file=sys.stderr)
            self.iterate(answer, results, output)
            results = []
            if answer["lower_bound"] >= answer["length"]:
                answer["status"] = "optimal"
                answer.pop("stopped_by", None)
        return answer | {"seconds": round(time.monotonic() - started, 6)}

    def iterate(self, answer: Record, results: list[Record], output: Output) -> None:
        """Raises the answer's lower bound, or finds a solution that meets it. Some shares may have results already."""
        output.save_search(answer, results, self.args.heuristic)
        usual = max(SHARES_FOR_A_THREAD * self.threads(), min(answer["generated"] // NODES_FOR_A_SHARE, MOST_SHARES))
        bound, shares = answer["lower_bound"], results[0]["shares"] if results else self.args.shares or usual
        options = [f"--board={grid(answer, 'board')}", f"--goal={grid(answer, 'goal')}", f"--bound={bound}"]
        saved = len(results)
        undone = sorted(set(range(shares)) - {result["share"] for result in results})
        waiting = (self.submit("share", [*options, f"--share={at}", f"--shares={shares}"]) for at in undone)
        flying = as_completed(list(itertools.islice(waiting, 2 * self.threads())))
        for future in flying:
            [result] = self.results(future)
            results.append(result)
            for field in ("generated", "expanded", "generated_on_gpu"):
                answer[field] += result[field]
            if result["status"] == "solved":
                if len(result["moves"]) != bound:
                    raise TaquinError(f"a worker's solution does not have the {bound} moves that are proved needed")
                answer.update(moves=result["moves"], length=bound, cost=bound)
                self.client.cancel(list(flying.futures))
                return
            output.save_search(answer, results, self.args.heuristic)
            # The queue follows the cluster as it grows.
            flying.update(list(itertools.islice(waiting, max(1, 2 * self.threads() - flying.count()))))
        # Shares that another release saved may be cut otherwise, so they are searched again.
        if saved and not is_refuted(bound, shares, results):
            self.iterate(answer, results[saved:], output)
            return
        if not is_refuted(bound, shares, results):
            output.save_search(answer, [], self.args.heuristic)
            raise TaquinError(f"the shares of bound {bound} make no whole proof; do all workers run one release?")
        answer["lower_bound"] += 2
