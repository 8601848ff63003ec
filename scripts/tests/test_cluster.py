"""The Dask script on a real local cluster."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from distributed import Client

import binary
import cluster
import cluster_tasks

TAQUIN = binary.find()
SCRIPT = [sys.executable, cluster.__file__]
SAME = ("index", "name", "rows", "cols", "board", "goal", "status", "length", "cost", "moves_of", "lower_bound")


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


def wait_for(probe):
    """The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
    return found


def frozen_search(client, word):
    """A worker and its search, which is suspended so that it cannot end by itself."""

    def look():
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                for child in worker.children(recursive=True):
                    if child.cmdline()[:2] == [TAQUIN, word]:
                        child.suspend()
                        return worker, child
        return None

    workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
    return wait_for(look)


def has_ended(search):
    with suppress(psutil.NoSuchProcess):
        return search.status() == psutil.STATUS_ZOMBIE
    return True


def kill_a_busy_worker(client, word):
    """Kills only the worker. Its search must go with it."""
    worker, search = frozen_search(client, word)
    worker.send_signal(signal.SIGKILL)
    wait_for(lambda: has_ended(search))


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
    boards.write_text("first: 123406758 4\n123406755\n213456780\n1 2 3/4 0 5\n123456780\n")
    command = [*SCRIPT, boards, "--workers=2", "--chunk=2", "--moves=tile"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "boards.txt:2: tile 5 appears twice" in done.stderr
    assert "warning: board 1: the input says 4 moves" in done.stderr
    assert_same(done.stdout, solved_alone(boards, "--moves=tile"))


def test_resuming_keeps_whole_answers_and_refuses_another_input(tmp_path):
    boards, output = tmp_path / "boards.txt", tmp_path / "answers.jsonl"
    boards.write_bytes(b"D\xe9fi\n123406758\n724506831\n123456708\n")
    whole = binary.run([TAQUIN, "solve", boards, "--format=jsonl"])
    output.write_text(whole[: whole.index("\n") + 30])
    options = ["--workers=1", "--resume", "--output", output]
    done = subprocess.run([*SCRIPT, boards, *options], capture_output=True, text=True, check=True)
    assert "--encoding" in done.stderr
    resumed = output.read_text()
    assert resumed.split("\n")[0] == whole.split("\n")[0]
    assert_same(resumed, binary.records(whole))
    other = subprocess.run([*SCRIPT, "--board=123456078", *options], capture_output=True, text=True, check=False)
    assert "answers.jsonl:1: this is no answer" in other.stderr
    assert output.read_text() == resumed


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_no_search_and_resumes_its_shares(tmp_path, stop):
    board, output = "--board=3 8 13 9/7 2 5 10/11 4 0 1/12 15 14 6", tmp_path / "answers.jsonl"
    checkpoint = tmp_path / "answers.jsonl.shares"
    with cluster.local_cluster(1) as local, Client(local) as client:
        command = [*SCRIPT, "--scheduler", local.scheduler_address, "--worker-binary", TAQUIN, board, "--split"]
        command += ["--first-look=0", "--shares=4", "--heuristic=linear-conflict", "--output", output, "--resume"]
        with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as script:
            wait_for(lambda: checkpoint.exists() and "exhausted" in checkpoint.read_text())
            _, search = frozen_search(client, "share")
            script.send_signal(stop)
        assert script.returncode == 130
        wait_for(lambda: has_ended(search))
        subprocess.run(command, check=True)
    assert_same(output.read_text(), solved_alone(board, "--heuristic=6-6-3"))
    assert not checkpoint.exists()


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
    assert cluster_tasks.is_refuted(24, 3, results)
    assert not cluster_tasks.is_refuted(26, 3, results)
    assert not cluster_tasks.is_refuted(24, 3, results[:2])
    for change in ({"share": 1}, {"status": "stopped"}, {"fingerprint": 0}):
        assert not cluster_tasks.is_refuted(24, 3, [*results[:2], results[2] | change])


def test_a_record_keeps_its_metric_and_goal_or_is_refused(tmp_path):
    boards = tmp_path / "boards.jsonl"
    multi_tile = '{"board": "867254301", "goal": "blank-last", "metric": "mtm"}'
    boards.write_text(multi_tile + '\n{"board": "867254301", "goal": "rows"}\n')
    done = subprocess.run([*SCRIPT, boards, "--workers=1"], capture_output=True, text=True, check=True)
    assert [answer["cost"] for answer in binary.records(done.stdout)] == [20, 23]
    split = subprocess.run([*SCRIPT, boards, "--workers=1", "--split"], capture_output=True, text=True, check=False)
    assert split.returncode != 0 and "--split needs single-tile moves" in split.stderr


def test_stored_shares_of_format_1_are_taken_up(tmp_path):
    stored = Path(__file__).parents[2] / "tests/fixtures/v1/answers.jsonl.shares"
    (tmp_path / stored.name).write_bytes(stored.read_bytes())
    output = tmp_path / "answers.jsonl"
    options = ["--board=8 6 7/2 5 4/3 0 1", "--heuristic=manhattan"]
    command = [*SCRIPT, *options, "--workers=1", "--split", "--output", output, "--resume"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "board 1: 27 to 31 moves" in done.stderr
    assert_same(output.read_text(), solved_alone(*options))
