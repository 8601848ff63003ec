"""The answers of cluster.py, and the checkpoint of the board that --split is working on."""

from __future__ import annotations

import itertools
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from binary import BAD_INPUT, LIMITED, Record, TaquinError

OPPOSITES = str.maketrans("UDLR", "DURL")
CHECKPOINT_VERSION = 1


def subject(record: Record) -> list[object]:
    """What tells one board of an input from every other."""
    return [record.get(field) for field in ("index", "name", "rows", "cols", "board", "goal")]


class Output:
    """JSON Lines, in a file that one run at a time may write. Its old lines go only when the first answer comes."""

    def __init__(self, path: Path | None, moves_of: str) -> None:
        self.path = path
        self.moves_of = moves_of
        self.file: BinaryIO = path.open("a+b") if path else sys.stdout.buffer
        self.checkpoint = Path(f"{path}.shares") if path and path.is_file() else None
        # Until the first answer: how many of the old bytes are to stay.
        self.kept = 0 if self.checkpoint else None
        self.is_resuming = False
        self.statuses: set[str] = set()

    def __enter__(self) -> Output:
        if self.checkpoint and sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise TaquinError(f"another run is writing {self.path}") from None
            except OSError:
                print("note: this file system has no locks, so start no second run on this output", file=sys.stderr)
        return self

    def __exit__(self, *_: object) -> None:
        if self.path:
            self.file.close()

    def resume(self, boards: Iterator[Record], has_limit: bool) -> Iterator[Record]:
        """Keeps the whole lines that are there, which must answer the first boards, and gives the other boards."""
        self.is_resuming, self.kept = True, 0
        self.file.seek(0)
        for number, line in enumerate(itertools.takewhile(lambda line: line.endswith(b"\n"), self.file), 1):
            answer = None
            with suppress(ValueError):
                answer = json.loads(line)
            is_ours = isinstance(answer, dict) and subject(answer) == subject(next(boards, {}))
            if not answer or not is_ours or answer.get("moves_of") != self.moves_of:
                raise TaquinError(f"{self.path}:{number}: this is no answer to this input with these options")
            if answer["status"] in ("bounded", "limit") and not (has_limit and answer.get("stopped_by") == "time"):
                raise TaquinError(f"{self.path}:{number}: this answer has no proof; `taquin solve --resume` finds one")
            self.statuses.add(answer["status"])
            self.kept += len(line)
        return boards

    def write(self, answer: Record) -> None:
        if answer["status"] == "invalid":
            print(f"error: {answer['error']}", file=sys.stderr)
        if answer["status"] == "optimal" and answer.get("claimed_length", answer["length"]) != answer["length"]:
            claim = f"the input says {answer['claimed_length']} moves, and the shortest solution has {answer['length']}"
            print(f"warning: board {answer['index']}: {claim}", file=sys.stderr)
        if self.moves_of == "tile" and answer["moves"]:
            answer["moves"] = answer["moves"].translate(OPPOSITES)
        self.drop_old_lines()
        self.file.write(json.dumps(answer | {"moves_of": self.moves_of}, separators=(",", ":")).encode() + b"\n")
        self.file.flush()
        self.statuses.add(answer["status"])

    def drop_old_lines(self) -> None:
        if self.kept is not None:
            self.file.truncate(self.kept)
            self.kept = None

    def finish(self) -> int:
        """Returns the exit status that `taquin solve` would."""
        self.drop_old_lines()
        if self.checkpoint:
            self.checkpoint.unlink(missing_ok=True)
        return BAD_INPUT if "invalid" in self.statuses else LIMITED if self.statuses & {"bounded", "limit"} else 0

    def save_search(self, answer: Record, results: list[Record], heuristic: str) -> None:
        """Stores a board's bounds and its refuted shares under a checksum, since a changed digit would be a proof."""
        if self.checkpoint:
            refuted = [result for result in results if result["status"] == "exhausted"]
            body = json.dumps({"heuristic": heuristic, "answer": answer, "shares": refuted})
            partial = self.checkpoint.with_suffix(".partial")
            partial.write_text(f"{CHECKPOINT_VERSION} {zlib.crc32(body.encode())} {body}", encoding="utf-8")
            partial.replace(self.checkpoint)

    def saved_search(self, board: Record, heuristic: str) -> tuple[Record, list[Record]]:
        """The answer so far and the refuted shares, which are empty unless this very search is being resumed."""
        if not (self.is_resuming and self.checkpoint and self.checkpoint.exists()):
            return {}, []
        head, brace, rest = self.checkpoint.read_bytes().partition(b"{")
        if head.decode(errors="replace").split() != [str(CHECKPOINT_VERSION), str(zlib.crc32(brace + rest))]:
            raise TaquinError(
                f"{self.checkpoint} is damaged or from a later release; delete it to start that board again"
            )
        saved = json.loads(brace + rest)
        if subject(saved["answer"]) != subject(board):
            return {}, []
        return saved["answer"], saved["shares"] if saved["heuristic"] == heuristic else []
