#!/usr/bin/env python3
"""Spreads a batch, or each board's work units, over a Dask cluster, and writes what `taquin solve` would.

All searching is done by the binary, which every worker must have. docs/long-searches.md shows how to use it.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from distributed import Client, Future, LocalCluster, as_completed

import binary
from binary import Record, TaquinError

BAD_INPUT = 2
FIRST_LOOK_SECONDS = 2
SHARES_FOR_A_THREAD = 16
RETRIES = 3
OPPOSITES = str.maketrans("UDLR", "DURL")


def run_on_worker(command: list[str], stdin: str) -> str:
    """One task. It is sent by value, so it may use no other module of this folder."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 2, 3) or not done.stdout:
        raise RuntimeError(f"taquin ended with status {done.returncode} on a worker: {done.stderr.strip()}")
    return done.stdout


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


class Spreader:
    """Hands work to the cluster. Dask runs a lost worker's tasks again."""

    def __init__(self, client: Client, args: argparse.Namespace) -> None:
        self.client = client
        self.args = args
        self.limits = [f"--time-limit={args.time_limit}"] if args.time_limit is not None else []

    def threads(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def submit(self, command: str, options: Sequence[str], stdin: str = "") -> Future[str]:
        """Each worker's binary builds the tables that it lacks, in its own folder."""
        shared = ["--threads=1", f"--heuristic={self.args.heuristic}"]
        shared += [f"--pdb-dir={self.args.pdb_dir}"] if self.args.pdb_dir else []
        words = [self.args.worker_binary, command, *shared, *options]
        return self.client.submit(run_on_worker, words, stdin, pure=False, retries=RETRIES)

    def submit_boards(self, boards: Sequence[Record], limits: Sequence[str]) -> Future[str]:
        fields = ("rows", "cols", "board", "goal")
        lines = "".join(json.dumps({field: board[field] for field in fields}) + "\n" for board in boards)
        return self.submit("solve", ["--format=jsonl", *limits], lines)

    def by_board(self, boards: Iterator[Record]) -> Iterator[Record]:
        """The answers in order, with only a few tasks for each thread in flight."""
        flying: deque[tuple[list[Record], Future[str] | None]] = deque()
        while chunk := list(itertools.islice(boards, self.args.chunk)):
            solvable = [board for board in chunk if needs_search(board)]
            flying.append((chunk, self.submit_boards(solvable, self.limits) if solvable else None))
            while len(flying) >= 4 * self.threads():
                yield from merged(*flying.popleft())
        while flying:
            yield from merged(*flying.popleft())

    def by_unit(self, board: Record) -> Record:
        """Takes bounds from a short search on one worker, then has the cluster close the gap."""
        if not needs_search(board):
            return board
        started = time.monotonic()
        [answer] = merged([board], self.submit_boards([board], [f"--time-limit={self.args.first_look}"]))
        while answer["status"] == "bounded":
            print(f"board {board['index']}: {answer['lower_bound']} to {answer['length']} moves", file=sys.stderr)
            self.iterate(answer)
            if answer["lower_bound"] >= answer["length"]:
                answer["status"] = "optimal"
        return answer | {"seconds": round(time.monotonic() - started, 6)}

    def iterate(self, answer: Record) -> None:
        """Raises the answer's lower bound, or finds a solution that meets it."""
        bound, shares = answer["lower_bound"], self.args.shares or SHARES_FOR_A_THREAD * self.threads()
        options = [f"--board={grid(answer, 'board')}", f"--goal={grid(answer, 'goal')}", f"--bound={bound}"]
        waiting = (self.submit("share", [*options, f"--share={at}", f"--shares={shares}"]) for at in range(shares))
        # Few are queued at once, so that little runs on after a solution.
        flying = as_completed(list(itertools.islice(waiting, 2 * self.threads())))
        results = []
        for future in flying:
            result = json.loads(future.result())
            results.append(result)
            answer["generated"] += result["generated"]
            answer["expanded"] += result["expanded"]
            if result["status"] == "solved":
                if len(result["moves"]) != bound:
                    raise TaquinError(f"a worker's solution does not have the {bound} moves that are proved needed")
                answer.update(moves=result["moves"], length=bound)
                flying.clear()
                return
            flying.update(list(itertools.islice(waiting, 1)))
        if not is_refuted(bound, shares, results):
            raise TaquinError(f"the shares of bound {bound} make no whole proof; do all workers run one release?")
        answer["lower_bound"] += 2


def needs_search(board: Record) -> bool:
    return board["status"] not in ("invalid", "unsolvable")


def merged(chunk: Sequence[Record], future: Future[str] | None) -> Iterator[Record]:
    """A chunk's records, with the worker's answers in place of those that it was sent."""
    answers = binary.records(future.result()) if future else []
    if len(answers) != sum(map(needs_search, chunk)):
        raise TaquinError("a worker did not answer every board")
    answers.reverse()
    for board in chunk:
        yield answers.pop() | {"index": board["index"], "name": board["name"]} if needs_search(board) else board


def read_boards(args: argparse.Namespace) -> Iterator[Record]:
    """Lets the binary read the input, in any layout, and decide solvability, without searching or tables."""
    options = ["--format=jsonl", "--plain", "--heuristic=manhattan", "--node-limit=0", f"--goal={args.goal}"]
    options += [f"--{name}={value}" for name in ("size", "layout") if (value := getattr(args, name))]
    options += ["--pairs"] * args.pairs + [f"--board={board}" for board in args.board]
    command = [binary.find(), "solve", *options, "--", *args.files]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as reader:
        count = 0
        for count, line in enumerate(reader.stdout or (), 1):  # noqa: B007
            yield json.loads(line)
    if count == 0 or reader.returncode not in (0, BAD_INPUT, binary.LIMITED):
        # Asked again, only to pass its own message on.
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=False)
        raise SystemExit(reader.returncode if reader.returncode > 0 else 1)


