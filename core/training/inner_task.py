"""The task as the optimisers see it. Training and search both build their objectives here."""

from dataclasses import dataclass, replace

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.conditioning import Conditioning
from neurodraw.core.training.settings import Settings


@dataclass(frozen=True)
class InnerTask:
    conditioning: Conditioning
    samples: Samples
    """Conditioned."""
    whole: Objective

    def objective(
        self, samples: Samples | None = None, decay: float = 0.0, trainable: np.ndarray | None = None
    ) -> Objective:
        """`decay` is a guard's, on the conditioned weights, where the user has asked for no penalty."""
        samples = self.samples if samples is None else samples
        return replace(
            self.whole,
            inputs=samples.inputs,
            targets=samples.targets,
            l2=self.whole.l2 or decay,
            trainable=trainable,
        )


def inner_task(
    graph: Graph,
    samples: Samples,
    classifies: bool,
    asked: Settings,
    *,
    sample_weights: np.ndarray | None = None,
    as_drawn: bool = False,
    as_drawn_if_usable: bool = False,
) -> InnerTask:
    """The targets may be [function, sample, output]. The user's penalties are on the drawn weights."""
    pooled = samples
    if samples.targets.ndim == 3:
        pooled = Samples(np.tile(samples.inputs, (len(samples.targets), 1)), np.concatenate(samples.targets))
    conditioning = Conditioning(graph, pooled, classifies)
    if as_drawn or (as_drawn_if_usable and not conditioning.is_needed):
        conditioning.turn_off()
    elif asked.l1 or asked.l2:
        conditioning.centre_only()
    inner = conditioning.apply(samples)
    whole = Objective(
        graph,
        inner.inputs,
        inner.targets,
        sample_weights,
        classifies,
        asked.l1 or 0.0,
        asked.l2 or 0.0,
        loss_name=asked.loss,
    )
    return InnerTask(conditioning, inner, whole)
