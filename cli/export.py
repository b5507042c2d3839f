"""neurodraw export"""

import argparse
from pathlib import Path

from neurodraw.core.exchange.export import export
from neurodraw.core.files import require_outputs
from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import Project, load, table_file

PICTURES = (".svg", ".png", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET", help="a network file")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="ends in .html, .xlsx, .onnx, .py, .c, .h, .tex, .svg, .png or .pdf",
    )
    parser.add_argument("--plot", action="store_true", help="picture the fit to the task, not the drawing")
    parser.add_argument(
        "--float32", action="store_true", help="for .c, .h and .onnx, where float64 is slow or absent"
    )


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.output)
    suffix = path.suffix.lower()
    if arguments.plot and suffix not in PICTURES:
        raise InputError(tr("A picture's name must end in .svg, .png or .pdf."))
    if arguments.float32 and suffix not in (".c", ".h", ".onnx"):
        raise InputError(tr("--float32 is for .c, .h and .onnx only."))
    project = load(arguments.network)
    require_outputs(path, inputs=[arguments.network, table_file(project.task)])
    if suffix in PICTURES:
        _picture(project, path, arguments.plot)
    elif rounding := export(project, path, "float32" if arguments.float32 else "float64"):
        print(rounding.text)
    return 0


def _picture(project: Project, path: Path, plot: bool) -> None:
    try:
        from neurodraw.gui.drawing_export import save_drawing, without_display
    except ImportError as error:
        raise InputError(tr("Pictures need Qt, which did not load: {reason}").format(reason=error)) from error
    without_display()
    if plot:
        from neurodraw.gui.plots.views import save_fit

        save_fit(project, path)
    else:
        save_drawing(project, path)
