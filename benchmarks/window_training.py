"""Training in the window, with every live view on, against the same run without a window.

Run it on a real or virtual display: python benchmarks/window_training.py [--minutes N]
With --minutes it trains for that long instead, and prints the memory in use.
"""

import argparse
import statistics
import tempfile
import time

import psutil
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from neurodraw.core.network import templates
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask, PointsTask
from neurodraw.core.tasks.prepare import prepare
from neurodraw.core.training.run import Run
from neurodraw.core.training.settings import Settings
from neurodraw.gui import jobs
from neurodraw.gui.application import open_first_window

SECONDS, ROUNDS = 3.0, 3
CUBIC, SPIRALS = FormulaTask("x^3 - x", ((-1.0, 1.0),)), PointsTask("spirals")
CASES = {
    "N36, SGD, one core": (templates.thesis("N36"), CUBIC, {"method": "sgd", "rate": 0.01}),
    "N36, annealing, all cores": (templates.thesis("N36"), CUBIC, {"method": "anneal"}),
    "2-8-8-1 on spirals, Adam, one core": (templates.layered("2-8-8-1", "tanh"), SPIRALS, {"method": "adam"}),
    "2-8-8-1, 16 starts, all cores": (
        templates.layered("2-8-8-1", "tanh"),
        SPIRALS,
        {"method": "adam", "restarts": 16},
    ),
    "3-40-40-1, 20,000 samples, Adam": (
        templates.layered("3-40-40-1", "tanh"),
        FormulaTask("x*y + sin(3*z)", samples=20_000),
        {"method": "adam"},
    ),
}


def project_of(case, seconds):
    network, task, settings = CASES[case]
    return Project(network, task, Settings(seconds=seconds, tolerance=0, **settings))


def epochs_alone(project):
    began = time.perf_counter()
    *_, last = Run(project.network, prepare(project.network, project.task).split, project.settings)
    return last.epoch / (time.perf_counter() - began)


def spin(until, each_turn=lambda: None):
    loop, timer = QEventLoop(), QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (each_turn(), until() and loop.quit()))
    timer.start()
    loop.exec()


def epochs_in_window(window, project, each_turn=lambda: None):
    """Epochs in a second, the longest stall in ms, and frames in a second."""
    session, frames = window.design.session, []
    window.document.open_project(project)
    window.design.teaching.show_view(window.design.teaching.formula)
    window.design.teaching.formula.numbers.setChecked(True)
    settled = time.perf_counter() + 0.7
    spin(lambda: time.perf_counter() > settled and not session.preview.busy)

    def count():
        frames.append(None)

    session.progressed.connect(count)
    began = time.perf_counter()
    session.train()
    longest, last, ended = 0.0, began, None

    def turn():
        nonlocal longest, last, ended
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        ended = ended or (None if jobs.any_working() else last)  # The animation may go on a little longer.
        each_turn()

    spin(lambda: not session.busy, turn)
    session.progressed.disconnect(count)
    return session.progress.epoch / ((ended or last) - began), 1000 * longest, len(frames) / (last - began)


def compare(window):
    print("| run | speed in the window | longest stall | frames a second |\n|---|---|---|---|")
    for case in CASES:
        epochs_alone(project_of(case, 0.1))
        project, shares, stalls, rates = project_of(case, SECONDS), [], [], []
        for _ in range(ROUNDS):
            speed, stall, rate = epochs_in_window(window, project)
            shares.append(speed / epochs_alone(project))
            stalls.append(stall)
            rates.append(rate)
        share, rate = statistics.median(shares), statistics.median(rates)
        print(f"| {case} | {share:.0%} | {max(stalls):.0f} ms | {rate:.0f} |", flush=True)


def watch_memory(window, minutes):
    began, marks = time.perf_counter(), [minutes * tenth / 10 for tenth in range(1, 11)]

    def report():
        if marks and time.perf_counter() - began > 60 * marks[0]:
            print(f"{marks.pop(0):5.1f} min {psutil.Process().memory_info().rss / 1e6:7.1f} MB", flush=True)

    epochs_in_window(window, project_of("2-8-8-1 on spirals, Adam, one core", 60 * minutes), report)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float)
    minutes = parser.parse_args().minutes
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = open_first_window(application)
        if minutes:
            watch_memory(window, minutes)
        else:
            compare(window)
        window.dispose()
        jobs.stop_all()


if __name__ == "__main__":
    main()
