"""JSON text: read as people type it, and written with a neuron or a synapse on each line."""

import json
import re
from collections import Counter
from typing import Any

import msgspec

from neurodraw.core.messages import InputError, tr

LINE_WIDTH = 110

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_BEGINNING = re.compile(rb'[\xef\xbb\xbf\xfe\xff\0\s]*+(?!\{\\rtf)[{\["/]')
"""Past a byte order mark and blanks, in any form of Unicode."""


def parse_json(content: bytes) -> Any:
    if not content.strip():
        raise InputError(tr("The file is empty."))
    if not _BEGINNING.match(content):
        raise InputError(
            tr("This is another kind of file, not a network. A network is saved as a .json file.")
        )
    try:
        try:
            return json.loads(content, object_pairs_hook=_object)
        except json.JSONDecodeError as error:
            return json.loads(_without_extras(error.doc), object_pairs_hook=_object, strict=False)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        message = tr("The file is not valid JSON at line {line}, column {column}: {reason}.")
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(message.format(line=error.lineno, column=error.colno, reason=reason)) from error
    except UnicodeDecodeError as error:
        raise InputError(
            tr("The file is not text in UTF-8. If it is a network, save it in UTF-8.")
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(tr("The file is nested too deeply or has a number that is too long.")) from error


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(tr("The key “{key}” is given twice.").format(key=key[:100]))
    return content


def _without_extras(text: str) -> str:
    """Comments and commas before a closing bracket become spaces, so lines and columns stay put."""
    for extra in (_COMMENT, _LAST_COMMA):
        text = extra.sub(lambda match: match[1] or re.sub(r"\S", " ", match[0]), text)
    return text


def _compact(content: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(content), indent=0).decode()


def format_json(content: Any, indent: str = "") -> str:
    """Each float is written with the shortest digits that read back as the same bits."""
    inner = indent + "  "
    if isinstance(content, list | tuple) and content and isinstance(content[0], dict | list | tuple):
        if isinstance(content[0], dict) or len(content) > 4:
            return "[\n" + ",\n".join(inner + _compact(item) for item in content) + f"\n{indent}]"
    elif isinstance(content, dict) and (not indent or len(_compact(content)) > LINE_WIDTH):
        lines = (f"{inner}{_compact(key)}: {format_json(value, inner)}" for key, value in content.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    return _compact(content)
