"""How to train. None means that the method chooses."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Device = Literal["auto", "cpu", "cuda", "mps", "torch-cpu"]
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
