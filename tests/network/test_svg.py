import subprocess
import sys
from xml.etree import ElementTree

import pytest

import neurodraw.core as nd
from neurodraw.core.network import editing
from neurodraw.core.network.model import Network, Neuron, Synapse


def parts(subject, tag):
    return ElementTree.fromstring(subject._repr_svg_()).findall(f".//{{*}}{tag}")


def test_each_neuron_and_synapse_is_drawn_and_names_stay_text():
    network = nd.layered("2-1-1", "tanh").with_parameters([1, -2, None, 0, 0])
    network = editing.change_neurons(network, ["x1"], label="<script>&\x01\ud800")
    assert [text.text for text in parts(network, "text")][1::2] == ["<script>&  ", "x2", "h1", "y"]
    assert [path.get("stroke") for path in parts(network, "path")] == ["#0f78c2", "#f08c1a", "#667085"]
    assert not parts(nd.Project(network), "script")


@pytest.mark.parametrize(
    "network",
    [Network(), Network((Neuron("a", "input"),)), Network((Neuron("a", "hidden"),), (Synapse("a", "a"),))],
)
def test_an_unfinished_drawing_is_shown_too(network):
    assert parts(network, "text") and "nan" not in network._repr_svg_()


def test_a_large_network_is_only_counted():
    assert [text.text for text in parts(nd.layered("100-100-1"), "text")] == [
        "Neurons: 201. Synapses: 10,100."
    ]


def test_a_result_shows_its_network():
    trained = nd.train(nd.layered("1-2-1"), "x^2", epochs=2)
    assert len(parts(trained, "path")) == 4


def test_it_needs_no_qt():
    code = (
        "import sys, neurodraw.core as nd; nd.layered('1-1')._repr_svg_(); sys.exit('PySide6' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
