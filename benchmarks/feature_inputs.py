"""The files that features.py works on. Each is made when it is first asked for."""

from dataclasses import dataclass
from functools import wraps
from pathlib import Path

import numpy as np
import polars as pl
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.compression import api as compression
from neurodraw.core.compression.datasets import sample_photos
from neurodraw.core.training.starts import initialize
from neurodraw.resources import ROOT

ROWS, SYNAPSES, HAND_INS, PIXELS, CATEGORIES = 10_000, 1000, 30, 1_000_000, 100
EXERCISE = ROOT / "exercises/4-iris.json"
EXPORTS = ("py", "c", "h", "onnx", "xlsx", "html", "tex")
PICTURES = ("svg", "png", "pdf")
LONG_RUN = "train 2-8-8-1 on the spirals, 100 million points in all"
STEADY = {"method": "adam", "tolerance": 0, "restarts": 1}
"""Such a run does the same work however it goes."""
SIZES = (
    f"The usual size: a table of {ROWS:,} rows and ten columns, one of them text, with a 13-12-1 network; "
    f"a drawing of {SYNAPSES:,} synapses, and a large one of {10 * SYNAPSES:,}; {HAND_INS} hand-ins; "
    f"a photograph of {PIXELS:,} pixels; {CATEGORIES} categories in the table; 500 points of the spirals."
)


def made_once(suffix):
    """The method writes a file, and the property that it becomes gives the path."""

    def decorate(write):
        @wraps(write)
        def path_of(self):
            path = self.folder / f"{write.__name__}{suffix}"
            if not path.exists():
                write(self, path)
            return path

        return property(path_of)

    return decorate


@dataclass(frozen=True)
class Inputs:
    folder: Path
    times: int
    """Of the usual size."""

    def unread(self, path):
        """Neurodraw keeps the last tables that it read, until their files change."""
        path.touch()
        return path

    def frame(self, categories):
        rng, rows = np.random.default_rng(0), ROWS * self.times
        numbers, kinds = rng.normal(size=(rows, 8)), rng.integers(categories, size=rows)
        target = np.tanh(numbers[:, 0] * numbers[:, 1]) + numbers[:, 2] + np.sin(kinds)
        columns = dict(zip("abcdefgh", (50 + 10 * numbers).T, strict=True))
        columns |= {"kind": [f"kind {chr(97 + kind % 26)}{kind // 26}" for kind in kinds.tolist()]}
        return pl.DataFrame(columns | {"price": target + rng.normal(0, 0.1, rows)})

    @made_once(".csv")
    def table(self, path):
        self.frame(5).write_csv(path, float_precision=4)

    @made_once(".xlsx")
    def workbook(self, path):
        self.frame(5).write_excel(path)

    @made_once(".json")
    def untrained(self, path):
        nd.save(self._for(self.table, "13-12-1", epochs=30), path)

    @made_once(".json")
    def trained(self, path):
        nd.save(nd.train(nd.load(self.untrained)).project, path)

    @made_once(".json")
    def categories(self, path):
        count, table = min(1000, CATEGORIES * self.times), path.with_suffix(".csv")
        self.frame(count).write_csv(table, float_precision=4)
        nd.save(self._for(table, [8 + count, 4, 1], epochs=1), path)

    @made_once(".json")
    def spirals(self, path):
        task, settings = nd.PointsTask("spirals", count=500 * self.times), nd.Settings(**STEADY)
        settings = replace(settings, epochs=200_000 // self.times)
        nd.save(nd.Project(nd.layered("2-8-8-1", "tanh"), task, settings), path)

    @made_once(".json")
    def drawing(self, path):
        width = round((SYNAPSES * self.times + 36) ** 0.5) - 6
        nd.save(initialize(nd.layered([10, width, width, 2], "tanh"), 0), path)

    @made_once(".json")
    def large(self, path):
        width = round((10 * SYNAPSES * self.times + 37**2) ** 0.5) - 37
        network = initialize(nd.layered([64, width, width, 10], "tanh"), 0)
        nd.save(nd.Project(network, nd.DigitsTask(), nd.Settings(**STEADY, epochs=1)), path)

    @made_once(".onnx")
    def onnx(self, path):
        nd.export(nd.load(self.drawing), path)

    @made_once("")
    def hand_ins(self, path):
        path.mkdir()
        exercise = replace(nd.load(EXERCISE), network=nd.layered("4-3-3", "tanh"), encoding=None)
        for seed in range(HAND_INS * self.times):
            start = replace(exercise, network=initialize(exercise.network, seed))
            nd.save(nd.train(start, epochs=1, **STEADY).project, path / f"{seed}.json")

    @made_once(".model")
    def model(self, path):
        compression.save_model(compression.train("photos", bits=12, seconds=1), path)

    @made_once(".jpg")
    def photograph(self, path):
        side, tile = round((PIXELS * self.times) ** 0.5), compression.read_image(sample_photos().pictures[-1])
        repeats = side // min(tile.shape[:2]) + 1
        compression.write_image(np.tile(tile, (repeats, repeats, 1))[:side, :side], path)

    @made_once(".code")
    def code(self, path):
        model, image = compression.load_model(self.model), compression.read_image(self.photograph)
        path.write_bytes(compression.encode(model, image))

    def _for(self, table, sizes, **settings):
        task = nd.TableTask(str(table), inputs=(*"abcdefgh", "kind"), outputs=("price",))
        return nd.Project(nd.layered(sizes, "tanh"), task, nd.Settings(**STEADY, **settings))