def write(answers: Iterable[Record], output: TextIO, moves_of: str) -> int:
    """Returns the exit status that `taquin solve` would."""
    statuses = set()
    for answer in answers:
        if answer["status"] == "invalid":
            print(f"error: {answer['error']}", file=sys.stderr)
        if moves_of == "tile" and answer["moves"]:
            answer["moves"] = answer["moves"].translate(OPPOSITES)
        print(json.dumps(answer | {"moves_of": moves_of}, separators=(",", ":")), file=output, flush=True)
        statuses.add(answer["status"])
    return BAD_INPUT if "invalid" in statuses else binary.LIMITED if statuses & {"bounded", "limit"} else 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help="boards, as for taquin solve")
    parser.add_argument("--board", action="append", default=[])
    parser.add_argument("--goal", default="blank-last")
    parser.add_argument("--size")
    parser.add_argument("--layout", choices=["numbered", "lengths"])
    parser.add_argument("--pairs", action="store_true")
    parser.add_argument("--moves", choices=["blank", "tile"], default="blank")
    parser.add_argument("--heuristic", default="default")
    parser.add_argument("--pdb-dir", help="the table folder on each worker")
    parser.add_argument("--output", type=Path)
    cluster = parser.add_mutually_exclusive_group()
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="join this scheduler")
    cluster.add_argument("--workers", type=positive, help="start this many local workers (default: one a core)")
    parser.add_argument("--worker-binary", help="the binary on workers (default: taquin, or ours if they are local)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--time-limit", type=float, metavar="SECONDS", help="for each board")
    mode.add_argument("--split", action="store_true", help="spread each board's work units, one board at a time")
    parser.add_argument("--chunk", type=positive, default=64, help="boards in a task; take 1 for hard boards")
    parser.add_argument("--shares", type=positive, help="tasks in an iteration of --split (default: 16 a thread)")
    parser.add_argument("--first-look", type=float, default=FIRST_LOOK_SECONDS, help="seconds before --split splits")
    args = parser.parse_args()
    args.worker_binary = args.worker_binary or ("taquin" if args.scheduler else binary.find())
    if args.output and args.output.exists() and any(Path(f).exists() and args.output.samefile(f) for f in args.files):
        parser.error(f"{args.output} is both an input and an output")
    return args


def local_cluster(workers: int | None) -> LocalCluster:
    """Without an explicit host, Dask would probe an outside address to find one."""
    return LocalCluster(
        n_workers=workers or os.cpu_count(),
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )


def main() -> int:
    args = parse_arguments()
    boards = read_boards(args)
    boards = itertools.chain([next(boards)], boards)
    with ExitStack() as stack:
        cluster = args.scheduler or stack.enter_context(local_cluster(args.workers))
        spreader = Spreader(stack.enter_context(Client(cluster)), args)
        output = stack.enter_context(args.output.open("w", encoding="utf-8")) if args.output else sys.stdout
        return write(map(spreader.by_unit, boards) if args.split else spreader.by_board(boards), output, args.moves)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (TaquinError, RuntimeError, OSError) as error:
        sys.exit(f"error: {error}")
