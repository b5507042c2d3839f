"""Short work on files, off the GUI thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from neurodraw.gui.jobs import Job


def run_errand(owner: QObject, work: Callable[[], object], finished: object, failed: object) -> None:
    """`finished` and `failed` are signals or methods of QObjects. The job removes itself when it ends."""
    job = Job(work, owner)
    for ending, receiver in ((job.finished, finished), (job.failed, failed)):
        ending.connect(receiver)
        ending.connect(job.deleteLater)
    job.start()
