"""The `neurodraw` command: picks a subcommand and turns errors into exit codes."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from neurodraw.cli.interrupts import INTERRUPTED, terminations_as_ctrl_c
from neurodraw.cli.printing import explaining_the_compiler
from neurodraw.core.messages import InputError
from neurodraw.core.network.check import NotComputableError

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> exit code`. Only
# the one that is asked for gets imported, which keeps `check` quick.
COMMANDS = {
    "check": ("check", "say whether a network is computable"),
    "train": ("train", "train a network on a formula or a table"),
    "evaluate": ("evaluate", "say how good a trained network is, and which inputs matter"),
    "predict": ("predict", "apply a trained network to the rows of a table"),
    "search": ("search", "design a small, accurate network, or rank architectures"),
    "export": ("export", "write a network as ONNX, code, a formula or a picture"),
    "import": ("import_onnx", "turn an ONNX model into a network"),
    "mark": ("mark", "mark students' hand-ins against an exercise"),
    "compress": ("compress", "compress images with Boltzmann machines"),
    "menu-entry": ("menu_entry", "add Neurodraw to a Linux desktop's menu, or remove it"),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A legacy code page lacks many letters.
    try:
        code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except InputError as error:
        print(f"neurodraw: {error}", file=sys.stderr)
        return 1 if isinstance(error, NotComputableError) else 2
    except KeyboardInterrupt:
        print("neurodraw: interrupted", file=sys.stderr)
        return INTERRUPTED
    except MemoryError:
        print("neurodraw: There is not enough memory for this.", file=sys.stderr)
        return 2
    except OSError as error:
        # Most likely from standard output, so Python's own flush at exit must not fail as well.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0  # The reader, such as `head`, has had enough.
        print(
            f"neurodraw: {error.filename or 'Cannot write the result'}: {error.strerror or error}.",
            file=sys.stderr,
        )
        return 2


def _dispatch(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        module, summary = COMMANDS[words[0]]
        command = importlib.import_module(f"neurodraw.cli.{module}")
        parser = Parser(prog=f"neurodraw {words[0]}", description=summary)
        command.add_arguments(parser)
        with terminations_as_ctrl_c(), explaining_the_compiler():
            return int(command.run(parser.parse_args(words[1:])))

    parser = Parser(
        prog="neurodraw",
        description="Open the editor, or run one of the commands below.",
        epilog="commands:\n" + "\n".join(f"  {name:12}{text}" for name, (_, text) in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", help="a network to open in the editor")
    parser.add_argument("--version", action="version", version=version("neurodraw"))
    file = parser.parse_args(words).file
    from neurodraw.gui.launch import launch

    return launch(file)
