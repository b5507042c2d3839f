"""Bringing a file of an earlier format version up to this one."""

from contextlib import suppress

from msgspec.structs import replace

from neurodraw.core.fileformat.keys import VERSION, File
from neurodraw.core.messages import InputError
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.model import Encoding, FirstSplit, SeenRows, TableTask
from neurodraw.core.training.settings import Settings


def migrated(file: File, network: Network) -> File:
    """Version 1 kept no record of seen rows, and always split at random. No table is read here."""
    if file.version == VERSION or file.seen or all(value is None for value in network.parameters):
        return file
    task, encoding, settings = file.task, file.encoding, file.settings or Settings()
    split = FirstSplit(settings.seed, settings.test_fraction)
    if task is not None and not isinstance(task, TableTask):
        return replace(file, seen=(SeenRows((), version_1=replace(split, task=task)),))
    if encoding is None or encoding.table_width is None:  # Typed or imported: never trained on a table.
        return file
    names = tuple(column.name for column in encoding.features + encoding.targets)
    entry = SeenRows(names, version_1=replace(split, means=_means(network, encoding)))
    return replace(file, task=task and replace(task, split=task.split or "random"), seen=(entry,))


def _means(network: Network, encoding: Encoding) -> dict[str, float]:
    from neurodraw.core.tasks.port_coding import Copied, PortCoder  # Opening a file need not wait for NumPy.

    means = {column.name: s.offset for column, s in zip(encoding.targets, encoding.outputs, strict=False)}
    with suppress(InputError):
        for source, scaling in zip(PortCoder(network, encoding).sources, encoding.inputs, strict=False):
            if isinstance(source, Copied):
                means[encoding.features[source.feature].name] = scaling.offset
    return means
