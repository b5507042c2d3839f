"""Moved to core/network."""

from neurodraw.core.network.routing import points_at as points_at
