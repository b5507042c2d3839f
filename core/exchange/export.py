"""Writing a project in the format that a file's suffix names. Pictures need Qt: see gui/drawing_export.py."""

from pathlib import Path

from neurodraw.core.exchange.c_source import c_source
from neurodraw.core.exchange.latex_document import latex_document
from neurodraw.core.exchange.python_source import python_source
from neurodraw.core.exchange.rounding import Rounding, float32_rounding
from neurodraw.core.files import StrPath, require_outputs, write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project, as_project, save, table_file
from neurodraw.core.training.history import History


def export(
    subject: Project | Network,
    path: StrPath,
    precision: str = "float64",
    *,
    history: History | None = None,
    language: str = "en",
) -> Rounding | None:
    """.html, .xlsx, .onnx, .py, .c, .h, .tex or .json.

    For ONNX and C, `precision` may be float32. C in float32 returns what that does to the answers.
    A web page replays `history` if that led to these weights, and has the notes in `language`.
    """
    if precision not in ("float64", "float32"):
        raise InputError(tr("The precision must be float64 or float32."))
    project = as_project(subject)
    require_outputs(path, inputs=[table_file(project.task)])
    rounding = None
    match suffix := Path(path).suffix.lower():
        case ".html":
            from neurodraw.core.exchange.web_page import web_page  # Markdown is slow to import.

            page = web_page(project, Path(path).stem, history, language)
            write_bytes(path, page.encode(errors="replace"))
        case ".xlsx":
            from neurodraw.core.exchange.spreadsheet import spreadsheet  # XlsxWriter is slow to import.

            write_bytes(path, spreadsheet(project))
        case ".onnx":
            from neurodraw.core.exchange.onnx_export import onnx_model  # onnx is slow to import.

            write_bytes(path, onnx_model(project, precision).SerializeToString())
        case ".py":
            write_bytes(path, python_source(Predictor(project)).encode())
        case ".c" | ".h":
            predictor = Predictor(project)
            rounding = float32_rounding(predictor) if precision == "float32" else None
            remark = rounding.text if rounding else ""
            write_bytes(
                path, c_source(predictor, Path(path).stem, precision, suffix == ".h", remark).encode()
            )
        case ".tex":
            write_bytes(path, latex_document(project).encode())
        case ".json":
            save(project, path)
        case ".svg" | ".png" | ".pdf":
            raise InputError(tr("Pictures are made by the window and by the command neurodraw export."))
        case _:
            message = tr(
                "The name “{name}” must end in .html, .xlsx, .onnx, .py, .c, .h or .tex, "
                "or for a picture .svg, .png or .pdf."
            )
            raise InputError(message.format(name=Path(path).name))
    return rounding
