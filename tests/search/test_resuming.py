"""One search gives one result: on any workers, and however it is interrupted."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress

import msgspec
import numpy as np
import pytest

from neurodraw.core.messages import InputError
from neurodraw.core.search import journal, reports, run
from neurodraw.core.search.api import find_architecture
from neurodraw.core.search.families import polynomials
from neurodraw.core.search.fitting import Trainer
from neurodraw.core.tasks.model import FormulaTask

WORDS = ["search", "--hidden", "4", "--target", "sin(7x)", "--restarts", "16", "--epochs", "1000", "--json"]


def search(**options):
    return find_architecture(
        FormulaTask("sin(7x)", ((0.0, 1.0),), noise=0.0), 4, restarts=16, epochs=1000, **options
    )


def encoded(standings):
    return msgspec.json.encode(reports.as_object(standings)) + b"\n"


@pytest.fixture(scope="module")
def expected():
    return encoded(search(workers=1))


@pytest.fixture
def eager(monkeypatch):
    """A snapshot at every step, so that a search can be stopped where a test likes."""
    monkeypatch.setattr(run, "SNAPSHOT_SECONDS", 0)
    monkeypatch.setattr(run, "SNAPSHOT_SPACING", 0)


@pytest.fixture
def half_done(tmp_path, eager):
    path = tmp_path / "search.progress"
    assert not search(progress_file=path, on_progress=lambda standings: standings.fraction > 0.4).complete
    return path


def test_the_number_of_workers_does_not_matter(expected):
    assert encoded(search(workers=5)) == expected


@pytest.fixture
def worker_processes(monkeypatch):
    """Even a short search gets processes; gives those that were started."""
    started, start = [], subprocess.Popen
    monkeypatch.setattr(run, "SECONDS_WORTH_A_PROCESS", 1e-9)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    return started


def test_processes_give_what_threads_do_and_leave_none_behind(expected, worker_processes):
    assert encoded(search(workers=2)) == expected
    assert len(worker_processes) == 2 and all(process.poll() is not None for process in worker_processes)


def test_a_lost_process_is_a_message_and_the_search_resumes(expected, worker_processes, eager):
    with pytest.raises(InputError, match="worker process ended"):
        search(
            workers=2, on_progress=lambda standings: standings.fraction > 0.3 and worker_processes[0].kill()
        )
    resumed = search(workers=1)
    assert resumed.resumed and encoded(resumed) == expected


@pytest.mark.parametrize("target", ["sin(7x)", polynomials(3)], ids=["task", "family"])
def test_stopping_and_resuming_by_default(target, eager, monkeypatch):
    options = {"restarts": 8, "epochs": 100}
    fits, train = [], Trainer._train
    monkeypatch.setattr(Trainer, "_train", lambda *given: fits.append(1) or train(*given))
    whole = find_architecture(target, 2, workers=3, **options)
    needed = len(fits)
    find_architecture(target, 2, on_progress=lambda standings: standings.fraction > 0.5, **options)
    fits.clear()
    resumed = find_architecture(target, 2, **options)
    assert resumed.resumed and not whole.resumed and len(fits) < 0.8 * needed
    assert encoded(resumed) == encoded(whole)
    assert not any(thread.name.startswith("neurodraw-search") for thread in threading.enumerate())


def test_annealing_resumes_on_its_own_clock(tmp_path, monkeypatch):
    monkeypatch.setattr("neurodraw.core.search.run.GRACE_SECONDS", 60)  # A busy machine cuts no fit short.
    first, again = (search(anneal_seconds=0.4, progress_file=tmp_path / "p") for _ in range(2))
    assert again.resumed and encoded(again) == encoded(first)


@pytest.mark.parametrize("how", ["SIGTERM"] if sys.platform == "win32" else ["SIGKILL", "SIGINT"])
def test_a_killed_command_resumes(how, tmp_path, expected, command):
    path = tmp_path / "search.progress"
    # Slowed down, so that the signal is sure to find it at work.
    script = (
        "import sys, time; from neurodraw.cli.main import main; from neurodraw.core.search import journal;"
        "record = journal.Journal.record; journal.SAVE_SECONDS = 0;"
        "journal.Journal.record = lambda *given: (record(*given), time.sleep(0.02)); sys.exit(main())"
    )
    words = [sys.executable, "-c", script, *WORDS, "--progress", str(path)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (path.exists() and path.stat().st_size > 20_000):
            time.sleep(0.01)
        os.kill(process.pid, getattr(signal, how))
        out, err = process.communicate()
    assert not out and "Traceback" not in err
    assert how != "SIGINT" or (process.returncode == 130 and "resumes" in err)
    assert search(progress_file=path, on_progress=lambda standings: standings.resumed).resumed
    assert command(*WORDS, "--progress", path)[1].encode() == expected


def test_damaged_records_are_worked_out_again(half_done, expected):
    with closing(sqlite3.connect(half_done)) as database, database:
        database.execute("UPDATE fits SET result = randomblob(length(result)) WHERE rowid % 3 = 0")
        database.execute("UPDATE fits SET result = 'text' WHERE rowid % 7 = 0")
    assert encoded(search(progress_file=half_done)) == expected


@pytest.mark.parametrize("fault", ["another search", "cut short", "not a database", "another database"])
def test_a_wrong_file_is_refused_and_left_alone(fault, half_done):
    if fault == "cut short":
        half_done.write_bytes(half_done.read_bytes()[:9000])
    elif fault == "not a database":
        half_done.write_text("My notes. " * 100)
    elif fault == "another database":
        half_done.unlink()
        with closing(sqlite3.connect(half_done)) as database:
            database.execute("CREATE TABLE grades (name)")
    before = half_done.read_bytes()
    with pytest.raises(InputError, match="progress file"):
        search(progress_file=half_done, seed=int(fault == "another search"))
    assert half_done.read_bytes() == before


def test_a_damaged_file_of_our_own_is_replaced(tmp_path, monkeypatch, eager, expected):
    monkeypatch.setattr(journal.platformdirs, "user_state_path", lambda *_, **__: tmp_path)
    search(on_progress=lambda standings: standings.fraction > 0.1)
    (path,) = tmp_path.glob("searches/*")
    path.write_bytes(b"rubbish" * 1000)
    standings = search()
    assert encoded(standings) == expected and not standings.trouble and not path.exists()


def test_a_full_disk_is_reported_and_loses_no_result(tmp_path, monkeypatch, expected):
    def open_small(self, open=journal.Journal._open):
        open(self)
        self._database.execute("PRAGMA max_page_count = 5")

    monkeypatch.setattr(journal.Journal, "_open", open_small)
    monkeypatch.setattr(journal, "SAVE_SECONDS", 0)
    standings = search(progress_file=tmp_path / "p")
    assert "full" in standings.trouble and encoded(standings) == expected


def test_an_error_in_a_worker_surfaces_and_keeps_the_progress(half_done, monkeypatch, expected):
    def fail_in_workers(*given, race=Trainer._race):
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError
        return race(*given)

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(Trainer, "_race", fail_in_workers)
        search(progress_file=half_done)
    resumed = search(progress_file=half_done)
    assert resumed.resumed and encoded(resumed) == expected


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_cluster_that_loses_a_worker(expected, eager):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "scheduler_port": 0, "dashboard_address": None}
    quiet = {
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        "silence_logs": 100,
    }
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=False, **loopback, **quiet
    ) as cluster:
        workers, lost = list(cluster.workers.values()), []

        def lose_one(standings):
            if standings.fraction > 0.1 and not lost:
                lost.append(max(workers, key=lambda worker: worker.state.executed_count))
                cluster.sync(lost[0].close)

        standings = search(scheduler=cluster.scheduler_address, on_progress=lose_one)
        assert lost and all(worker.state.executed_count for worker in workers)
    assert encoded(standings) == expected


def test_random_damage_gives_a_true_record_none_or_a_message(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "p"
    keys, numbers = [journal.digest(k) for k in range(40)], rng.normal(size=11)
    saved = journal.Journal(b"search", path)
    for key in keys:
        saved.record(key, numbers)
    saved.close(complete=False)
    sound, recalled = np.frombuffer(path.read_bytes(), np.uint8), 0
    for _ in range(300):
        damaged, places = sound.copy(), rng.choice(np.flatnonzero(sound), 3)
        damaged[places] = rng.integers(256, size=3)
        path.write_bytes(damaged.tobytes())
        with suppress(InputError):
            opened = journal.Journal(b"search", path)
            records = [record for record in map(opened.recall, keys) if record is not None]
            opened.close(complete=False)
            assert all(np.array_equal(record, numbers) for record in records)
            recalled += len(records)
    assert recalled > 1000
