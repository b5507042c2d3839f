"""A word about settings that were asked for, but that the method in use does not have."""

import logging
from collections.abc import Mapping

from neurodraw.core.messages import tr
from neurodraw.core.training.optimisers.methods import METHODS


def report_unused(given: Mapping[str, object], method: str) -> None:
    """It is no error, so that one set of options may be tried with every method."""
    for name, value in given.items():
        owners = [each.name for each in METHODS.values() if name in each.settings]
        if value is not None and owners and method not in owners:
            message = tr("The method {method} ignores the setting “{name}”, which is only for {methods}.")
            words = {"method": method, "name": name.replace("_", " "), "methods": ", ".join(owners)}
            logging.getLogger(__name__).warning(message.format(**words))
