"""neurodraw evaluate"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from neurodraw.cli.numbers import count
from neurodraw.cli.printing import add_json_flag, print_json, progress_bar
from neurodraw.cli.task_options import add_table_options, table_task_from
from neurodraw.core.files import require_outputs
from neurodraw.core.judging import words
from neurodraw.core.judging.cross_validation import DEFAULT_FOLDS, CrossValidation
from neurodraw.core.judging.evaluation import Evaluation
from neurodraw.core.judging.report import Report, evaluate
from neurodraw.core.judging.scores import Answered, Scores
from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.pipeline import calibration
from neurodraw.core.pipeline.extrapolation import sentences
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project, load, save, table_file
from neurodraw.core.tasks.model import READING_OPTIONS, Encoding, TableTask

MOST_LINES = 20
"""Of classes, or of inputs. --json has them all."""
LEVEL = 0.9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET", help="a trained network's file")
    parser.add_argument("--data", metavar="FILE", help="judge it on this table and not on its own task")
    parser.add_argument(
        "--folds",
        type=count,
        nargs="?",
        const=DEFAULT_FOLDS,
        metavar="N",
        help=f"also cross-validate: train the drawing afresh N times ({DEFAULT_FOLDS})",
    )
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="save the network with a prediction interval from these misses"
    )
    add_json_flag(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    project = load(arguments.network)
    require_outputs(arguments.output, inputs=[arguments.data, table_file(project.task)])
    if arguments.output:
        calibration.require_numbers(project)
    given = [option for option in READING_OPTIONS if getattr(arguments, option) is not None]
    if given and arguments.data is None:
        raise InputError(
            tr("--{option} goes with --{owner}, which is missing.").format(option=given[0], owner="data")
        )
    table = None if arguments.data is None else table_task_from(arguments)
    if table is None and (own := table_file(project.task)) and not Path(own).exists():
        message = tr("The network's table is no longer at {path}. Name it, or another, with --data FILE.")
        raise InputError(message.format(path=own))
    with progress_bar(100, "%", "cross-validating") as bar:
        report = evaluate(
            project,
            table,
            folds=arguments.folds,
            on_progress=lambda state: bar.update(round(100 * state.fraction) - bar.n),
        )
    if arguments.output:
        project = report.calibrated()
        save(project, arguments.output)
    for remark in _remarks(report, table) if table else ():
        print(remark, file=sys.stderr)
    if arguments.json:
        print_json(report.as_json())
        return 0
    if report.evaluation:
        _print_own(report.evaluation)
    elif report.rows:
        _print_other(report.rows, report.unseen())
    encoding = Predictor(project).encoding
    if report.cross_validation:
        _print_cross_validation(report.cross_validation, encoding)
    if encoding.classes is None:
        print(f"\n{_interval(project, encoding)}")
    if arguments.output:
        print(f"Saved to {arguments.output}.")
    return 0


def _remarks(report: Report, task: TableTask) -> list[str]:
    assert report.rows
    predictor, rows = Predictor(report.project), report.rows
    table = predictor.table(task)
    said = [skipped.sentence(len(table)) for skipped in table.skipped]
    if len(rows) < len(table):
        said.append(f"rows left out because of gaps: {len(table) - len(rows):,} of {len(table):,}")
    if seen := int(report.seen().sum()):
        said.append(f"rows that resemble training rows, and may be among them: {seen:,} of {len(rows):,}")
    return said + sentences(predictor.outside(rows.features), rows.lines)


def _print_own(evaluation: Evaluation) -> None:
    print(words.verdict(evaluation))
    print(evaluation.prepared.holdout.description)
    columns = {"network, training": evaluation.train, "linear, training": evaluation.baseline_train}
    if evaluation.test:
        columns |= {"network, test": evaluation.test, "linear, test": evaluation.baseline}
    _print_scores(columns, evaluation.encoding)
    shares = sorted(evaluation.importance.items(), key=lambda pair: -pair[1])
    if len(shares) > 1:
        lines = [(name, f"{share:.1%}") for name, share in shares[:MOST_LINES]]
        if rest := shares[MOST_LINES:]:
            lines.append((f"{len(rest):,} others", f"{sum(share for _, share in rest):.1%}"))
        _print_table([("what the answer depends on", "share"), *lines])


def _print_other(rows: Answered, unseen: Scores | None) -> None:
    print(f"On the table's {len(rows):,} rows: {words.summary(rows.scores, rows.encoding.targets[0].name)}")
    mixed = {"all rows": rows.scores, "surely new rows": unseen} if unseen and unseen.rows < len(rows) else {}
    _print_scores(mixed or {"network": rows.scores}, rows.encoding)


def _print_cross_validation(result: CrossValidation, encoding: Encoding) -> None:
    assert result.scores and result.baseline
    print(f"\nCross-validation: {result.description} {words.comparison(result.scores, result.baseline)}")
    _print_scores({"network": result.scores, "linear": result.baseline}, encoding)
    if encoding.classes is not None:
        print(f"accuracy in each fold: {', '.join(f'{fold.accuracy:.1%}' for fold in result.folds)}")
    elif len(encoding.targets) == 1:
        print(f"RMSE in each fold: {', '.join(words.figure(fold.rmse) for fold in result.folds)}")


def _print_scores(columns: dict[str, Scores], encoding: Encoding) -> None:
    every = list(columns.values())
    rows = ("rows", *(f"{scores.rows:,}" for scores in every))
    if (classes := encoding.classes) is not None:
        lines = [(encoding.targets[0].name, *columns), rows]
        lines.append(("right class (accuracy)", *(f"{scores.accuracy:.1%}" for scores in every)))
        for name in classes[:MOST_LINES]:
            recalls = (f"{scores.recall[name]:.1%}" if name in scores.recall else "–" for scores in every)
            lines.append((f"“{listed([name])}” found (recall)", *recalls))
        _print_table(lines + [("…", *[""] * len(every))] * (len(classes) > MOST_LINES))
        return
    for target in encoding.targets:
        own = [scores.targets.get(target.name, scores) for scores in every]
        _print_table(
            [
                (target.name, *columns),
                rows,
                ("typical miss (RMSE)", *(words.figure(scores.rmse) for scores in own)),
                ("variation explained (R²)", *(words.r2_figure(scores.r2) for scores in own)),
                ("largest miss", *(words.figure(scores.max_error) for scores in own)),
            ]
        )


def _print_table(lines: Sequence[Sequence[str]]) -> None:
    names = [listed([" ".join(line[0].split())], longest=60) for line in lines]
    widths = [max(map(len, column)) + 3 for column in zip(*(line[1:] for line in lines), strict=True)]
    print()
    for name, line in zip(names, lines, strict=True):
        print(name.ljust(max(map(len, names))) + "".join(map(str.rjust, line[1:], widths)))


def _interval(project: Project, encoding: Encoding) -> str:
    try:
        margins = calibration.margins(project, LEVEL)
    except InputError as error:
        return str(error)
    each = (f"{words.figure(m)} for “{c.name}”" for c, m in zip(encoding.targets, margins, strict=True))
    caveat = calibration.caveat(project, LEVEL)
    return f"For {LEVEL:.0%} of new rows the miss should be within {', '.join(each)}. {caveat or ''}".strip()
