"""Removing the synapses that matter least, while the others make up for them (Optimal Brain Surgeon)."""

import numpy as np

from neurodraw.core.search.design.posterior import Posterior

LARGEST_SHARE = 0.25
"""Of the synapses at once: the cost is a parabola only nearby."""


def prune(posterior: Posterior, worth: float, size: float = np.inf) -> bool:
    """Remove synapses that save less than `worth`, and more until `size` is reached. False if none went."""
    network, root = posterior.network, posterior.covariance_root()
    posterior.learn_trust(root)
    count, shifted = network.synapses, network.parameters.copy()
    variances = np.einsum("ij,ij->j", root, root)[:count]
    kept, removable = np.ones(count, bool), network.removable()
    # Each removal pins one direction, and takes its part out of the covariance.
    pinned = np.zeros((max(1, int(LARGEST_SHARE * count)), network.size))
    for removed in range(len(pinned)):
        feeding = np.bincount(network.targets[kept], minlength=network.neurons)
        removable &= kept & ((network.targets < network.first_output) | (feeding[network.targets] > 1))
        savings = np.where(removable, shifted[:count] ** 2 / np.maximum(variances, 1e-300), np.inf)
        weakest = savings.argmin()
        if savings[weakest] == np.inf or (savings[weakest] > worth and network.size - removed <= size):
            break
        column = root[:, weakest] @ root - pinned[:removed, weakest] @ pinned[:removed]
        if column[weakest] > 0:
            shifted -= shifted[weakest] / column[weakest] * column
            pinned[removed] = column / np.sqrt(column[weakest])
            variances -= pinned[removed, :count] ** 2
        kept[weakest] = False
    if kept.all():
        return False
    posterior.meter.add((count - kept.sum()) * (3e-5 + 2e-10 * network.size**2) + 4e-5 * network.hidden)
    return _move(posterior, kept, shifted)


def drop_an_input(posterior: Posterior) -> bool:
    """Remove every synapse of the input that saves least. False if none can go."""
    network, root = posterior.network, posterior.covariance_root()
    removable = network.removable()
    weakest: tuple[float, np.ndarray, np.ndarray] | None = None
    for source in network.used_inputs if len(network.used_inputs) > 1 else ():
        own = np.flatnonzero(network.sources == source)
        if removable[own].all():
            pulls = np.linalg.lstsq(root[:, own].T @ root[:, own], network.parameters[own])[0]
            if (saving := network.parameters[own] @ pulls) < (weakest[0] if weakest else np.inf):
                weakest = saving, own, pulls
    posterior.meter.add(6e-5 * len(network.used_inputs))
    if weakest is None:
        return False
    _, own, pulls = weakest
    kept = ~np.isin(np.arange(network.synapses), own)
    return _move(posterior, kept, network.parameters - root.T @ (root[:, own] @ pulls))


def _move(posterior: Posterior, kept: np.ndarray, shifted: np.ndarray) -> bool:
    """To the `kept` synapses, with the parameters as they are, or on the way to `shifted`."""
    network = posterior.network
    smaller, *rivals = (
        network.with_parameters(network.parameters + share * (shifted - network.parameters)).keeping(kept)
        for share in (0, 0.5, 1)
    )
    if smaller.size >= network.size:
        return False
    posterior.move_to(smaller, *(rival.parameters for rival in rivals))
    return True
