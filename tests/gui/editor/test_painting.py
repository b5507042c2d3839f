import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from neurodraw.core.network import editing, layout, routing, templates
from neurodraw.core.project import Project
from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.geometry import Geometry
from neurodraw.gui.canvas.painting import network_size, paint_network
from neurodraw.gui.canvas.view import View
from neurodraw.gui.document import Document, Selection
from neurodraw.gui.theme import DARK, LIGHT


def pixels(image):
    image = image.convertToFormat(QImage.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def painted(network):
    image = QImage(network_size(network).toSize().boundedTo(QSize(600, 400)), QImage.Format_RGB32)
    image.fill(Qt.white)
    with QPainter(image) as painter:
        paint_network(painter, QRectF(image.rect()), network, LIGHT)
    return pixels(image)


@pytest.mark.parametrize("sizes", ["1-1", "50-50"])
def test_the_sign_of_a_weight_is_its_colour(sizes):
    network = templates.layered(sizes)

    def blueness(weight):
        red, _, blue = painted(network.with_parameters([weight] * network.parameter_count)).sum(axis=(0, 1))
        return blue - red

    assert blueness(-3) < blueness(0) < blueness(3)


def test_a_larger_weight_takes_more_ink():
    network = templates.layered("1-1")
    assert painted(network.with_parameters([5, 0])).sum() < painted(network.with_parameters([0.1, 0])).sum()


@pytest.mark.parametrize(
    "network", [*map(templates.thesis, templates.THESIS), templates.fully_connected(5, 2, 2)]
)
def test_synapses_bend_around_neurons(network):
    geometry = Geometry(layout.tidy(network))
    courses = routing.points_at(geometry.curves, np.linspace(0, 1, 60))
    for synapse, course in zip(network.synapses, courses, strict=True):
        for neuron in network.neurons:
            outline = shapes.outline(neuron.kind).translated(geometry.centre(neuron.id))
            assert neuron.id in synapse.ends or not any(outline.contains(QPointF(*p)) for p in course)


def test_each_synapse_of_a_two_neuron_cycle_can_be_picked():
    geometry = Geometry(editing.connect(layout.tidy(templates.thesis("N22")), ["h2"], ["h1"]))
    middles = routing.points_at(geometry.curves, np.array([0.5]))[:, 0]
    assert [geometry.synapse_at(QPointF(*middle), 5) for middle in middles] == [0, 1, 2, 3]


def test_selecting_a_neuron_lights_its_subnetwork():
    document = Document(Project(templates.thesis("N31")))
    view = View(document)
    document.select(Selection(frozenset({"h3"})))
    lit = view.scene.picture.lit
    assert view.scene.geometry.ids(lit.neurons) == {"x", "h1", "h3"}
    assert [document.network.synapses[i].ends for i in np.flatnonzero(lit.synapses)] == [
        ("x", "h1"),
        ("h1", "h3"),
    ]


def test_a_picture_painted_in_slices_is_the_same(qtbot, monkeypatch):
    def grab(slice_seconds):
        monkeypatch.setattr("neurodraw.gui.canvas.backdrop.SLICE_SECONDS", slice_seconds)
        view = View(Document(Project(templates.layered("30-60-3"))))
        qtbot.addWidget(view)
        view.show()
        qtbot.waitUntil(lambda: view.settled)
        return pixels(view.grab().toImage())

    whole = grab(60)
    assert whole.std() > 5
    assert np.array_equal(grab(0), whole)


def linear_light(colour):
    values = np.array(QColor(colour).getRgbF()[:3])
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_text_has_the_contrast_that_wcag_asks(colours):
    for ink in (colours.text, colours.muted, colours.error, colours.warning, colours.success):
        for paper in (colours.background, colours.canvas):
            dim, bright = sorted(linear_light(c) @ (0.2126, 0.7152, 0.0722) + 0.05 for c in (ink, paper))
            assert bright / dim >= 4.5


def test_well_spaced_inputs_keep_their_names_further_out():
    dense = templates.layered("8-30-1")
    assert Geometry(layout.tidy(editing.connect(dense, ["x1"], ["y"]))).dots_below == 0.08
    assert Geometry(layout.tidy(dense)).dots_below == 0.16


def test_sparse_networks_with_skips_need_fewer_detours(monkeypatch):
    def sparse(seed):
        rng = np.random.default_rng(seed)
        edges = [(int(s), t) for t in range(8, 20) for s in rng.choice(min(t, 12), 2, replace=False)]
        return templates.from_edges(8, ["tanh"] * 12, 1, edges + [(s, 20) for s in range(4, 20)])

    def detours(geometry):
        return (geometry.curves[:, 1, 1] != geometry.curves[:, 0, 1]).sum()

    spread = [Geometry(layout.tidy(sparse(seed))) for seed in range(6)]
    monkeypatch.setattr(layout, "MOST_UNTANGLED", 0)
    compact = [Geometry(layout.tidy(sparse(seed))) for seed in range(6)]
    assert sum(map(detours, spread)) < 0.85 * sum(map(detours, compact))
    for one, other in zip(spread, compact, strict=True):
        assert np.array_equal(one.centres[:, 0], other.centres[:, 0])
        gaps = np.abs(one.centres[:, None] - one.centres).max(axis=2)
        assert gaps[np.triu_indices(len(gaps), 1)].min() >= layout.ROW_GAP
