"""Which columns the answers depend on."""

import numpy as np

from neurodraw.core.pipeline.prediction import Predictor

FEWEST_SWAPS, MOST_SWAPS = 50, 4000
MOST_WORK = 4e8


def importance(predictor: Predictor, features: np.ndarray, targets: np.ndarray) -> dict[str, float]:
    """Each column's share, in the encoding's order. They add up to 1, or are all 0 if nothing matters.

    A column's effect is the mean squared change of the answer when a row takes that column's value from
    another row. Several targets count alike, whatever their units.
    """
    columns = predictor.encoding.features
    swaps = int(np.clip(MOST_WORK / (len(columns) * predictor.graph.forward_work), FEWEST_SWAPS, MOST_SWAPS))
    rng = np.random.default_rng(0)
    own, others = features[rng.integers(len(features), size=(2, swaps))]
    spreads = np.ones(1) if predictor.encoding.classes else targets.std(axis=0)
    spreads[spreads == 0] = 1
    answers, swapped, effects = predictor.answers(own), own.copy(), np.zeros(len(columns))
    for place in range(len(columns)):
        swapped[:, place] = others[:, place]
        with np.errstate(all="ignore"):
            changes = ((predictor.answers(swapped) - answers) / spreads) ** 2
        # An input's formula may be undefined for a mix of two rows.
        effects[place] = changes[np.isfinite(changes)].sum()
        swapped[:, place] = own[:, place]
    shares = effects / (effects.sum() or 1)
    return {column.name: share for column, share in zip(columns, shares.tolist(), strict=True)}
