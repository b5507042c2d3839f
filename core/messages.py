"""What we say to users: the one error type for bad input, and the hook that translates text."""

from collections.abc import Callable, Sequence

_translate: Callable[[str], str] = str


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause in their terms."""


def tr(text: str) -> str:
    """A literal in the user's language. Fill it in afterwards: `tr("{n} rows").format(n=n)`."""
    return _translate(text)


def tr_later(text: str) -> str:
    """Mark a literal in a table for translation; whoever shows it passes it through `tr`."""
    return text


def one_line(text: str) -> str:
    """With a space for each line break or other control character."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def listed(names: Sequence[str], most: int = 12, longest: int = 40) -> str:
    """A few names for a message, each cut short if it is long."""
    shown = [name if len(name) <= longest else name[: longest - 1] + "…" for name in names[:most]]
    shown = [f"“{name}”" if ", " in name and len(shown) > 1 else name for name in shown]
    return ", ".join(shown + ["…"] * (len(names) > most))


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate
