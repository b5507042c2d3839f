import numpy as np
import pytest

from neurodraw.core.compression import api, classic_annealing, contrastive_divergence
from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.baselines import mean_colours
from neurodraw.core.compression.codec import round_trip
from neurodraw.core.compression.measures import squared_errors
from neurodraw.core.compression.methods import METHODS
from neurodraw.core.messages import InputError
from neurodraw.core.training.progress import StopReason


def error_on(model, image):
    return squared_errors(image[None], round_trip(model, image[None], Backend()))[0]


@pytest.fixture
def small_annealing_batch(monkeypatch):
    monkeypatch.setattr(classic_annealing, "BATCH", 256)


def check_learning(trained, cat, method, device):
    """The picture's own variance is about 1,800."""
    steps, most = {"best": (2, 100), "cd": (3, 800), "anneal-classic": (50, 800)}[method]
    assert error_on(trained(method, steps, bits=8, device=device), cat) < most


@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns(trained, cat, method, small_annealing_batch):
    check_learning(trained, cat, method, "cpu")


@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns_through_torch(trained, cat, method, torch_device, small_annealing_batch):
    check_learning(trained, cat, method, torch_device)


def test_best_beats_the_mean_colour_with_half_its_bits(models, cat):
    assert error_on(models["codebooks"], cat) < squared_errors(cat[None], mean_colours(cat[None], 4))[0] / 2


@pytest.mark.parametrize("method", METHODS)
def test_one_seed_gives_one_model_step_for_step(trained, method):
    first, again, other = (trained(method, 1, bits=4, seed=seed).checksum for seed in (3, 3, 4))
    assert first == again != other


def test_the_contrastive_gradient_is_that_of_the_free_energy(start_trainer, torch, one_torch_thread):
    trainer = start_trainer("cd", bits=5)._current
    trainer.parameters = 10 * trainer.parameters + 0.1
    data = trainer.examples.scattered(64)
    trainer.backend.rng = np.random.default_rng(7)
    gradient = trainer.gradient(data)

    flat = torch.tensor(trainer.parameters, requires_grad=True)
    weights, visible, hidden = trainer.machine(flat)

    def free_energy(v):
        return (
            ((v - visible) ** 2).sum(1) / 2 - torch.nn.functional.softplus(v @ weights + hidden).sum(1)
        ).mean()

    chances = torch.sigmoid(torch.tensor(data) @ weights + hidden)
    sampled = torch.tensor(np.random.default_rng(7).random((64, 5), np.float32)) < chances
    (
        free_energy(torch.tensor(data)) - free_energy((sampled.float() @ weights.T + visible).detach())
    ).backward()
    np.testing.assert_allclose(gradient, flat.grad, atol=1e-5)


def test_the_annealer_minimises_the_error_expected_over_all_hidden_states(
    start_trainer, small_annealing_batch
):
    trainer = start_trainer("anneal-classic", bits=3)._current
    parameters = np.random.default_rng(0).normal(0, 0.1, len(trainer.parameters))
    (weights, visible, hidden), batch = trainer.machine(parameters), trainer._batch
    chances = 1 / (1 + np.exp(-batch @ weights - hidden))
    expected = sum(
        np.where(state, chances, 1 - chances).prod(axis=1)
        @ ((weights @ state + visible - batch) ** 2).mean(axis=1)
        for state in np.ndindex(2, 2, 2)
    )
    assert trainer.objective(parameters) == pytest.approx(expected / len(batch))


def test_annealing_keeps_its_best_state_and_stops_after_refusals(
    start_trainer, monkeypatch, small_annealing_batch
):
    monkeypatch.setattr(classic_annealing, "FIRST_TEMPERATURE", 100)
    hot = start_trainer("anneal-classic", bits=4)._current
    for _ in range(4):
        hot.step()
    assert hot.objective(hot.best) < hot.objective(hot.parameters)

    monkeypatch.setattr(classic_annealing, "FIRST_TEMPERATURE", 1e-9)
    monkeypatch.setattr(classic_annealing, "REFUSALS", 3)
    cold = start_trainer("anneal-classic", bits=4)
    cold.step(0)
    assert cold.stop_reason == StopReason.REFUSALS


def test_contrastive_divergence_stops_early(start_trainer, monkeypatch):
    monkeypatch.setattr(contrastive_divergence, "PATIENCE", 1)
    monkeypatch.setattr(contrastive_divergence, "HALVINGS", 0)
    trainer = start_trainer("cd", bits=2)
    assert any(trainer.step(0) or trainer.stop_reason == StopReason.CONVERGED for _ in range(30))


@pytest.mark.parametrize("method", ["cd", "anneal-classic"])
def test_a_step_waits_for_the_device_once(start_trainer, method, torch, one_torch_thread, monkeypatch):
    trainer, waits = start_trainer(method, device="torch-cpu"), []
    for name in ("cpu", "item", "__bool__", "__float__", "__int__"):
        original = getattr(torch.Tensor, name)
        monkeypatch.setattr(torch.Tensor, name, lambda self, f=original: waits.append(1) or f(self))
    trainer.step(0)
    assert len(waits) == 1


@pytest.mark.parametrize("method", ["cd", "anneal-classic"])
def test_a_cascade_has_its_final_size_throughout(start_trainer, cat, method):
    trainer = start_trainer(method, through=(16, 12), bits=8)
    for time_used in (0, 0.4, 0.7):
        trainer.step(time_used)
        assert [machine.weights.shape for machine in trainer.model().machines] == [
            (48, 16),
            (16, 12),
            (12, 8),
        ]


@pytest.mark.parametrize("method", METHODS)
def test_one_tiny_plain_image_is_learnt(trained, method, small_annealing_batch):
    plain = np.full((3, 5, 3), 200, np.uint8)
    assert error_on(trained(method, 3, images=[plain], bits=6), plain) < 10


def test_a_race_gives_each_method_its_time_and_four_results(cat):
    *_, last = api.race(api.ImageSet([cat[:60, :60]]), api.Plan(bits=4, seconds=0.2))
    assert [lane.method for lane in last.lanes] == list(METHODS)
    for lane in last.lanes:
        assert lane.stop_reason == StopReason.TIME and lane.seconds >= 0.2
        assert len(lane.results) == 4 and lane.curve[-1][0] == lane.seconds
        assert lane.results[-1].mse == pytest.approx(error_on(lane.model, cat[48:60, :60]))


def test_images_trained_on_are_left_out(cat):
    images = api.ImageSet([cat[top : top + 10, :40] for top in range(0, 300, 10)])
    model = api.train(images, "cd", bits=4, seconds=0.01)
    found = api.evaluate(model, images)
    assert (found.images, found.left_out) == (3, 27)
    assert found.mse == pytest.approx(np.mean([error_on(model, images.pictures[i]) for i in (9, 19, 29)]))
    with pytest.raises(InputError, match="trained on all"):
        api.evaluate(model, api.ImageSet(images.pictures[:5]))
    assert api.evaluate(model, images, include_trained=True).images == 30


@pytest.mark.parametrize(("folder", "bits", "most"), [("cifar10", 24, 170), ("stl10", 12, 300)])
def test_best_reaches_its_target_on_the_real_data_in_two_steps(shared, trained, folder, bits, most):
    images = api.open_images(shared / "data" / folder)
    model = trained("best", 2, images=images.pictures, bits=bits)
    assert api.evaluate(model, api.ImageSet(images.test[::10])).mse < most


def test_copies_of_training_images_are_no_test(cat):
    with pytest.raises(InputError, match="copies"):
        api.train(api.ImageSet([cat, cat.copy()]), seconds=0.01)
