#!/usr/bin/env python3
"""Measures the main figures of docs/performance.md on this machine, from seeded boards, and prints them as Markdown.

Run it with nothing else running. It takes about ten minutes, 2 GB of memory and 1 GB of temporary disk.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import binary

BASELINE = ("--plain", "--heuristic=classic:7-8")
ONE_THREAD = "--threads=1"


@dataclass
class Measure:
    seconds: float
    megabytes: float
    nodes: int


class Bench:
    """Runs whole processes in a temporary folder that holds their tables and boards."""

    def __init__(self, folder: Path, repeats: int) -> None:
        self.folder = folder
        self.repeats = repeats

    def taquin(self, *words: object) -> list[str]:
        return [binary.find(), *map(str, words), "--goal=blank-first", f"--pdb-dir={self.folder}"]

    def boards(self, count: int, *options: str) -> Path:
        path = self.folder / f"{count}{''.join(options)}.txt"
        path.write_text(binary.run(self.taquin("generate", "--seed=1", f"--count={count}", *options)))
        return path

    def solve(self, boards: Path, *options: str) -> list[str]:
        return self.taquin("solve", boards, "--format=jsonl", *options)

    def once(self, command: Sequence[str], stdin: Path | None = None) -> Measure:
        output = self.folder / "output"
        with open(stdin or os.devnull) as source, output.open("w") as sink:
            started = time.perf_counter()
            process = subprocess.Popen(command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, binary.LIMITED):
            raise binary.TaquinError(f"{' '.join(command)} ended with status {process.returncode}")
        with output.open() as lines:
            nodes = sum(binary.records(line)[0]["generated"] for line in lines if line.startswith("{"))
        return Measure(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, nodes)

    def in_turn(self, commands: Sequence[Sequence[str]], stdin: Path | None = None) -> list[Measure]:
        """The fastest run of each command, since noise only adds time. They take turns, to share any slow spell."""
        rounds = [[self.once(command, stdin) for command in commands] for _ in range(self.repeats)]
        return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]

    def compiled(self, name: str) -> str | None:
        """One of the C baselines, if there is a compiler."""
        program, source = self.folder / name, binary.ROOT / "scripts" / "baselines" / f"{name}.c"
        if not shutil.which("cc"):
            print(f"No C compiler: {name}.c is left out.")
            return None
        binary.run(["cc", "-O3", "-march=native", "-o", program, source])
        return str(program)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [heads, ["---", *["--:"] * (len(heads) - 1)], *rows]
    print("".join(f"| {' | '.join(map(str, line))} |\n" for line in lines), flush=True)


def rate(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"


def building(bench: Bench) -> None:
    cases = [(size, threads) for size in ("4x4", "5x5") for threads in (1, 2)]
    runs = bench.in_turn([bench.taquin("build-pdb", "--force", f"--size={s}", f"--threads={t}") for s, t in cases])
    rows = []
    for (size, threads), run in zip(cases, runs, strict=True):
        disk = sum(path.stat().st_size for path in bench.folder.glob(f"{size}-*[0-9].pdb")) / 1e6
        rows.append([size, threads, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", f"{disk:.0f}"])
    table(["tables", "threads", "seconds", "peak MB", "disk MB"], rows)


def ratios(bench: Bench, cases: dict[str, tuple[str, ...]], boards: Path | None = None) -> None:
    boards = boards or bench.boards(2000)
    count = sum(1 for line in boards.read_text().splitlines() if line.strip())
    commands = [bench.solve(boards, *options) for options in cases.values()]
    for options in cases.values():
        bench.once(bench.solve(bench.boards(1), *options))
    runs = bench.in_turn(commands)
    rows = [
        [name, f"{run.nodes / count:,.0f}", rate(count / run.seconds), f"{runs[0].seconds / run.seconds:.2f}"]
        for name, run in zip(cases, runs, strict=True)
    ]
    table(["search", "nodes a board", "boards a second", "speed-up"], rows)


def solving(bench: Bench) -> None:
    kernels = {f"{kernel} kernel": (ONE_THREAD, f"--kernel={kernel}") for kernel in ("portable", "avx2", "auto")}
    ratios(bench, {"baseline": (ONE_THREAD, *BASELINE), **kernels, "two threads": ("--threads=2",)})
    if program := bench.compiled("random_read"):
        independent, dependent = binary.run([program]).split()
        print(f"A random read takes {independent} ns if independent, and {dependent} ns if not.\n")


def techniques(bench: Bench) -> None:
    added = ["automaton", "ordering", "side-choice", "batching", "fringe"]
    steps = {
        f"+ {name}": (ONE_THREAD, "--plain", f"--with={','.join(added[: at + 1])}") for at, name in enumerate(added)
    }
    ratios(bench, {"baseline": (ONE_THREAD, *BASELINE), "+ zero-aware tables": (ONE_THREAD, "--plain"), **steps})
    removed = {f"- {name}": (ONE_THREAD, f"--no-{name}") for name in ["reflection", *added]}
    ratios(bench, {"default": (ONE_THREAD,), **removed})


def scaling(bench: Bench) -> None:
    bench.once(bench.taquin("build-pdb"))
    rows = []
    for count in (1, 1000, 10_000, 100_000):
        command = bench.solve(bench.boards(count))
        run = bench.in_turn([command])[0] if count < 100_000 else bench.once(command)
        rows.append([f"{count:,}", f"{run.seconds:.3g}", f"{run.megabytes:.0f}"])
    table(["boards", "seconds", "peak MB"], rows)


def manhattan(bench: Bench) -> None:
    boards = bench.boards(10, "--length=50")
    if program := bench.compiled("manhattan"):
        command = bench.solve(boards, ONE_THREAD, "--plain", "--heuristic=manhattan")
        runs = dict(zip(("C", "taquin"), bench.in_turn([[program], command], boards), strict=True))
        rows = [[name, f"{runs['taquin'].nodes / run.seconds / 1e6:.0f}"] for name, run in runs.items()]
        table(["plain Manhattan", "million nodes a second"], rows)


def long_searches(bench: Bench) -> None:
    bench.once(bench.taquin("build-pdb", "--size=5x5"))
    candidates = bench.boards(24, "--size=5x5", "--walk=130")
    tried = binary.records(binary.run(bench.solve(candidates, "--node-limit=400000000")))
    proved = sorted((it for it in tried if it["status"] == "optimal"), key=lambda it: int(it["generated"]))
    batch, hardest = bench.folder / "batch.txt", bench.folder / "hardest.txt"
    for path, answers in (batch, proved), (hardest, proved[-1:]):
        path.write_text("".join(" ".join(map(str, answer["board"])) + "\n" for answer in answers))
    cases = {
        f"{len(proved)} boards, one thread": bench.solve(batch, ONE_THREAD),
        "the same without the beam": bench.solve(batch, ONE_THREAD, "--no-beam"),
        f"the hardest, of {proved[-1]['length']} moves, one thread": bench.solve(hardest, ONE_THREAD),
        "the same on two threads": bench.solve(hardest, "--threads=2"),
    }
    runs = bench.in_turn(list(cases.values()))
    rows = [[name, f"{run.nodes / 1e6:.0f}", f"{run.seconds:.2f}"] for name, run in zip(cases, runs, strict=True)]
    table(["24-puzzles", "million nodes", "seconds"], rows)


def given_15(bench: Bench, path: Path) -> None:
    cases = {"baseline": (ONE_THREAD, *BASELINE), "default": (ONE_THREAD,), "- beam": (ONE_THREAD, "--no-beam")}
    ratios(bench, cases, path)


def published_24(bench: Bench, path: Path) -> None:
    lines = [line for line in path.read_text().splitlines() if line.strip()]
    lengths = [int(line.split()[-1]) for line in lines]
    # One at a time, so that each board has every core.
    command = bench.solve(Path("-"), "--time-limit=30")
    answers = [binary.records(binary.run(command, line))[0] for line in lines]
    proved = sum(answer["status"] == "optimal" for answer in answers)
    matched = sum(answer["length"] == length for answer, length in zip(answers, lengths, strict=True))
    means = [statistics.fmean(answer[field] for answer in answers) for field in ("lower_bound", "length")]
    heads = ["boards", "proved", "published length", "mean lower bound", "mean length", "published mean"]
    table(heads, [[len(answers), proved, matched, *(f"{it:.2f}" for it in [*means, statistics.fmean(lengths)])]])


def main() -> None:
    sections: dict[str, Callable[[Bench], None]] = {
        section.__name__: section for section in (building, solving, techniques, scaling, manhattan, long_searches)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"some of: {', '.join(sections)}")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--published", type=Path, help="measure this file of 24-puzzles, each ending in its length")
    parser.add_argument("--boards", type=Path, help="measure this file of 15-puzzles, one on a line")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(sections):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.repeats)
        for name in args.sections or ([] if args.published or args.boards else sections):
            print(f"## {name}\n")
            sections[name](bench)
        if args.boards:
            given_15(bench, args.boards)
        if args.published:
            published_24(bench, args.published)


if __name__ == "__main__":
    main()
