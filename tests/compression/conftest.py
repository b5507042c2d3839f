from dataclasses import replace

import numpy as np
import pytest

from neurodraw.core.compression.backend import backend_for
from neurodraw.core.compression.datasets import sample_photos
from neurodraw.core.compression.images import read_image
from neurodraw.core.compression.methods import METHODS, Plan
from neurodraw.core.compression.model_file import Model
from neurodraw.core.compression.sampling import Sampler
from neurodraw.core.engine.blas_threads import one_blas_thread


@pytest.fixture(scope="session")
def photos():
    return [read_image(path) for path in sample_photos().pictures]


@pytest.fixture(scope="session")
def cat(photos):
    """Never trained on."""
    return photos[-1]


@pytest.fixture(scope="session")
def start_trainer(photos):
    def start(method, images=photos[:-1], **fields):
        plan = replace(Plan(device="cpu"), **fields)
        sampler = Sampler(images, plan.patch)
        validation = sampler.grids(2000, np.random.default_rng(1))
        return METHODS[method].start(backend_for(plan.device, seed=plan.seed), sampler, validation, plan)

    return start


@pytest.fixture(scope="session")
def trained(start_trainer):
    """A model after a number of steps, so that it does not depend on the clock."""

    def train(method, steps, **fields):
        with one_blas_thread:
            trainer = start_trainer(method, **fields)
            for step in range(steps):
                trainer.step(step / steps)
        return Model(method, trainer.model())

    return train


@pytest.fixture(scope="session")
def models(trained):
    return {
        "codebooks": trained("best", 3, bits=13),
        "machine": trained("cd", 3),
        "cascade": trained("cd", 4, bits=13, through=(20,)),
    }


@pytest.fixture(params=["codebooks", "machine", "cascade"])
def model(request, models):
    return models[request.param]


@pytest.fixture(scope="session")
def one_torch_thread(torch):
    """On a busy machine torch's threads spend their time waiting for each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(params=["torch-cpu", "cuda", "mps"])
def torch_device(request, one_torch_thread, no_device_fails):
    from neurodraw.core.engine.devices import gpus

    if request.param not in ("torch-cpu", *gpus()):
        pytest.skip("no such GPU")
    return request.param
