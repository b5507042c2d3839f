"""neurodraw mark"""

import argparse

from neurodraw.cli.printing import add_json_flag, print_json, progress_bar
from neurodraw.cli.wildcards import expanded
from neurodraw.core.files import require_outputs
from neurodraw.core.homework.marking import Marking
from neurodraw.core.messages import one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exercise", metavar="EXERCISE", help="a network file with a goal")
    parser.add_argument("files", metavar="FILE", nargs="+", help="hand-ins, or folders of them")
    parser.add_argument("-o", "--output", metavar="MARKS.csv", help="write the marks to this file")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    marking = Marking(arguments.exercise, expanded(arguments.files))
    require_outputs(arguments.output, inputs=marking.inputs)
    with progress_bar(len(marking.files), " files") as bar:
        for _ in marking:
            bar.update()
    if arguments.output:
        marking.save(arguments.output)
    marks = marking.marks
    if arguments.json:
        print_json({"results": [mark.as_json() for mark in marks]})
        return 0
    for mark in marks:
        print(one_line(f"{'passed' if mark.passed else 'FAILED'}  {mark.file}: {mark.reason}"))
    print(f"{sum(mark.passed for mark in marks)} of {len(marks)} passed")
    return 0
