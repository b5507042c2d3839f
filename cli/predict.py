"""neurodraw predict"""

import argparse
import sys

import numpy as np

from neurodraw.cli.numbers import number
from neurodraw.cli.task_options import add_table_options, table_task_from
from neurodraw.core.exchange.answer_files import answer_table, save_answers, write_csv
from neurodraw.core.files import require_outputs
from neurodraw.core.messages import InputError
from neurodraw.core.pipeline.calibration import UncalibratedError, caveat
from neurodraw.core.pipeline.extrapolation import sentences
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import load, table_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET", help="a trained network's file")
    parser.add_argument("--data", required=True, metavar="FILE", help="a table with the rows to answer for")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write to this .csv or .xlsx, not to standard output"
    )
    parser.add_argument("--probabilities", action="store_true", help="add each class's probability")
    parser.add_argument(
        "--interval",
        type=_level,
        metavar="LEVEL",
        help="add the low and high end that hold the true value for this share of rows, such as 0.9",
    )
    add_table_options(parser)


def _level(text: str) -> float:
    return number(text.removesuffix("%")) / 100 if text.endswith("%") else number(text)


def run(arguments: argparse.Namespace) -> int:
    project = load(arguments.network)
    predictor = Predictor(project, compiled=None)
    if arguments.probabilities:
        predictor.require_classes()
    try:
        margins = None if arguments.interval is None else predictor.margins(arguments.interval)
    except UncalibratedError as error:
        raise InputError(f"{error} “evaluate NET --folds -o NET” makes one by cross-validation.") from error
    require_outputs(arguments.output, inputs=[arguments.network, arguments.data, table_file(project.task)])
    task = table_task_from(arguments)
    features, table = predictor.features(task), predictor.table(task)
    answers = predictor.answers(features)
    remarks = [skipped.sentence(len(answers)) for skipped in table.skipped]
    remarks += sentences(predictor.outside(features), table.lines)
    if margins is not None and (assumption := caveat(project, arguments.interval)):
        remarks.append(assumption)
    for remark in remarks:
        print(remark, file=sys.stderr)
    result = answer_table(predictor.encoding, answers, arguments.probabilities, margins)
    if arguments.output:
        save_answers(result, arguments.output)
    else:
        write_csv(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    if unanswered := int(np.isnan(answers).any(axis=1).sum()):
        print(f"rows left empty because of gaps: {unanswered:,} of {len(answers):,}", file=sys.stderr)
    return 0
