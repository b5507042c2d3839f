"""`to_torch`, which can be imported where torch is not installed."""

from typing import TYPE_CHECKING

from neurodraw.core.engine.devices import require_torch
from neurodraw.core.project import Project

if TYPE_CHECKING:
    from neurodraw.core.exchange.torch_module import NetworkModule


def to_torch(project: Project) -> "NetworkModule":
    require_torch("to_torch")
    from neurodraw.core.exchange.torch_module import NetworkModule

    return NetworkModule(project)
