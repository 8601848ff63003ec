"""Finds and runs the taquin binary, for the scripts beside this file."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
BAD_INPUT = 2
# A limit stopped some search: the answers are still all there.
LIMITED = 3


class TaquinError(Exception):
    """The binary failed, or answered something that cannot be right."""


def find() -> str:
    """TAQUIN_BIN, or else this checkout's release build, or else the one on the path."""
    built = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "taquin"
    return os.environ.get("TAQUIN_BIN") or (str(built) if built.exists() else shutil.which("taquin") or "taquin")


def run(command: Sequence[object], stdin: str = "", allowed: Sequence[int] = (0, LIMITED)) -> str:
    """Standard output of a command, which must end with an allowed status."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, text=True, encoding="utf-8", check=False)
    except OSError as error:
        raise TaquinError(f"cannot run {words[0]}: {error.strerror}; build it, or set TAQUIN_BIN") from error
    if done.returncode not in allowed:
        raise TaquinError(f"{' '.join(words[:2])} ended with status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def records(text: str) -> list[Record]:
    """The objects in JSON Lines. A name may hold other line breaks than a newline."""
    return [json.loads(line) for line in text.split("\n") if line]


def is_remark(line: str) -> bool:
    """Whether a line of the binary's messages is a warning or a note, and not its progress or summary."""
    return line.startswith(("warning:", "note:"))


def pass_remarks_on(lines: Iterable[str]) -> None:
    for line in filter(is_remark, lines):
        print(line.rstrip(), file=sys.stderr)
