"""The keys of a file, and reading them however people spell them."""

import difflib
import re
from functools import cache
from typing import Any, Final, Literal

import msgspec
from msgspec import Struct, inspect

from neurodraw.core.fileformat.goal import Assignment, Goal
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Neuron, Synapse
from neurodraw.core.network.templates import check_size
from neurodraw.core.tasks.model import Calibration, Encoding, Ranges, Seen, Task
from neurodraw.core.training.settings import Settings

FORMAT = "neurodraw"
VERSION: Final = 2
# Keys for people and their editors.
REMARK_KEYS = r"^(\$schema|comment|_.*)$"


class File(Struct, omit_defaults=True, kw_only=True):
    """A Neurodraw network, with what it was trained on and how."""

    format: Literal["neurodraw"]
    version: Literal[1, 2]
    title: str | None = None
    neurons: tuple[Neuron, ...]
    synapses: tuple[Synapse, ...]
    task: Task | None = None
    settings: Settings | None = None
    encoding: Encoding | None = None
    goal: Goal | None = None
    assignment: Assignment | None = None
    notes: dict[str, str] | None = None
    random_weights: str | None = None
    ranges: Ranges = ()
    calibration: Calibration | None = None
    seen: Seen = ()


def read_keys(content: Any) -> File:
    top = {_plain(key): value for key, value in content.items()} if isinstance(content, dict) else {}
    if _plain(top.get("format")) != FORMAT:
        raise InputError(tr('This is not a network file: it lacks "format": "neurodraw".'))
    version = _tidy(top.get("version"), inspect.FloatType(), "")
    if isinstance(version, int | float) and version > VERSION:
        message = tr(
            "The file has format version {found}, newer than this program's {known}. Update Neurodraw."
        )
        raise InputError(message.format(found=version, known=VERSION))
    check_size(*(len(top[key]) if isinstance(top.get(key), list) else 0 for key in ("neurons", "synapses")))
    try:
        return msgspec.convert(_tidy(content, _file_type(), ""), File)
    except (msgspec.ValidationError, UnicodeError) as error:
        reason = str(error).replace("`$.", "`").replace(" - at ", ", at ")
        raise InputError(
            tr("The file has a wrong or missing value: {reason}.").format(reason=reason)
        ) from error


@cache
def _file_type() -> inspect.Type:
    return inspect.type_info(File)


def _plain(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def _tidy(value: Any, kind: inspect.Type, where: str) -> Any:
    """The value as its type wants it spelt. What cannot be mended is left for the conversion to refuse."""
    match kind, value:
        case _, None:
            return None
        case inspect.UnionType(), _:
            return _tidy(value, _branch(kind, value), where)
        case inspect.StructType(), dict():
            return _tidy_keys(value, kind, where)
        case inspect.VarTupleType(), list() | tuple():
            if _is_clean(value, kind.item_type):
                return value
            return [_tidy(item, kind.item_type, f"{where}[{index}]") for index, item in enumerate(value)]
        case inspect.TupleType(), list() | tuple() if len(value) == len(kind.item_types):
            return [
                _tidy(item, item_type, where) for item, item_type in zip(value, kind.item_types, strict=True)
            ]
        case inspect.LiteralType(), str() | float():
            return next(
                (known for known in kind.values if _plain(str(value)) in (str(known), f"{known}.0")), value
            )
        case inspect.FloatType() | inspect.IntType(), str() | float():
            return _number(value, whole=isinstance(kind, inspect.IntType))
        case inspect.BoolType(), str():
            return {"true": True, "false": False}.get(_plain(value), value)
        case inspect.StrType(), int() if not isinstance(value, bool):
            return str(value)
    return value


def _branch(union: inspect.UnionType, value: Any) -> inspect.Type:
    tag = (
        {_plain(key): _plain(item) for key, item in value.items()}.get("kind")
        if isinstance(value, dict)
        else None
    )
    for kind in union.types:
        if isinstance(kind, inspect.StructType) and kind.tag == tag:
            return kind
        if isinstance(kind, inspect.LiteralType) and _plain(value) in kind.values:
            return kind
    tagged = isinstance(union.types[0], inspect.StructType) and union.types[0].tag
    return inspect.AnyType() if tagged else union.types[0]


def _is_clean(items: Any, kind: inspect.Type) -> bool:
    """A quick way past the million synapses of a file that we wrote ourselves."""
    if not isinstance(kind, inspect.StructType):
        return False
    try:
        msgspec.convert(items, list[kind.cls])  # type: ignore[name-defined]
    except (msgspec.ValidationError, UnicodeError):
        return False
    return set().union(*items) <= {field.encode_name for field in kind.fields}


def _tidy_keys(content: dict[Any, Any], kind: inspect.StructType, where: str) -> dict[str, Any]:
    fields = {field.encode_name: field.type for field in kind.fields}
    if kind.tag_field:
        fields[kind.tag_field] = inspect.LiteralType((kind.tag,))
    tidied = {}
    for given, value in content.items():
        key = re.sub(r"[- ]", "_", _plain(str(given)))
        place = f"{where}.{key}".lstrip(".")
        if key in tidied:
            raise InputError(tr("The key “{key}” is given twice.").format(key=place))
        if key in fields:
            tidied[key] = _tidy(value, fields[key], place)
        elif not re.match(REMARK_KEYS, key):
            close = difflib.get_close_matches(key[:50], fields, 1)
            message = (
                tr("The key “{key}” is unknown. Did you mean “{known}”?")
                if close
                else tr("The key “{key}” is unknown. Here there may be: {known}.")
            )
            raise InputError(message.format(key=place[:100], known=", ".join(close or fields)))
    return tidied


def _number(value: str | float, whole: bool) -> Any:
    if isinstance(value, str):
        if re.fullmatch(r"\s*[-+]?[1-9][0-9]{0,2},[0-9]{3}\s*", value):  # A fraction, or thousands?
            return value
        try:
            value = float(value.replace(",", ".").replace("−", "-"))
        except ValueError:
            return value
    return int(value) if whole and value.is_integer() and abs(value) < 2**53 else value
