import numpy as np

import neurodraw.core as nd
from neurodraw.core.training import history as histories
from neurodraw.core.training.history import History
from neurodraw.core.training.progress import Progress


def recorded(network, epochs, size):
    history = History("sgd")
    history.carry_on(network)
    for epoch in epochs:
        history.add(Progress(epoch, 0, 0.0, 0, 1.0, None, np.full(size, epoch), "sgd", "cpu"))
    return history


def test_a_path_is_bounded_and_keeps_its_ends_and_its_first_steps():
    path = recorded(nd.layered("1-1"), range(1500), 2).path
    assert len(path) == histories.MOST_WAYPOINTS
    assert [each.epoch for each in (*path[:10], path[-1])] == [*range(10), 1499]
    assert all(each.parameters[0] == each.epoch for each in path)
    heavy = recorded(nd.layered("1-1"), range(20), histories.MOST_PATH_VALUES // 5).path
    assert (len(heavy), heavy[0].epoch, heavy[-1].epoch) == (5, 0, 19)


def test_a_path_belongs_to_one_wiring():
    tanh, relu = nd.layered("1-2-1", "tanh"), nd.layered("1-2-1", "relu")
    history = recorded(tanh, range(3), 7)
    history.carry_on(tanh)
    assert len(history.path_of(tanh)) == 3 and not history.path_of(relu)
    history.carry_on(relu)
    assert not history.path and len(history.points) == 3


def test_train_records_the_way_to_its_weights():
    trained = nd.train(nd.layered("1-2-1"), "x^2", method="lm", epochs=20)
    path = trained.history.path_of(trained.project.network)
    assert path[0].epoch == 0 and path[0].train_error > path[-1].train_error
    assert path[-1].parameters.tolist() == trained.project.network.parameters
