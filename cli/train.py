"""neurodraw train"""

import argparse
import sys

from msgspec.structs import replace

from neurodraw.cli.interrupts import INTERRUPTED, stop_requests
from neurodraw.cli.network_options import add_network_options, project_from, with_fitting_outputs
from neurodraw.cli.printing import add_json_flag, print_json, progress_bar
from neurodraw.cli.task_options import add_task_options, task_from
from neurodraw.cli.training_options import add_training_options, given_settings
from neurodraw.core.api import Trained, train
from neurodraw.core.files import require_outputs
from neurodraw.core.project import save, table_file
from neurodraw.core.tasks.holdout import Rule
from neurodraw.core.training.progress import Progress, StopReason


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_network_options(parser)
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="where to save the result")
    parser.add_argument("--reset", action="store_true", help="forget the weights that NET has")
    parser.add_argument("--list-test-rows", action="store_true", help="print the numbers of the test rows")
    add_json_flag(parser)
    add_task_options(parser)
    add_training_options(parser, one_network=True)


def run(arguments: argparse.Namespace) -> int:
    project = project_from(arguments)
    if arguments.reset:
        project = replace(project, network=project.network.without_weights())
    require_outputs(arguments.output, inputs=[arguments.data, table_file(project.task)])
    task = task_from(arguments, project.task)
    project = with_fitting_outputs(project, arguments, task)
    with stop_requests() as stop, progress_bar(None, " epochs", "training") as bar:

        def show(progress: Progress) -> bool:
            bar.total = None if arguments.seconds and not arguments.epochs else progress.epochs
            bar.set_postfix_str(f"error {progress.train_error:.3g}", refresh=False)
            if not bar.n:
                bar.unpause()  # Compiling says nothing of the time that remains.
            bar.update(progress.epoch - bar.n)
            return stop.is_set()

        trained = train(project, task, on_progress=show, **given_settings(arguments))
    save(trained.project, arguments.output)
    if not arguments.json:
        _print_summary(trained, arguments.output, arguments.list_test_rows)
    else:
        print_json(_summary(trained) | ({"test_rows": trained.test_rows} if arguments.list_test_rows else {}))
        if trained.prepared.holdout.rule is Rule.ALL_SEEN:
            print(f"neurodraw: {trained.prepared.holdout.description}", file=sys.stderr)
        if trained.stop_reason is StopReason.DIVERGED:
            print(f"neurodraw: {trained.stop_reason.explanation}", file=sys.stderr)
    return INTERRUPTED if trained.stop_reason is StopReason.STOPPED else 0


def _summary(trained: Trained) -> dict[str, object]:
    last = trained.progress
    summary: dict[str, object] = {
        "train_error": last.train_error,
        "test_error": last.test_error,
        "epochs": last.epoch,
        "rows_used": trained.rows_used,
        "rows_tested": len(trained.prepared.split.test),
        "stop_reason": last.stop_reason,
        "method": last.method,
        "choice": last.choice and last.choice.as_json(),
        "device": last.device,
        "seconds": last.seconds,
    }
    if account := trained.prepared.data.account:
        summary["table"] = account.as_json()
    if last.train_accuracy is not None:
        summary |= {"train_accuracy": last.train_accuracy, "test_accuracy": last.test_accuracy}
    return summary


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def _print_summary(trained: Trained, output: str, list_test_rows: bool) -> None:
    last, account = trained.progress, trained.prepared.data.account
    for sentence in account.sentences() if account else ():
        print(sentence)
    epochs, rows = _counted(last.epoch, "epoch"), _counted(trained.rows_used, "row")
    print(f"{last.method} on {last.device}: {epochs} over {rows}")
    print(trained.prepared.holdout.description)
    if list_test_rows and trained.test_rows:
        print(", ".join(map(str, trained.test_rows)))
    if last.choice:
        print(f"auto chose {last.choice.text}")
    for name, error, accuracy in (
        ("train", last.train_error, last.train_accuracy),
        ("test", last.test_error, last.test_accuracy),
    ):
        if error is not None:
            print(f"{name} error {error:.4g}" + ("" if accuracy is None else f", accuracy {accuracy:.1%}"))
    print(f"{last.stop_reason.explanation if last.stop_reason else ''} Saved to {output}.")
