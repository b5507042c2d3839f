"""How to train. None means that the method chooses."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import asdict, replace

from neurodraw.core.engine.losses import LossName
from neurodraw.core.messages import InputError, tr

Device = Literal["auto", "cpu", "cuda", "mps", "torch-cpu"]
Initialisation = Literal["uniform", "xavier", "he", "small", "zeros"]
Positive = Annotated[float, Meta(gt=0, le=1e30)]
NonNegative = Annotated[float, Meta(ge=0, le=1e30)]
Count = Annotated[int, Meta(ge=1, le=10**12)]


class Settings(Struct, frozen=True, omit_defaults=True, kw_only=True):
    method: str = "auto"
    """auto, or a key of METHODS."""
    epochs: Annotated[int, Meta(ge=0, le=10**12)] | None = None
    """The most epochs. For annealing an epoch is one move."""
    batch: Count | Literal["all"] | None = None
    rate: Positive | None = None
    weight_decay: NonNegative | None = None
    """λ of adamw: a step first shrinks every parameter by rate·λ of itself."""
    loss: LossName | None = None
    """By default cross-entropy for classes, else squared."""
    init: Initialisation | None = None
    """How parameters that have no value get one."""
    tolerance: NonNegative | None = None
    """Stop below this training error, in the user's units. 0 turns every early stop off."""
    restarts: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    """Starts trained side by side. The first is the network's own weights, if it has them."""
    seconds: Positive | None = None
    """The time limit."""
    l1: NonNegative | None = None
    l2: NonNegative | None = None
    """The objective gains l1·Σ|w| + l2·Σw² over synapse weights."""
    temperature: Positive | None = None
    """T₀ of anneal-classic."""
    weight_segment: Positive | None = None
    bias_segment: Positive | None = None
    """The segment length l of anneal-classic, for each set of parameters."""
    refusals: Count | None = None
    """S: anneal-classic stops after this many refused moves in a row."""
    test_fraction: Annotated[float, Meta(ge=0, lt=1)] = 0.2
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    device: Device = "auto"
    precision: Literal["float32", "float64"] | None = None

    def batch_size(self, samples: int) -> int:
        return min(self.batch, samples) if isinstance(self.batch, int) else samples


def validated(settings: Settings) -> Settings:
    """Building a Settings checks nothing, so whatever is about to use one passes it through here."""
    values = {
        name: value.item() if hasattr(value, "item") else value for name, value in asdict(settings).items()
    }
    try:
        return convert(values, Settings)
    except ValidationError as error:
        reason, _, name = str(error).partition(" - at `$.")
        name = name.rstrip("`")
        message = tr("The setting {name} cannot be {value}. {reason}.")
        raise InputError(
            message.format(name=name, value=values.get(name), reason=reason.replace("`", ""))
        ) from error


def changed(base: Settings, **changes: Any) -> Settings:
    """`base` with these changes. A new method does not inherit the rate or the epochs that suited the old."""
    if unknown := changes.keys() - set(Settings.__struct_fields__):
        message = tr("There is no setting {name}. The settings are {names}.")
        raise InputError(message.format(name=min(unknown), names=", ".join(Settings.__struct_fields__)))
    if changes.get("method", base.method) != base.method:
        base = replace(base, epochs=None, batch=None, rate=None, restarts=None, precision=None)
    return validated(replace(base, **changes))
