"""neurodraw predict"""

import argparse
import sys

import numpy as np

from neurodraw.cli.task_options import add_table_options, table_task_from
from neurodraw.core.exchange.answers_csv import write_answers
from neurodraw.core.files import replacing, require_outputs
from neurodraw.core.messages import InputError, tr
from neurodraw.core.prediction import Predictor
from neurodraw.core.project import load, table_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET", help="a trained network's file")
    parser.add_argument("--data", required=True, metavar="FILE", help="a table with the rows to answer for")
    parser.add_argument("-o", "--output", metavar="CSV", help="write to this file and not to standard output")
    parser.add_argument("--probabilities", action="store_true", help="add each class's probability")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    project = load(arguments.network)
    predictor = Predictor(project)
    if arguments.probabilities and predictor.encoding.classes is None:
        raise InputError(tr("This network gives numbers and not classes, so it has no probabilities."))
    require_outputs(arguments.output, inputs=[arguments.network, arguments.data, table_file(project.task)])
    task = table_task_from(arguments)
    answers = predictor.answers(predictor.features(task))
    for skipped in predictor.table(task).skipped:
        print(skipped.sentence(len(answers)), file=sys.stderr)
    if arguments.output:
        with replacing(arguments.output) as file:
            write_answers(file, predictor.encoding, answers, arguments.probabilities)
    else:
        write_answers(sys.stdout.buffer, predictor.encoding, answers, arguments.probabilities)
        sys.stdout.buffer.flush()
    if unanswered := int(np.isnan(answers).any(axis=1).sum()):
        print(f"rows left empty because of gaps: {unanswered:,} of {len(answers):,}", file=sys.stderr)
    return 0
