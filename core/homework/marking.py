"""Marking a pile of hand-ins against one exercise."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from neurodraw.core.exchange.escaping import csv_text
from neurodraw.core.fileformat.goal import Goal
from neurodraw.core.files import StrPath, require_outputs, write_bytes
from neurodraw.core.homework.exercise import Exercise, Figures, Outcome
from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.project import Project, load, table_file, weights_checksum

TWINS_NAMED = 3
SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass(frozen=True)
class Mark:
    path: Path
    file: str
    """As it was given, or within the folder that was."""
    outcome: Outcome
    weights: str | None = None
    """A checksum that survives renaming and reordering. None if there are no weights to copy."""
    same_as: tuple[str, ...] = ()
    """The other files with these very weights."""

    @property
    def passed(self) -> bool:
        return self.outcome.passed

    @property
    def twins(self) -> str:
        files = listed(self.same_as, TWINS_NAMED, longest=1000)
        return tr("Its weights are identical to those of {files}.").format(files=files) if files else ""

    @property
    def reason(self) -> str:
        return f"{self.outcome.reason} {self.twins}".strip()

    def as_json(self) -> dict[str, Any]:
        verdict = {"file": self.file, "passed": self.passed, "reason": self.reason}
        return verdict | asdict(self.outcome.figures) | {"same_as": self.same_as}


class Marking:
    """Iterate it to mark one file at a time; `marks` holds the results so far."""

    def __init__(
        self,
        exercise: Project | StrPath,
        hand_ins: StrPath | Iterable[StrPath],
        source: StrPath | None = None,
    ) -> None:
        """`source` is the file of an exercise that is given as a project. With synapses in it, it may
        be a student's work, and is marked like the others."""
        project = exercise if isinstance(exercise, Project) else load(exercise)
        if project.goal in (None, Goal()):
            raise InputError(tr("This file has no goal, so it is not an exercise. Give the exercise first."))
        self.exercise = Exercise(project)
        own = [table_file(self.exercise.assignment.task), source if not project.network.synapses else None]
        own += [] if isinstance(exercise, Project) else [exercise]
        given = [hand_ins] if isinstance(hand_ins, str | os.PathLike) else list(hand_ins)
        self.files = _files_in(given, {Path(path).resolve() for path in own if path})
        self.inputs = [source, *own, *self.files]
        """No result may replace these."""
        self._marks: list[Mark] = []

    def __iter__(self) -> Iterator[int]:
        self._marks = []
        for path, name in self.files.items():
            self._marks.append(self._mark(path, name))
            yield len(self._marks)

    @property
    def marks(self) -> list[Mark]:
        owners = defaultdict(list)
        for mark in self._marks:
            owners[mark.weights].append(mark)
        return [
            replace(mark, same_as=tuple(o.file for o in owners[mark.weights] if o is not mark))
            if mark.weights
            else mark
            for mark in self._marks
        ]

    def save(self, path: StrPath) -> None:
        """With a byte order mark, without which Excel garbles names that are not Latin."""
        require_outputs(path, inputs=self.inputs)
        rows, text = [mark.as_json() for mark in self.marks], io.StringIO()
        csv.writer(text).writerows([list(rows[0]), *([*map(_cell, row.values())] for row in rows)])
        write_bytes(path, text.getvalue().encode("utf-8-sig", "replace"))

    def _mark(self, path: Path, name: str) -> Mark:
        try:
            work = load(path)
        except InputError as error:
            reason = _printable(str(error).removeprefix(f"{path}: "))
            return Mark(path, name, Outcome(self.exercise.goal, Figures(), reason))
        trained = work.network.has_weights and any(work.network.parameters) and not work.is_fresh
        return Mark(
            path, name, self.exercise.judge(work), weights_checksum(work.network) if trained else None
        )


def mark(
    exercise: Project | StrPath, hand_ins: StrPath | Iterable[StrPath], output: StrPath | None = None
) -> list[Mark]:
    """Judge each file, or all that a folder holds, against the exercise's goal. `output` gets a CSV."""
    marking = Marking(exercise, hand_ins)
    require_outputs(output, inputs=marking.inputs)
    for _ in marking:
        pass
    if output:
        marking.save(output)
    return marking.marks


def _files_in(given: list[StrPath], own: set[Path]) -> dict[Path, str]:
    """Each file once, with its name. Stray files are kept, so that no student drops out unnoticed."""
    found: dict[str, tuple[Path, str]] = {}
    for place in map(Path, given):
        files = [(place, str(place))]
        if os.path.isdir(place):  # noqa: PTH112  (pathlib raises on a name that is too long)
            within = [path.relative_to(place) for path in sorted(place.rglob("*")) if path.is_file()]
            files = [
                (place / name, str(name if len(given) == 1 else place / name))
                for name in within
                if _may_be_handed_in(name) and (place / name).resolve() not in own
            ]
        for path, name in files:
            found.setdefault(os.path.realpath(path), (path, _printable(name)))
    if not found:
        raise InputError(
            tr("There are no files to mark in {place}.").format(place=listed([*map(str, given)]))
        )
    return dict(found.values())


def _may_be_handed_in(name: Path) -> bool:
    """A CSV is a table or earlier marks."""
    hidden = any(part.startswith(".") or part.lower() in SYSTEM_FILES for part in name.parts)
    return not hidden and name.suffix.lower() != ".csv"


def _printable(text: str) -> str:
    """A file's name need not be Unicode."""
    return text.encode(errors="replace").decode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    text = "; ".join(value) if isinstance(value, tuple) else value
    return csv_text(text) if isinstance(text, str) else text
