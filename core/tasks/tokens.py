"""A formula as people type it, cut into numbers, variables, functions and signs."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.functions import CONSTANTS, OF_TWO, SPELLINGS

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—", "-"),
        **dict.fromkeys("·×⋅∙∗", "*"),
        **dict.fromkeys("[{", "("),
        **dict.fromkeys("]}", ")"),
        **dict.fromkeys("÷⁄", "/"),
    }
    | {"√": " sqrt ", "∛": " cbrt ", "π": " pi ", "≤": "<=", "≥": ">="}
)
# Letters that look the same on a Russian keyboard.
_LOOKALIKES = str.maketrans("хуе", "xye")
_TOKEN = re.compile(
    r"""\s*(?: (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)
             | (?:(?:np|numpy|math)\.)?(?P<word>[^\W\d]\w*)
             | "(?P<quoted>[^"]+)"
             | (?P<sign>\*\*|<=|>=|[-+*/^(),|<>])
             | (?P<stray>\S))""",
    re.VERBOSE,
)
# In log(x + 1,2) the 2 may be meant as a base. In log(x + 0,5) the 5 cannot be.
_SECOND_VALUE = re.compile(r"(?:log|round)\s*\((?:[^(),]|\([^()]*\))*+(?<![^0-9.]0),\s*[0-9]+\s*\)")
_PIECES = "|".join([*sorted(SPELLINGS, key=len, reverse=True), "pi", r"[xyz][0-9]*", r"[0-9]+", "e$"])


class Token(NamedTuple):
    kind: Literal["number", "constant", "variable", "function", "sign", "end"]
    text: str


def plain_name(name: str) -> str:
    """A name as formulas know it, whatever its letter case and subscripts."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def name_key(name: str) -> str:
    """Names and categories are the same whatever their letter case and spacing."""
    return " ".join(plain_name(name).split())


def tokenize(text: str, names: Collection[str]) -> list[Token]:
    """`names` are known variables: they are never taken apart, as xy is into x and y."""
    text = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", r"^(\g<0>)", text)
    text = plain_name(re.sub(r"[¼-¾⅐-⅞]", r"(\g<0>)", text))
    # Every second part is a name in quotes, which stays as it is.
    parts = re.split(r'("[^"]+")', text)
    parts[::2] = [part.translate(_SIGNS) for part in parts[::2]]
    if not any(name in part for name in OF_TWO for part in parts[::2]):
        if _SECOND_VALUE.search("".join(parts)):
            raise InputError(tr("log and round take one value. Write a fraction there with a point: 0.5."))
        parts[::2] = [re.sub(r"(?<=[0-9]),(?=[0-9])", ".", part) for part in parts[::2]]
    tokens: list[Token] = []
    for match in _TOKEN.finditer("".join(parts).rstrip()):
        if match["stray"]:
            raise InputError(tr("A formula cannot hold the sign “{sign}”.").format(sign=match["stray"]))
        if match["number"]:
            tokens.append(Token("number", match["number"]))
        elif match["quoted"]:
            tokens.append(Token("variable", match["quoted"].strip()))
        elif match["word"]:
            tokens.extend(_word(match["word"], names))
        else:
            tokens.append(Token("sign", match["sign"].replace("**", "^")))
    return [*tokens, Token("end", "")]


def _word(word: str, names: Collection[str]) -> Iterator[Token]:
    if word in names:
        yield Token("variable", word)
        return
    latin = word.translate(_LOOKALIKES)
    pieces = re.findall(f"{_PIECES}|^[abck](?=[xyz])", latin)
    for piece in pieces if "".join(pieces) == latin else [word]:
        if piece in SPELLINGS:
            yield Token("function", SPELLINGS[piece])
        elif piece in CONSTANTS:
            yield Token("constant", piece)
        else:
            yield Token("number" if piece.isdecimal() else "variable", piece)
