"""Everything that one file holds, and loading and saving it."""

import hashlib
import os
from array import array
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from neurodraw.core.fileformat.goal import Assignment, Goal
from neurodraw.core.fileformat.keys import VERSION, File, read_keys
from neurodraw.core.fileformat.migration import migrated
from neurodraw.core.fileformat.remarks import Remarks, remarks_in, with_remarks
from neurodraw.core.fileformat.text import format_json, parse_json
from neurodraw.core.fileformat.validation import validated_network
from neurodraw.core.files import StrPath, read_bytes, require_outputs, write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.model import Calibration, Encoding, Ranges, Seen, TableTask, Task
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
    remarks: Remarks | None = None
    """The file's `comment` and `_…` keys, kept to be written back."""
    seen: Seen = ()
    """The rows that the weights have learnt from, which can never be their test rows."""
    random_weights: str | None = None
    """The checksum of weights that were drawn at random. It fails once any is typed or trained."""
    ranges: Ranges = ()
    calibration: Calibration | None = None
    """It may be of earlier weights: read `current_calibration`."""
    goal: Goal | None = None
    assignment: Assignment | None = None

    @property
    def current_calibration(self) -> Calibration | None:
        found = self.calibration
        if found is None or found.function != function_checksum(self):
            return None
        whole = len(found.misses) == len(self.network.outputs) and len(set(map(len, found.misses))) == 1
        return found if whole else None

    @property
    def is_fresh(self) -> bool:
        """Whether no weight was typed, imported, frozen or trained, so that none has a meaning to keep."""
        network = self.network
        if self.random_weights is None or network.is_blank:
            return network.is_blank
        return self.random_weights == weights_checksum(network) and network.without_weights().is_blank

    def _repr_svg_(self) -> str:
        return self.network._repr_svg_()


def weights_checksum(network: Network) -> str:
    values = array("d", sorted(value for value in network.parameters if value))
    return hashlib.blake2b(values, digest_size=8).hexdigest()


def function_checksum(project: Project) -> str:
    """Of all that decides the answers. Moving, naming or freezing a neuron does not change it."""
    network, encoding = project.network, project.encoding
    parts = (
        [(neuron.id, neuron.kind, neuron.function, neuron.formula) for neuron in network.neurons],
        [synapse.ends for synapse in network.synapses],
        [None if value is None else value + 0.0 for value in network.parameters],
        encoding and (encoding.features, encoding.targets, encoding.inputs, encoding.outputs, encoding.final),
    )
    return hashlib.blake2b(msgspec.json.encode(parts, enc_hook=_plain_value), digest_size=8).hexdigest()


def table_file(task: object) -> str | None:
    """The file that a task reads, which no result may replace."""
    return task.path or None if isinstance(task, TableTask) else None


def as_project(subject: Project | Network) -> Project:
    return Project(subject) if isinstance(subject, Network) else subject


def to_object(project: Project) -> dict[str, Any]:
    """What the file holds, as dictionaries and sequences."""
    file = File(
        format="neurodraw",
        version=VERSION,
        title=project.title,
        neurons=project.network.neurons,
        synapses=project.network.synapses,
        task=project.task,
        settings=None if project.settings == Settings() else project.settings,
        encoding=project.encoding,
        goal=project.goal,
        assignment=project.assignment,
        notes=project.notes,
        random_weights=project.random_weights,
        ranges=project.ranges,
        calibration=project.current_calibration,
        seen=project.seen,
    )
    return with_remarks(msgspec.to_builtins(file, enc_hook=_plain_value), project.remarks)


def _plain_value(value: Any) -> Any:
    """From Python, paths and NumPy's numbers find their way in."""
    return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist()


def from_object(content: Any) -> Project:
    file = read_keys(content)
    network = validated_network(file)
    file = migrated(file, network)
    shared = {key: getattr(file, key) for key in Project.__struct_fields__ if key in File.__struct_fields__}
    shared["settings"] = file.settings or Settings()
    return Project(network, remarks=remarks_in(content, network), **shared)


def load(path: StrPath) -> Project:
    """In memory a table's path is absolute, so the project can be saved anywhere."""
    content = read_bytes(path, MAX_FILE_BYTES)
    try:
        project = from_object(parse_json(content))
    except InputError as error:
        raise InputError(tr("{path}: {reason}").format(path=path, reason=error)) from error
    if isinstance(task := project.task, TableTask) and task.path:
        table = os.path.normpath(Path(path).resolve().parent / task.path)
        return replace(project, task=replace(task, path=table))
    return project


def save(subject: Project | Network, path: StrPath) -> None:
    project = as_project(subject)
    require_outputs(path, inputs=[table_file(project.task)])
    if isinstance(task := project.task, TableTask) and task.path:
        project = replace(
            project, task=replace(task, path=_path_from(Path(path).resolve().parent, task.path))
        )
    content = to_object(project)
    from_object(content)  # A file that would not open again must not replace one that does.
    text = (format_json(content) + "\n").encode()
    if len(text) > MAX_FILE_BYTES:
        message = tr("{path} is larger than the limit of {size} MB.")
        raise InputError(message.format(path=path, size=MAX_FILE_BYTES >> 20))
    write_bytes(path, text)


def _path_from(folder: Path, table: str) -> str:
    """Relative where the two are near enough to be moved together."""
    whole = Path(table).absolute()
    with suppress(ValueError):  # On another drive.
        relative = Path(os.path.relpath(whole.parent.resolve() / whole.name, folder))
        if relative.parts.count("..") <= max(0, min(2, len(folder.parts) - 3)):
            whole = relative
    # A name that is not Unicode cannot stand in the file. The network is saved all the same.
    return whole.as_posix().encode(errors="replace").decode()
