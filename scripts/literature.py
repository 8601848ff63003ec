#!/usr/bin/env python3
"""Repeats Felner, Korf and Hanan's comparison of 15-puzzle heuristics on our own seeded boards.

It prints the table of docs/research.md, and can write its plot.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

import binary
from binary import Record

# The name, our configuration, and the published mean h and mean nodes.
ROWS = [
    ("Manhattan", "manhattan", 36.942, 401_189_630),
    ("5-5-5", "classic:5-5-5@no-reflection", 41.562, 3_090_405),
    ("6-6-3 with reflection", "classic:6-6-3", 42.924, 617_555),
    ("7-8", "classic:7-8@no-reflection", 44.75, 136_289),
    ("7-8 with reflection", "classic:7-8", 45.632, 36_710),
]


def compare(boards: int, heuristics: list[str], *options: object) -> list[Record]:
    command = [binary.find(), "compare", "--goal=blank-first", "--plain", f"--random={boards}", "--seed=1"]
    command += [f"--heuristic={heuristic}" for heuristic in heuristics]
    return binary.records(binary.run([*command, "--format=jsonl", *options]))


def mean(rows: list[Record], heuristic: str, field: str) -> float:
    return statistics.fmean(row[field] for row in rows if row["heuristic"] == heuristic)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1000)
    parser.add_argument("--manhattan-boards", type=int, default=100, help="how many of them Manhattan distance solves")
    parser.add_argument("--plot", type=Path, help="write the plot here, as SVG")
    args = parser.parse_args()
    heuristics = [heuristic for _, heuristic, *_ in ROWS]
    estimated = compare(args.boards, heuristics, "--no-solve")
    with tempfile.TemporaryDirectory() as folder:
        solved = compare(args.boards, heuristics[1:], f"--plots={folder}")
        if args.plot:
            shutil.copy(Path(folder, "nodes-by-length.svg"), args.plot)
    solved += compare(args.manhattan_boards, heuristics[:1])
    print("| heuristic | mean h | published | mean nodes | published | boards solved |\n|---|--:|--:|--:|--:|--:|")
    for name, heuristic, published_h, published_nodes in ROWS:
        estimate, nodes = mean(estimated, heuristic, "initial_h"), mean(solved, heuristic, "generated")
        count = sum(row["heuristic"] == heuristic for row in solved)
        print(f"| {name} | {estimate:.3f} | {published_h} | {nodes:,.0f} | {published_nodes:,} | {count:,} |")


if __name__ == "__main__":
    main()
