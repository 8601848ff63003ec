#!/usr/bin/env python3
"""Sets the algorithms side by side on seeded 15-puzzles, under unit and heavy costs.

It prints the tables of docs/research.md, and can write its plot.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import binary

ENTRANTS = {
    "A*": "astar",
    "IDA*": "ida,plain",
    "RBFS": "rbfs",
    "MM": "mm",
    "BAE*": "bae",
    "weighted A* (2)": "astar,weight=2",
    "beam (1000)": "beam,width=1000",
    "greedy": "greedy",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=30)
    parser.add_argument("--plot", type=Path, help="write the plot for unit costs here, as SVG")
    args = parser.parse_args()
    boards = binary.run([binary.find(), "generate", "--walk=36", f"--count={args.boards}", "--seed=1"])
    command = [binary.find(), "compare", "-", "--threads=1", "--table=markdown", "--node-limit=20000000"]
    command += ["--columns=solved,cost,over-optimum,expanded,stored,search"]
    command += [f"--heuristic=manhattan@{switches},label={label}" for label, switches in ENTRANTS.items()]
    with tempfile.TemporaryDirectory() as folder:
        print("Unit costs:", binary.run([*command, f"--plots={folder}"], boards), sep="\n\n")
        if args.plot:
            shutil.copy(Path(folder, "cost-by-effort.svg"), args.plot)
    print("Heavy tiles:", binary.run([*command, "--cost=heavy"], boards), sep="\n\n")


if __name__ == "__main__":
    main()
