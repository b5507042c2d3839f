"""A network as one HTML page that needs nothing else: the drawing, sliders, the fit, a replay and notes."""

import html
from contextlib import suppress
from typing import Any

import numpy as np
from markdown_it import MarkdownIt

from neurodraw.core.engine.reference import plain_outputs
from neurodraw.core.exchange.javascript import javascript, literal
from neurodraw.core.exchange.replay import Replay, figures, replay_of
from neurodraw.core.exchange.templates import substituted, template_text
from neurodraw.core.judging.what_if import WhatIf
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.binding import Columns
from neurodraw.core.network.check import check
from neurodraw.core.network.model import Network
from neurodraw.core.network.svg import svg
from neurodraw.core.pipeline.prediction import Predictor, likeliest
from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask, TableTask
from neurodraw.core.tasks.port_coding import input_names, output_names
from neurodraw.core.training.history import History

MOST_PARAMETERS = 200_000
MOST_DOTS, MOST_DOTS_OF_A_FORMULA = 400, 100
"""Of the training rows, and as many of the test rows."""
MOST_CLASSES_IN_A_GRID = 12
PLACES = 1000
"""A dot is kept as its place along an axis, as a picture would keep it, and never as its row's numbers."""


def web_page(project: Project, name: str, history: History | None = None, language: str = "en") -> str:
    """`name` is the title where the project has none. `language` chooses among its notes."""
    if project.network.parameter_count > MOST_PARAMETERS:
        raise InputError(
            tr("A web page holds at most {count:,} weights and biases.").format(count=MOST_PARAMETERS)
        )
    predictor = Predictor(project, compiled=False)
    probe = _probe(predictor)
    replay = replay_of(project, history) if probe else None
    frames = _frames(predictor, replay)
    features = _features(project, probe)
    encoding, graph = predictor.encoding, predictor.graph
    places = {neuron_id: place for place, neuron_id in enumerate(graph.ids)}
    page = {
        "features": features,
        "answers": encoding.classes or [column.name for column in encoding.targets],
        "classifies": encoding.classes is not None,
        "places": [places[neuron.id] for neuron in project.network.neurons],
        "frames": frames,
        "replay": replay and replay.caption,
        "fit": probe and _fit(predictor, probe, features, frames),
        "words": _words(encoding.is_scaled),
    }
    title = project.title or name
    return substituted(
        "page.html.txt",
        language=html.escape(language),
        title=html.escape(title),
        style=template_text("page.css"),
        drawing=svg(_with_column_names(predictor)),
        notes=_notes(project.notes or {}, language, title),
        network=javascript(predictor),
        page=literal(page),
        script="\n".join(map(template_text, ("page_drawing.js", "page_plots.js", "page.js"))),
    )


def _probe(predictor: Predictor) -> Probe | None:
    """None where the task is gone, or is no longer one that the weights fit."""
    project = predictor.project
    with suppress(InputError):
        if project.task and not (probe := Probe(project, check(project.network))).misfit:
            own, found = predictor.encoding, probe.prepared.coder.encoding
            columns = [
                [(c.name, c.categories) for c in each.features + each.targets] for each in (own, found)
            ]
            if columns[0] == columns[1] and (own.inputs, own.outputs) == (found.inputs, found.outputs):
                return probe
    return None


def _with_column_names(predictor: Predictor) -> Network:
    """A table's inputs and outputs that have no label take their columns' names, as the sliders do."""
    network, encoding = predictor.project.network, predictor.encoding
    if not isinstance(predictor.project.task, TableTask | None):
        return network
    columns = Columns(tuple(input_names(encoding)), tuple(output_names(encoding, len(network.outputs))))
    pairs = zip(network.neurons, columns.name_all(network).neurons, strict=True)
    return Network(tuple(own if own.label else named for own, named in pairs), network.synapses)


def _features(project: Project, probe: Probe | None) -> list[dict[str, Any]]:
    what_if = WhatIf(project, probe.prepared.train.features if probe else None)
    ranges = probe.ranges if probe and probe.dimensions else what_if.ranges
    return [
        {"name": column.name, "categories": column.categories, "span": _span(ends), "start": start}
        for column, ends, start in zip(what_if.columns, ranges, what_if.start.tolist(), strict=True)
    ]


