"""The Dask script on a real local cluster."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from distributed import Client

import binary
import cluster

TAQUIN = binary.find()
SCRIPT = [sys.executable, cluster.__file__]
SAME = ("index", "name", "rows", "cols", "board", "goal", "status", "length", "moves_of", "lower_bound")


@pytest.fixture(autouse=True)
def own_tables(tmp_path, monkeypatch):
    monkeypatch.setenv("TAQUIN_PDB_DIR", str(tmp_path / "pdb"))


def solved_alone(*options):
    return binary.records(binary.run([TAQUIN, "solve", "--format=jsonl", *options], allowed=(0, 2)))


def assert_same(text, expected):
    answers = binary.records(text)
    assert [list(answer) for answer in answers] == [list(answer) for answer in expected]
    assert [[answer[field] for field in SAME] for answer in answers] == [[e[field] for field in SAME] for e in expected]
    valid = "".join(line + "\n" for line in text.splitlines() if '"invalid"' not in line)
    binary.run([TAQUIN, "check", "--node-limit=0"], valid)


def kill_a_busy_worker(client, word):
    """Kills a worker of this cluster, and the search that it is running."""
    deadline = time.monotonic() + 120
    workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
    while time.monotonic() < deadline:
        for worker in workers:
            try:
                [search] = [child for child in worker.children() if word in child.cmdline()]
                search.suspend()
            except (ValueError, psutil.NoSuchProcess):
                continue
            worker.send_signal(signal.SIGKILL)
            search.kill()
            return
    pytest.fail("no worker was ever busy")


def run_killing_a_worker(word, *options):
    with cluster.local_cluster(2) as local, Client(local) as client:
        command = [*SCRIPT, "--scheduler", local.scheduler_address, "--worker-binary", TAQUIN, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as script:
            kill_a_busy_worker(client, word)
            text = script.communicate(timeout=300)[0]
    assert script.returncode == 0
    return text


def test_local_workers_write_what_solve_does(tmp_path):
    boards = tmp_path / "boards.txt"
    boards.write_text("first: 123406758\n123406755\n213456780\n1 2 3/4 0 5\n123456780\n")
    command = [*SCRIPT, boards, "--workers=2", "--chunk=2", "--moves=tile"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "boards.txt:2: tile 5 appears twice" in done.stderr
    assert_same(done.stdout, solved_alone(boards, "--moves=tile"))


def test_a_batch_survives_a_killed_worker(tmp_path):
    boards = tmp_path / "boards.txt"
    boards.write_text(binary.run([TAQUIN, "generate", "--count=200", "--seed=1"]))
    text = run_killing_a_worker("solve", boards, "--heuristic=5-5-5", "--chunk=10")
    assert_same(text, solved_alone(boards, "--heuristic=6-6-3"))


def test_one_boards_proof_survives_a_killed_worker():
    board = "--board=3 8 13 9/7 2 5 10/11 4 0 1/12 15 14 6"
    text = run_killing_a_worker("share", board, "--split", "--first-look=0", "--shares=6", "--heuristic=manhattan")
    assert_same(text, solved_alone(board, "--heuristic=6-6-3"))


def test_a_proof_with_a_share_missing_or_cut_differently_is_not_accepted():
    share = [TAQUIN, "share", "--board=724506831", "--goal=blank-first", "--bound=24", "--shares=3"]
    results = [binary.records(binary.run([*share, f"--share={at}"]))[0] for at in range(3)]
    assert cluster.is_refuted(24, 3, results)
    assert not cluster.is_refuted(26, 3, results)
    assert not cluster.is_refuted(24, 3, results[:2])
    for change in ({"share": 1}, {"status": "stopped"}, {"fingerprint": 0}):
        assert not cluster.is_refuted(24, 3, [*results[:2], results[2] | change])
