import itertools
import threading

import pytest

from neurodraw.core.messages import InputError
from neurodraw.gui import jobs
from neurodraw.gui.jobs import Job


def endless():
    yield from itertools.count()


def watched(work):
    job, seen = Job(work), []
    job.progress.connect(seen.append)
    return job, seen


def test_snapshots_are_thinned_but_the_last_arrives(qtbot):
    job, seen = watched(lambda: (n for n in range(5000)))
    with qtbot.waitSignal(job.finished) as end:
        job.start()
    assert seen == sorted(seen)
    assert len(seen) < 500
    assert seen[-1] == end.args[0] == 4999


def test_a_plain_function_runs_off_the_gui_thread(qtbot):
    job = Job(threading.current_thread)
    with qtbot.waitSignal(job.finished) as end:
        job.start()
    assert end.args[0] is not threading.current_thread()


def test_a_paused_job_moves_only_by_steps_and_can_be_stopped(qtbot):
    job, seen = watched(endless)
    job.start(paused=True)
    for _ in range(3):
        with qtbot.waitSignal(job.progress):
            job.step()
    with qtbot.waitSignal(job.finished):
        job.stop()
    assert seen == [0, 1, 2]


def test_a_cancelled_job_says_nothing_more(qtbot):
    job, seen = watched(endless)
    with qtbot.assertNotEmitted(job.finished, wait=2 * jobs.FRAME_MS):
        job.start().cancel()
        jobs.stop_all()
    assert seen == []


@pytest.mark.parametrize(
    ("error", "told"),
    [(InputError("Too few rows."), "Too few rows."), (MemoryError(), "memory"), (KeyError("w"), "KeyError")],
)
def test_an_error_in_a_worker_comes_as_a_message_after_its_last_snapshot(qtbot, error, told):
    def work():
        yield 1
        raise error

    job, seen = watched(work)
    with qtbot.waitSignal(job.failed) as failure:
        job.start()
    assert told in failure.args[0]
    assert seen == [1]
