"""Every feature's wait in the window, as a command and from Python, at the usual size and ten times that.

    python benchmarks/features.py [--only WORD ...] [--ways WAY ...] [--times N ...] [--cpu]

The window needs a display, or QT_QPA_PLATFORM=offscreen. The user's settings and files are left alone.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from feature_inputs import EXERCISE, EXPORTS, LONG_RUN, PICTURES, SIZES, Inputs
from timing import NEURODRAW, cost_of, cost_of_process

import neurodraw.core as nd
from neurodraw.core.compression import api as compression
from neurodraw.core.tasks.prepare import dataset_of

METHOD = (
    "Times are in milliseconds. A command's includes the start of Python; a call from Python is timed with "
    "its imports done. The window's lasts until every view is up to date, and in brackets is the longest "
    "time in which it did not answer. To start training is to read the rows and do one epoch; the runs that "
    "cross-validate and the estimator's have 30. Scoring includes the linear model and the importance."
)


def commands(given):
    """Like `calls` and the window's `actions`: for each feature, a function that measures it."""
    out = given.folder / "out.json"

    def command(words):
        return lambda: cost_of_process(*NEURODRAW, *words())

    def export(suffix):
        return ["export", given.drawing, "-o", out.with_suffix(f".{suffix}")]

    def predict(*more):
        return ["predict", given.trained, "--data", given.table, "-o", out.with_suffix(".csv"), *more]

    def compress(action, source, suffix):
        return ["compress", action, given.model, source, "-o", out.with_suffix(suffix)]

    words = {
        "open and check a drawing": lambda: ["check", given.drawing],
        "start training on the table": lambda: ["train", given.untrained, "--epochs", 1, "-o", out],
        "start training on the categories": lambda: ["train", given.categories, "-o", out],
        "start training the large drawing": lambda: ["train", given.large, "-o", out],
        LONG_RUN: lambda: ["train", given.spirals, "-o", out],
        "open a network and score it": lambda: ["evaluate", given.trained],
        "cross-validate": lambda: ["evaluate", given.trained, "--folds"],
        "predict for the table": predict,
        "predict with intervals": partial(predict, "--interval", 0.9),
        **{f"export .{suffix}": partial(export, suffix) for suffix in EXPORTS + PICTURES},
        "export the large drawing as .png": lambda: ["export", given.large, "-o", out.with_suffix(".png")],
        "import ONNX": lambda: ["import", given.onnx, "-o", out],
        "mark the hand-ins": lambda: ["mark", EXERCISE, given.hand_ins],
        "encode the photograph": lambda: compress("encode", given.photograph, ".code"),
        "decode the photograph": lambda: compress("decode", given.code, ".png"),
    }
    return {name: command(each) for name, each in words.items()}


def calls(given):
    def call(function, arguments):
        def measure():
            if given.times == 1:
                function(*arguments())  # For its imports.
            return cost_of(partial(function, *arguments()))

        return measure

    def read(path):
        return nd.TableTask(str(given.unread(path))), None, 0

    def opened(path):
        project = nd.load(path)
        if isinstance(project.task, nd.TableTask):
            given.unread(Path(project.task.path))
        return [project]

    def rows():
        return nd.load(given.trained), given.unread(given.table)

    def export(suffix):
        return nd.load(given.drawing), given.folder / f"out.{suffix}"

    def estimate(frame):
        estimator = nd.NetworkRegressor(nd.load(given.untrained)).fit(frame.drop("price"), frame["price"])
        estimator.predict(frame.drop("price"))

    def codec():
        return compression.load_model(given.model)

    def encode(model, path):
        compression.encode(model, compression.read_image(path))

    def decode(model, code):
        compression.write_image(compression.decode(model, code.read_bytes()), given.folder / "out.png")

    warnings.simplefilter("ignore", nd.OutsideRangeWarning)
    return {
        "read the table": call(dataset_of, lambda: read(given.table)),
        "read the table from .xlsx": call(dataset_of, lambda: read(given.workbook)),
        "open and check a drawing": call(
            lambda path: nd.check(nd.load(path).network), lambda: [given.drawing]
        ),
        "save a drawing": call(nd.save, partial(export, "json")),
        "start training on the table": call(partial(nd.train, epochs=1), lambda: opened(given.untrained)),
        "start training on the categories": call(nd.train, lambda: opened(given.categories)),
        "start training the large drawing": call(nd.train, lambda: opened(given.large)),
        LONG_RUN: call(nd.train, lambda: opened(given.spirals)),
        "open a network and score it": call(nd.evaluate, lambda: opened(given.trained)),
        "cross-validate": call(partial(nd.evaluate, folds=5), lambda: opened(given.trained)),
        "predict for the table": call(nd.predict, rows),
        "predict with intervals": call(nd.interval, rows),
        "fit and predict with an estimator": call(estimate, lambda: [given.frame(5)]),
        **{f"export .{suffix}": call(nd.export, partial(export, suffix)) for suffix in EXPORTS},
        "import ONNX": call(nd.import_onnx, lambda: [given.onnx]),
        "mark the hand-ins": call(nd.mark, lambda: (EXERCISE, given.hand_ins)),
        "encode the photograph": call(encode, lambda: (codec(), given.photograph)),
        "decode the photograph": call(decode, lambda: (codec(), given.code)),
    }


def actions(given):
    from feature_window import actions  # Only this process may have Qt.

    return actions(given)


WAYS = {"window": actions, "command": commands, "Python": calls}


def measure(way, folder, sizes, only):
    """The cost of each feature, by its name and the size."""
    costs = {}
    for times in sizes:
        given = Inputs(folder / str(times), times)
        given.folder.mkdir(exist_ok=True)
        for name, cost in WAYS[way](given).items():
            if not only or any(word in name for word in only):
                costs[name, times] = cost()
    return costs


def cell(cost, cpu):
    if cost is None:
        return ""
    stall = "" if cost.stall is None else f" ({1000 * cost.stall:,.0f})"
    return f"{1000 * (cost.cpu_seconds if cpu else cost.seconds):,.0f}{stall}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", metavar="WORD", help="features whose names have one of these")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--times", nargs="+", type=int, default=[1, 10], help="multiples of the usual size")
    parser.add_argument(
        "--cpu", action="store_true", help="CPU time in place of the wait, for a busy machine"
    )
    parser.add_argument(
        "--inputs", type=Path, metavar="FOLDER", help="keep the inputs here, and skip compiling ahead"
    )
    options = parser.parse_args()
    if not options.inputs:
        subprocess.run([sys.executable, "-P", "-m", "neurodraw.core.precompile"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, XDG_STATE_HOME=scratch)
        costs, folder = {}, options.inputs or Path(scratch)
        for way in sorted(options.ways):  # The window last, so that others have made most of its inputs.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                costs[way] = process.submit(measure, way, folder, options.times, options.only).result()
    columns = [(way, times) for way in options.ways for times in options.times]
    titles = [way if times == 1 else f"{way}, ×{times}" for way, times in columns]
    print(f"{SIZES} {METHOD}\n\n| feature | {' | '.join(titles)} |\n|---|{'--:|' * len(columns)}")
    for name in dict.fromkeys(name for way in options.ways for name, _ in costs[way]):
        cells = (cell(costs[way].get((name, times)), options.cpu) for way, times in columns)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
