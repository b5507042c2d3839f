"""The training methods. A new rule of descent or of annealing needs one entry here, and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from msgspec.structs import replace

from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.training.optimisers import annealing, descent
from neurodraw.core.training.settings import Settings

_COMMON = ("epochs", "tolerance", "restarts", "seconds", "l1", "l2")
_OWN = {"descent": ("batch", "rate"), "marquardt": (), "annealing": ()}


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    family: Literal["descent", "marquardt", "annealing"]
    """The loop that runs its rules."""
    rules: tuple[Callable[..., Any], ...]
    defaults: Settings
    as_published: bool = False
    """It works on the drawn weights themselves, never on a rescaled copy of the task."""
    own_settings: tuple[str, ...] = ()

    @property
    def needs_gradient(self) -> bool:
        return self.family != "annealing"

    @property
    def settings(self) -> tuple[str, ...]:
        """The fields of Settings that it heeds."""
        return (*_OWN[self.family], *self.own_settings, *_COMMON)


METHODS = {
    method.name: method
    for method in (
        Method(
            "sgd",
            tr_later("Backpropagation (SGD)"),
            "descent",
            (descent.sgd,),
            Settings(batch=1, rate=0.1, epochs=5_000, precision="float64"),
            as_published=True,
        ),
        Method(
            "momentum",
            tr_later("Momentum"),
            "descent",
            (descent.momentum,),
            Settings(batch=32, rate=0.03, epochs=5_000, precision="float32"),
        ),
        Method(
            "adam",
            tr_later("Adam"),
            "descent",
            (descent.adam,),
            Settings(batch=32, rate=0.01, epochs=5_000, precision="float32"),
        ),
        Method(
            "lm",
            tr_later("Levenberg–Marquardt"),
            "marquardt",
            (),
            Settings(epochs=1_000, precision="float64"),
        ),
        Method(
            "anneal",
            tr_later("Annealing"),
            "annealing",
            (annealing.tuned_move, annealing.tuned_heat, annealing.tuned_retune),
            Settings(
                epochs=64_000, temperature=0.1, weight_segment=0.5, bias_segment=0.5, precision="float32"
            ),
        ),
        Method(
            "anneal-classic",
            tr_later("Classic annealing"),
            "annealing",
            (annealing.classic_move, annealing.classic_heat, annealing.classic_retune),
            Settings(
                epochs=200_000,
                temperature=1e-4,
                weight_segment=0.1,
                bias_segment=0.1,
                refusals=20_000,
                precision="float32",
            ),
            as_published=True,
            own_settings=("temperature", "weight_segment", "bias_segment", "refusals"),
        ),
    )
}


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
    kept = {name: getattr(settings, name) for name in ("method", "test_fraction", "seed", "device")}
    return replace(method.defaults, **kept, **chosen)


def of_family(family: str) -> list[Method]:
    return [method for method in METHODS.values() if method.family == family]
