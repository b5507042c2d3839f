"""Everything that one file holds, and its JSON form."""

import json
from typing import Any, Literal

import msgspec
from msgspec import Struct

from neurodraw.core.files import StrPath, read_bytes, write_bytes
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.tasks.model import Encoding, Task
from neurodraw.core.training.settings import Settings

MAX_FILE_BYTES = 256 << 20


class Project(Struct, frozen=True):
    network: Network = Network()
    task: Task | None = None
    settings: Settings = Settings()
    encoding: Encoding | None = None
    """Set by training: with it, the network predicts in the user's units with nothing beside it."""
    title: str | None = None
    notes: dict[str, str] | None = None
    """A lesson's text in Markdown, by language code."""


class File(Struct, omit_defaults=True):
    format: Literal["neurodraw"]
    version: Literal[1]
    neurons: tuple[Neuron, ...]
    synapses: tuple[Synapse, ...]
    task: Task | None = None
    settings: Settings | None = None
    encoding: Encoding | None = None
    title: str | None = None
    notes: dict[str, str] | None = None


def to_object(project: Project) -> dict[str, Any]:
    network, *rest = msgspec.structs.astuple(project)
    return dict(msgspec.to_builtins(File("neurodraw", 1, network.neurons, network.synapses, *rest)))


def from_object(content: Any) -> Project:
    file = msgspec.convert(content, File)
    network = Network(file.neurons, file.synapses)
    return Project(network, file.task, file.settings or Settings(), file.encoding, file.title, file.notes)


def load(path: StrPath) -> Project:
    return from_object(json.loads(read_bytes(path, MAX_FILE_BYTES)))


def save(project: Project, path: StrPath) -> None:
    write_bytes(path, msgspec.json.format(msgspec.json.encode(to_object(project))))