def _span(values: Any) -> tuple[float, float]:
    low, high = float(np.min(values)), float(np.max(values))
    margin = 0 if low < high else abs(low) / 2 or 0.5
    return low - margin, high + margin


def _frames(predictor: Predictor, replay: Replay | None) -> list[dict[str, Any]]:
    """The last is always the saved weights, which the page opens with."""
    frames = [
        {"text": figures(each), "error": each.train_error, "weights": each.parameters.tolist()}
        for each in (replay.path if replay else ())
    ]
    if not (replay and replay.is_own):
        frames.append({"text": tr("the saved weights"), "weights": predictor.parameters.tolist()})
    return frames


@np.errstate(all="ignore")
def _fit(
    predictor: Predictor, probe: Probe, features: list[dict[str, Any]], frames: list[dict[str, Any]]
) -> dict[str, Any]:
    """Dots over one or two features. With more, only the true answers and each frame's go into the page."""
    most = MOST_DOTS_OF_A_FORMULA if isinstance(probe.task, FormulaTask) else MOST_DOTS
    parts = [
        (rows, np.random.default_rng(0).permutation(len(rows.targets))[:most])
        for rows in (probe.train, probe.test)
    ]
    values = np.vstack([rows.features[some] for rows, some in parts])
    targets = np.vstack([rows.targets[some] for rows, some in parts])
    classes, coder = predictor.encoding.classes, predictor.coder
    span = (0.0, 1.0) if classes else _span(targets if probe.dimensions == 1 else targets[:, 0])
    fit = {
        "span": span,
        "trained": len(parts[0][1]),
        "targets": (targets.astype(int) if classes else _places(targets, span)).tolist(),
    }
    if probe.dimensions:
        fit["dots"] = [
            _places(column, each["span"]).tolist() for column, each in zip(values.T, features, strict=True)
        ]
    elif len(classes or ()) <= MOST_CLASSES_IN_A_GRID:
        inputs = coder.encode(values)
        answers = [
            coder.decode(plain_outputs(predictor.graph, np.array(f["weights"]), inputs)) for f in frames
        ]
        fit["guesses"] = [(likeliest(a) if classes else _places(a[:, 0], span)).tolist() for a in answers]
    return fit


def _places(values: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    shares = np.nan_to_num((values - span[0]) / (span[1] - span[0]), nan=-1).clip(-1, 2)
    return np.asarray(np.round(PLACES * shares), int)


def _notes(notes: dict[str, str], language: str, title: str) -> str:
    """As in the window, HTML in them stays text and no picture is fetched."""
    text = notes.get(language) or notes.get("en") or next(iter(notes.values()), "")
    markdown = MarkdownIt("js-default").disable("image")
    return str(markdown.render(text.removeprefix(f"# {title}\n")))


def _words(is_scaled: bool) -> dict[str, str]:
    return {
        "drawing": tr("The network"),
        "signs": tr("Blue is positive and orange negative. A thicker line is a larger weight."),
        "maps": tr("Each neuron shows its value for all inputs; the dot marks yours."),
        "values": tr("Each neuron shows its value for your inputs, which are first scaled to a common size.")
        if is_scaled
        else tr("Each neuron shows its value for your inputs."),
        "inputs": tr("Try it: change the inputs"),
        "outside": tr("An input is beyond its slider, so the answer is only a guess."),
        "noAnswer": tr("no answer"),
        "curve": tr("The answer as one input changes"),
        "map": tr("The answer for every pair of inputs"),
        "predicted": tr("predicted"),
        "actual": tr("actual"),
        "guesses": tr("The network's answers against the true ones"),
        "probability": tr("probability"),
        "testRows": tr("Counts of test rows"),
        "trainingRows": tr("Counts of training rows"),
        "network": tr("network"),
        "train": tr("train"),
        "test": tr("test"),
        "play": tr("Replay the training"),
        "pause": tr("Pause"),
    }
