"""Image compression: the three trainers at equal time beside the paper, and the codec on a large photograph.

    python benchmarks/image_compression.py --cifar FOLDER --stl FOLDER [--seconds 120] [--device cuda]

With no data set it trains on the sample photographs. It needs no Qt.
"""

import argparse
import math
import tempfile
from pathlib import Path
from time import perf_counter
from typing import get_args

import numpy as np
from timing import NEURODRAW, cost_of_process

from neurodraw.core.compression import api
from neurodraw.core.compression.baselines import FRACTIONS
from neurodraw.core.compression.datasets import sample_photos
from neurodraw.core.compression.methods import METHODS
from neurodraw.core.training.settings import Device


def print_row(title, measures):
    cells = (
        "cannot be this small | | |"
        if measures is None
        else (f"{measures.mse:.0f} | {measures.psnr:.1f} | {measures.psnr_hvs:.1f} | {measures.ssim:.3f}")
    )
    print(f"| {title} | {cells} |", flush=True)


def run_race(source, plan, methods):
    started = perf_counter()
    for standings in api.race(source, plan, methods, test_pixels=math.inf):  # noqa: B007
        pass
    print(f"\n{source}: {plan.bits} bits, {len(standings.test_images)} test images\n")
    print("| | MSE | PSNR | PSNR-HVS | SSIM |\n|---|--:|--:|--:|--:|")
    for lane in standings.lanes:
        for share, measures in zip(FRACTIONS, lane.results, strict=True):
            print_row(
                f"{lane.method}, {min(share * plan.seconds, lane.seconds):.3g} s, {lane.device}", measures
            )
        if lane.method in standings.paper:
            print_row(f"{lane.method} in the paper", standings.paper[lane.method][-1])
    print_row("mean colour", standings.mean_colour)
    print_row("JPEG, same size", standings.jpeg)
    print(f"\nwith loading and measuring: {perf_counter() - started:.0f} s")
    return [lane.model for lane in standings.lanes]


def timed_command(*words):
    return cost_of_process(*NEURODRAW, "compress", *words)


def time_codec(models, device):
    """Whole commands, from the start of Python to the file on disk."""
    print("\n| 4000×3000 | encode from JPEG | decode to PNG |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        photo, model_file, code, decoded = (Path(folder, name) for name in ("in.jpg", "m", "c", "out.png"))
        api.write_image(
            np.tile(api.read_image(sample_photos().pictures[-1]), (10, 9, 1))[:3000, :4000], photo
        )
        for model in models:
            api.save_model(model, model_file)
            encoding = timed_command("encode", model_file, photo, "-o", code, "--device", device)
            decoding = timed_command("decode", model_file, code, "-o", decoded)
            print(f"| {model.method}, {model.bits} bits | {encoding} | {decoding} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cifar", help="a folder with CIFAR-10's binary files; coded at 24 bits")
    parser.add_argument("--stl", help="a folder with STL-10's binary files; coded at 12 bits")
    parser.add_argument("--seconds", type=float, default=120, help="for each method on each set")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--device", choices=get_args(Device), default="cpu")
    arguments = parser.parse_args()
    sets = [(folder, bits) for folder, bits in ((arguments.cifar, 24), (arguments.stl, 12)) if folder]
    models = []
    for source, bits in sets or [("photos", 24)]:
        plan = api.Plan(bits=bits, seconds=arguments.seconds, device=arguments.device)
        models += run_race(source, plan, arguments.methods)
    time_codec(models, arguments.device)


if __name__ == "__main__":
    main()
