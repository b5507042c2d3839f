"""neurodraw compress train | encode | decode | eval | draw | download"""

import argparse
import sys
from collections.abc import Callable
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from neurodraw.cli import numbers
from neurodraw.cli.printing import add_json_flag, print_json, progress_bar
from neurodraw.cli.wildcards import expanded
from neurodraw.core.compression import codec
from neurodraw.core.compression.datasets import open_images
from neurodraw.core.compression.images import read_image, write_image
from neurodraw.core.compression.measures import Measures
from neurodraw.core.compression.methods import METHODS, Plan
from neurodraw.core.compression.model_file import load_model, save_model
from neurodraw.core.files import require_outputs, write_bytes
from neurodraw.core.training.settings import Device

if TYPE_CHECKING:
    from neurodraw.core.compression.race import Lane

IMAGES_HELP = (
    "images, binary files of CIFAR-10 or STL-10, folders of either, or `photos` for the built-in ones"
)
Outcome = tuple[object, str]
"""What to print with and without --json."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(
        name: str, work: Callable[..., Outcome], summary: str, *files: str, output: str | None = None
    ) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(action=work, files=files)
        for file in files:
            several: dict[str, Any] = {"nargs": "+", "help": IMAGES_HELP} if file == "images" else {}
            added.add_argument(file, metavar=file.upper(), **several)
        if output:
            added.add_argument("-o", "--output", required=True, metavar=output, help="the file to write")
        add_json_flag(added)
        return added

    train = action("train", _train, "train a model on images", "images", output="MODEL")
    train.add_argument(
        "--bits", type=numbers.count, default=Plan.bits, help="for each patch (default: %(default)s)"
    )
    train.add_argument("--method", choices=METHODS, default="best", help="(default: %(default)s)")
    train.add_argument(
        "--seconds", type=numbers.number, default=Plan.seconds, metavar="S", help="(default: %(default)g)"
    )
    train.add_argument(
        "--patch", type=numbers.count, default=Plan.patch, help="its side in pixels (default: %(default)s)"
    )
    train.add_argument(
        "--through",
        type=numbers.count,
        action="append",
        default=[],
        metavar="BITS",
        help="stack machines: `--through 36` gives 48 → 36 → --bits; may be repeated",
    )
    train.add_argument("--seed", type=numbers.count, default=Plan.seed)
    encode = action("encode", _encode, "turn an image into a code file", "model", "image", output="CODE")
    action("decode", _decode, "turn a code file into an image", "model", "code", output="IMAGE")
    evaluate = action(
        "eval", _evaluate, "measure a model on images that it was not trained on", "model", "images"
    )
    evaluate.add_argument("--include-trained", action="store_true", help="measure on training images too")
    for each, default in ((train, "auto"), (encode, "cpu"), (evaluate, "cpu")):
        each.add_argument(
            "--device", choices=get_args(Device), default=default, help="(default: %(default)s)"
        )
    action("draw", _draw, "write a Boltzmann machine as a network file", "model", output="NET")
    download = action("download", _download, "fetch a data set from its publisher, and print its folder")
    download.add_argument("name", type=str.upper, choices=("CIFAR-10", "STL-10"))


def run(arguments: argparse.Namespace) -> int:
    if "output" in arguments:
        inputs = [getattr(arguments, name) for name in arguments.files if name != "images"]
        require_outputs(arguments.output, inputs=inputs)
    result, text = arguments.action(arguments)
    if arguments.json:
        print_json(result)
    else:
        print(text)
    return 0


def _train(arguments: argparse.Namespace) -> Outcome:
    from neurodraw.core.compression.race import race

    through = tuple(arguments.through)
    plan = Plan(arguments.bits, arguments.patch, through, arguments.seconds, arguments.seed, arguments.device)
    plan.check([arguments.method])
    images = open_images(*expanded(arguments.images))
    require_outputs(arguments.output, inputs=images.files)
    lane = None
    try:
        with progress_bar(plan.seconds, "s") as bar:
            bar.bar_format = "{l_bar}{bar}| {n:.0f}/{total:g} s{postfix}"
            for standings in race(images, plan, [arguments.method], fractions=[1.0]):
                if standings.lanes and standings.lanes[0].curve:
                    lane = standings.lanes[0]
                    bar.set_postfix_str("MSE {1:.1f}, PSNR {2:.2f} dB".format(*lane.curve[-1]), refresh=False)
                    bar.update(min(lane.seconds, plan.seconds) - bar.n)
    except KeyboardInterrupt:
        if lane:
            _keep_unfinished(lane, Path(arguments.output))
        raise
    assert lane and lane.stop_reason
    save_model(lane.model, arguments.output)
    result = vars(lane.results[-1]) | {
        "method": lane.method,
        "bits": plan.bits,
        "seconds": lane.seconds,
        "device": lane.device,
        "stop_reason": lane.stop_reason,
    }
    rows = {
        lane.method: lane.results[-1],
        "mean colour": standings.mean_colour,
        "JPEG, same size": standings.jpeg,
    }
    heading = f"trained for {lane.seconds:.1f} s on {lane.device}; test images: {len(standings.test_images)}"
    return result, f"{heading}\n{_table(rows)}"


def _keep_unfinished(lane: "Lane", output: Path) -> None:
    """Neither the work so far nor an earlier, finished model is lost."""
    spares = (output.with_stem(f"{output.stem}-unfinished-{number}") for number in count(1))
    path = next(path for path in chain([output], spares) if not path.exists())
    save_model(lane.model, path)
    print(f"neurodraw: the model as trained so far is in {path}", file=sys.stderr)


def _encode(arguments: argparse.Namespace) -> Outcome:
    model, image = load_model(arguments.model), read_image(arguments.image)
    code = codec.encode(model, image, arguments.device)
    write_bytes(arguments.output, code)
    height, width, _ = image.shape
    result = {"width": width, "height": height, "bytes": len(code), "ratio": image.size / len(code)}
    return result, "{width}×{height} pixels in {bytes} bytes: {ratio:.1f} to 1".format(**result)


def _decode(arguments: argparse.Namespace) -> Outcome:
    image = codec.decode(load_model(arguments.model), codec.read_code(arguments.code))
    write_image(image, arguments.output)
    height, width, _ = image.shape
    return {"width": width, "height": height}, f"{width}×{height} pixels"


def _evaluate(arguments: argparse.Namespace) -> Outcome:
    from neurodraw.core.compression.evaluation import evaluate

    model = load_model(arguments.model)
    with progress_bar(None, "image") as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        found = evaluate(
            model, open_images(*expanded(arguments.images)), arguments.device, arguments.include_trained, show
        )
    rows = {model.method: found, "mean colour": found.mean_colour, "JPEG, same size": found.jpeg}
    heading = f"images: {found.images}; left out as trained on: {found.left_out}; {found.ratio:g} to 1"
    return found, f"{heading}\n{_table(rows)}"


def _draw(arguments: argparse.Namespace) -> Outcome:
    from neurodraw.core.compression.as_network import to_network
    from neurodraw.core.project import Project, save

    network = to_network(load_model(arguments.model))
    save(Project(network), arguments.output)
    result = {"neurons": len(network.neurons), "synapses": len(network.synapses)}
    return result, "{neurons} neurons, {synapses} synapses".format(**result)


def _download(arguments: argparse.Namespace) -> Outcome:
    from neurodraw.core.compression.download import ARCHIVES, download

    archive = ARCHIVES[arguments.name]
    if not archive.is_here:
        with progress_bar(None, "B") as bar:
            bar.unit_scale = True
            for done, total in download(archive):
                bar.total = total
                bar.update(done - bar.n)
    return {"folder": str(archive.folder)}, str(archive.folder)


def _table(rows: dict[str, Measures | None]) -> str:
    lines = [f"{'':16}{'MSE':>9}{'PSNR':>8}{'PSNR-HVS':>10}{'SSIM':>8}"]
    for name, row in rows.items():
        figures = (
            f"{row.mse:9.1f}{row.psnr:8.2f}{row.psnr_hvs:10.2f}{row.ssim:8.3f}"
            if row
            else "  cannot be this small"
        )
        lines.append(f"{name:16}{figures}")
    return "\n".join(lines)
