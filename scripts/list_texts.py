"""Print every text of the window in the form that lupdate reads.

By itself lupdate gives our `tr` no context, misses it inside f-strings, and cannot see titles in JSON.
"""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
QT_TEXTS = [("QFileDialog", "&Look in:"), ("QFileDialog", "Files of &type:"), ("QPlatformTheme", "Discard")]
"""Qt's own, which its Russian lacks or words badly. Our catalogue is asked before Qt's."""


def texts() -> Iterator[str]:
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("gui/**/*.py")]):
        found = []
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("tr" | "tr_later"), [ast.Constant(str(text))]):
                    found.append((node.lineno, node.col_offset, text))
        yield from (text for _, _, text in sorted(found))
    for path in sorted(ROOT.glob("resources/*/*.json")):
        yield json.loads(path.read_text("utf-8"))["title"]


if __name__ == "__main__":
    for context, text in [*(("neurodraw", text) for text in texts()), *QT_TEXTS]:
        print(f'QT_TRANSLATE_NOOP("{context}", {json.dumps(text, ensure_ascii=False)})')
