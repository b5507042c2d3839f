"""Loading large tables beside pandas, and predicting beside onnxruntime on our own export.

    python benchmarks/tables.py [--rows 1000000]

Each load runs in a fresh process, so its time includes the imports and its memory is the process's peak.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
import onnxruntime
import polars as pl
from timing import cost_of_process

from neurodraw.core.exchange.export import export
from neurodraw.core.network.templates import layered, thesis
from neurodraw.core.pipeline.prediction import predict
from neurodraw.core.project import Project
from neurodraw.core.tasks.prepare import prepare
from neurodraw.core.tasks.tables.frames import dataset

OURS = """
import sys
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.prepare import dataset_of
dataset_of(TableTask(sys.argv[1]), None, 0)
"""
# pandas is told the layout that we have to find.
PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1], **{options}).dropna()"
LAYOUTS = {
    "spaced": {"sep": r"\s+"},
    "decimal commas": {"sep": ";", "decimal": ","},
    "17 digits and a footer": {"comment": "S"},
}


def write_tables(folder, rows):
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(rng.normal(0, 100, (rows, 10)))
    frame.write_csv(folder / "17 digits.csv")
    frame.write_csv(folder / "4 decimals.csv", float_precision=4)
    frame.write_csv(folder / "spaced.csv", float_precision=4, separator=" ")
    frame.write_csv(folder / "decimal commas.csv", float_precision=2, separator=";", decimal_comma=True)
    with (folder / "17 digits and a footer.csv").open("wb") as file:
        frame.write_csv(file)
        file.write(b"Source: random numbers")
    words = pl.Series("цвет", ["red", "green, dark", "синий", "NA"]).gather(rng.integers(0, 4, rows))
    frame.drop("column_0").insert_column(0, words).write_csv(folder / "text and gaps.csv", float_precision=4)


def loading(folder, rows):
    write_tables(folder, rows)
    print(f"| {rows:,} rows of ten columns | file | Neurodraw | pandas |\n|---|---|---|---|")
    for path in sorted(folder.glob("*.csv")):
        loads = OURS, PANDAS.format(options=LAYOUTS.get(path.stem, {}))
        ours, theirs = (cost_of_process(sys.executable, "-c", load, path) for load in loads)
        print(f"| {path.stem} | {path.stat().st_size >> 20} MB | {ours} | {theirs} |", flush=True)


def predicting(folder, rows):
    rng = np.random.default_rng(0)
    print(f"\n| predict {rows:,} rows, float64 | Neurodraw | onnxruntime | ratio |\n|---|---|---|---|")
    for title, network, classifies in (
        ("N36, sigmoid", thesis("N36"), False),
        ("8-8-1, tanh", layered("8-8-1", "tanh"), False),
        ("4-16-16-1, ReLU", layered("4-16-16-1", "relu"), False),
        ("4-8-3, tanh, class names", layered("4-8-3", "tanh"), True),
    ):
        network = network.with_parameters(rng.normal(0, 0.5, network.parameter_count))
        features = rng.normal(5, 3, (rows, len(network.inputs)))
        sample = dataset(features[:99], np.arange(99) % 3, classify=classifies)
        ranges = tuple((column.name, -20.0, 30.0) for column in sample.features)
        project = Project(network, encoding=prepare(network, sample).encoding, ranges=ranges)
        export(project, folder / "model.onnx")
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        wanted = ["label" if classifies else "outputs"]
        runs = partial(predict, project, features), partial(session.run, wanted, {"features": features})
        found, (expected,) = (run() for run in runs)
        assert (found == expected).all() if classifies else np.allclose(found, expected, atol=1e-10)
        ours, theirs = (min(repeat(run, number=1, repeat=7)) for run in runs)
        print(
            f"| {title} | {1000 * ours:.1f} ms | {1000 * theirs:.1f} ms | {theirs / ours:.1f}× |", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["loading", "predicting"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in (loading, predicting):
            if arguments.only in (None, part.__name__):
                part(Path(name), arguments.rows)
