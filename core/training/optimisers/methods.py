"""The training methods by name. Each is defined beside its family."""

from msgspec.structs import replace

from neurodraw.core.messages import InputError, tr
from neurodraw.core.training.optimisers.annealing import ANNEALING
from neurodraw.core.training.optimisers.descent import DESCENT
from neurodraw.core.training.optimisers.family import Method
from neurodraw.core.training.optimisers.marquardt import MARQUARDT
from neurodraw.core.training.settings import Settings

METHODS = {method.name: method for method in (*DESCENT.methods, *MARQUARDT.methods, *ANNEALING.methods)}
_FOR_EVERY_METHOD = ("method", "loss", "init", "test_fraction", "seed", "device")


def method_named(name: str) -> Method:
    if name not in METHODS:
        message = tr("There is no training method “{name}”. Choose from auto, {names}.")
        raise InputError(message.format(name=name, names=", ".join(METHODS)))
    return METHODS[name]


def with_defaults(settings: Settings) -> Settings:
    """Fill in what is left to the method, and drop what belongs to other methods."""
    method = method_named(settings.method)
    heeded = {*method.settings, "precision"}
    chosen = {name: value for name in heeded if (value := getattr(settings, name)) is not None}
    kept = {name: getattr(settings, name) for name in _FOR_EVERY_METHOD}
    return replace(method.defaults, **kept, **chosen)
