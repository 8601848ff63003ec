#!/usr/bin/env python3
"""Spreads a batch, or each board's work units, over a Dask cluster, and writes what `taquin solve` would.

All searching is done by the binary, which every worker must have. docs/long-searches.md shows how to use it.
"""

from __future__ import annotations

import argparse
import asyncio
import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack
from pathlib import Path

import locket
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, LocalCluster, get_worker

import binary
from binary import BAD_INPUT, Record, TaquinError, pass_remarks_on
from cluster_output import Output
from cluster_tasks import Spreader

FIRST_LOOK_SECONDS = 2
SECONDS_BETWEEN_LOOKS = 0.2

# Runs a search, and kills it when its own input closes. The system closes that input when the worker dies, however
# it dies, so no search outlives its worker.
GUARDIAN = """
import json, os, subprocess, sys, threading
command, boards = json.loads(sys.stdin.readline())
search = subprocess.Popen(command, stdin=subprocess.PIPE)
threading.Thread(target=lambda: (os.read(0, 1), search.kill()), daemon=True).start()
search.communicate(boards.encode())
os._exit(search.returncode)
"""


def run_on_worker(command: list[str], stdin: str) -> tuple[str, str]:
    """One task, which gives the binary's output and messages. It is sent by value, so it may use no module of ours."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with ExitStack() as stack:
        # Each search that opens a GPU takes about 2 GB of it, so one task of a machine at a time may.
        # Machines may share their scratch folder. Where that has no locks, no task can be sure to be alone.
        lock = Path(worker.local_directory).parent / f"taquin-gpu-{socket.gethostname()}.lock"
        try:
            stack.enter_context(locket.lock_file(str(lock), timeout=0))
        except (locket.LockError, OSError):
            command = ["--device=cpu" if word.startswith("--device=") else word for word in command]
        out, err = (stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8")) for _ in range(2))
        words = [sys.executable, "-I", "-S", "-c", GUARDIAN]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=out, stderr=err, start_new_session=True) as guardian:
            assert guardian.stdin
            guardian.stdin.write(json.dumps([command, stdin]).encode() + b"\n")
            guardian.stdin.flush()
            # Dask marks a task as cancelled when nobody wants its result any more.
            while guardian.returncode is None and task.state != "cancelled":
                try:
                    guardian.wait(SECONDS_BETWEEN_LOOKS)
                except subprocess.TimeoutExpired:
                    continue
        out.seek(0)
        err.seek(0)
        answers, messages = out.read(), err.read()
    if task.state != "cancelled" and (guardian.returncode not in (0, 2, 3) or not answers):
        cause = messages.strip().rpartition("\n")[2]
        raise RuntimeError(f"taquin ended with status {guardian.returncode} on a worker: {cause}")
    return answers, messages


def read_boards(args: argparse.Namespace) -> Iterator[Record]:
    """Lets the binary read the input, in any layout, and decide solvability, without searching or tables."""
    options = ["--format=jsonl", "--plain", "--heuristic=manhattan", "--node-limit=0"]
    options += [
        f"--{name}={value}" for name in ("goal", "size", "layout", "encoding") if (value := getattr(args, name))
    ]
    options += ["--pairs"] * args.pairs + [f"--board={board}" for board in args.board]
    command = [binary.find(), "solve", *options, "--", *args.files]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as messages:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages, encoding="utf-8") as reader:
            count = 0
            try:
                for count, line in enumerate(reader.stdout or (), 1):  # noqa: B007
                    yield json.loads(line)
                reader.wait()
            finally:
                reader.kill()
        messages.seek(0)
        if count == 0 or reader.returncode not in (0, BAD_INPUT, binary.LIMITED):
            sys.stderr.writelines(messages)
            raise SystemExit(reader.returncode if reader.returncode > 0 else 1)
        # A stated length is checked once its board is solved.
        pass_remarks_on(line for line in messages if "the input says" not in line)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help="boards, as for taquin solve")
    parser.add_argument("--board", action="append", default=[])
    for name in ("--goal", "--size", "--layout", "--encoding"):
        parser.add_argument(name, help="as for taquin solve")
    parser.add_argument("--pairs", action="store_true")
    parser.add_argument("--moves", choices=["blank", "tile"], default="blank")
    parser.add_argument("--heuristic", default="default")
    parser.add_argument("--device", choices=["auto", "cpu", "gpu"], default="auto", help="on each worker")
    parser.add_argument("--pdb-dir", help="the table folder on each worker")
    parser.add_argument("--output", type=Path)
    parser.add_argument("--resume", action="store_true", help="go on from what --output and its checkpoint hold")
    cluster = parser.add_mutually_exclusive_group()
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="join this scheduler")
    cluster.add_argument("--workers", type=positive, help="start this many local workers (default: one a core)")
    parser.add_argument("--wait-for", type=positive, default=1, metavar="N", help="start once N workers have joined")
    parser.add_argument("--worker-binary", help="the binary on workers (default: taquin, or ours if they are local)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--time-limit", type=float, metavar="SECONDS", help="for each board")
    mode.add_argument("--split", action="store_true", help="spread each board's work units, one board at a time")
    parser.add_argument("--chunk", type=positive, default=64, help="boards in a task; take 1 for hard boards")
    parser.add_argument("--shares", type=positive, help="tasks in an iteration of --split (default: by its size)")
    parser.add_argument("--first-look", type=float, default=FIRST_LOOK_SECONDS, help="seconds before --split splits")
    args = parser.parse_args()
    args.worker_binary = args.worker_binary or ("taquin" if args.scheduler else binary.find())
    inputs = [Path(name) for name in (*args.files, args.goal, args.heuristic) if name and os.path.exists(name)]
    if args.output and args.output.exists() and any(args.output.samefile(path) for path in inputs):
        parser.error(f"{args.output} is both an input and an output")
    if args.output and not args.resume and any(Path(f"{args.output}.{it}").exists() for it in ("shares", "checkpoint")):
        parser.error(f"{args.output} belongs to an unfinished run; pass --resume, or delete its checkpoint")
    if args.resume and not args.output:
        parser.error("--resume needs a file, named with --output")
    return args


def local_cluster(workers: int | None) -> LocalCluster:
    """Without an explicit host, Dask would probe an outside address to find one.

    Dask's count of cores heeds the limits that Slurm and Docker set.
    """
    return LocalCluster(
        n_workers=workers or CPU_COUNT,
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
        output = stack.enter_context(Output(args.output, args.moves))
        boards = output.resume(boards, args.time_limit is not None) if args.resume else boards
        client = stack.enter_context(Client(args.scheduler or stack.enter_context(local_cluster(args.workers))))
        if len(client.nthreads()) < args.wait_for:
            print(f"note: waiting until {args.wait_for} workers have joined", file=sys.stderr)
            client.wait_for_workers(args.wait_for)
        spreader = Spreader(client, run_on_worker, args)
        for answer in (spreader.by_unit(it, output) for it in boards) if args.split else spreader.by_board(boards):
            output.write(answer)
        return output.finish()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KilledWorker:
        sys.exit("error: one task lost its worker again and again; give workers more memory or time, and use --resume")
    except (CancelledError, asyncio.CancelledError):
        sys.exit("error: the scheduler was lost; once it is back, use --resume")
    except (TaquinError, RuntimeError, OSError) as error:
        sys.exit(f"error: {error}")
