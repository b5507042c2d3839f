"""The public names of image compression: `from neurodraw.core.compression import api as compression`."""

from neurodraw.core.compression.as_network import to_network
from neurodraw.core.compression.codec import decode, encode
from neurodraw.core.compression.datasets import ImageSet, open_images
from neurodraw.core.compression.evaluation import Evaluation, evaluate
from neurodraw.core.compression.images import read_image, write_image
from neurodraw.core.compression.methods import Plan
from neurodraw.core.compression.model_file import Model, load_model, save_model
from neurodraw.core.compression.race import race, train

__all__ = [
    "Evaluation",
    "ImageSet",
    "Model",
    "Plan",
    "decode",
    "encode",
    "evaluate",
    "load_model",
    "open_images",
    "race",
    "read_image",
    "save_model",
    "to_network",
    "train",
    "write_image",
]
