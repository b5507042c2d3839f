"""Keys as this computer's keyboard has them. Code and lessons write Ctrl, which Qt makes Command on a Mac."""

import re
import sys

from PySide6.QtGui import QKeySequence

ON_A_MAC = sys.platform == "darwin"
FIRST_ON_A_MAC = {"Del": "Backspace", "F11": "Ctrl+Meta+F"}
"""A MacBook has no Del, and macOS keeps F11 for itself."""
MAC_SIGNS = {"Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}
"""In the order of a Mac's menus."""
CHORD = re.compile(r"\b(?:(?:Alt|Shift|Ctrl)\+)+")


def shortcuts(*keys: str | QKeySequence.StandardKey) -> list[QKeySequence]:
    """Menus and tooltips show the first."""
    sequences = []
    for key in keys:
        if ON_A_MAC and key in FIRST_ON_A_MAC:
            sequences.append(QKeySequence(FIRST_ON_A_MAC[key]))
        sequences += [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
    return list(dict.fromkeys(sequences))


def native_keys(text: str) -> str:
    """On a Mac, Ctrl+Shift+S in a text becomes ⇧⌘S."""
    return CHORD.sub(_signs, text) if ON_A_MAC else text


def _signs(chord: re.Match[str]) -> str:
    return "".join(sign for name, sign in MAC_SIGNS.items() if name in chord[0])
