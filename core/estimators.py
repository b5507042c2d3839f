"""Neurodraw as scikit-learn estimators."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from msgspec import structs

from neurodraw.core.api import train
from neurodraw.core.extras import install_command
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import layered
from neurodraw.core.pipeline.extrapolation import warn
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project, as_project
from neurodraw.core.search.design.api import design
from neurodraw.core.search.design.options import DEFAULT_SECONDS
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.tables.frames import dataset, table_from
from neurodraw.core.tasks.tables.matching import features_in

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_array, check_random_state, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        f"These estimators need scikit-learn 1.6 or newer. Get it with: {install_command('sklearn')}"
    ) from error

GAPS = "Input X contains NaN or empty cells. Fill them first, as with SimpleImputer."


class _NetworkEstimator(BaseEstimator):
    project_: Project

    def __init__(
        self,
        network: Network | Project | str | None = None,
        *,
        seconds: float = DEFAULT_SECONDS,
        max_parameters: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.network = network
        self.seconds = seconds
        self.max_parameters = max_parameters
        self.random_state = random_state

    def _dataset(self, X: Any, targets: np.ndarray, given: Any) -> Dataset:
        """`given` is y as it came, which may have names."""
        X = self._checked(X, fitting=True)
        names = list(given.columns) if hasattr(given, "columns") else [getattr(given, "name", None)]
        taken = set(getattr(self, "feature_names_in_", ()))
        named = all(isinstance(name, str) and name for name in names) and len(set(names) - taken) == len(
            names
        )
        columns = dict(zip(names, targets.reshape(len(targets), -1).T, strict=True)) if named else targets
        data = dataset(X, columns, missing=())
        if len(data) < len(targets):
            raise ValueError(GAPS)
        return data

    def _checked(self, X: Any, fitting: bool) -> Any:
        """A data frame may hold text."""
        if hasattr(X, "columns") and any(np.asarray(X[name]).dtype.kind not in "iuf" for name in X.columns):
            return validate_data(self, X, reset=fitting, skip_check_array=True)
        X = validate_data(self, X, reset=fitting, dtype=np.float64, ensure_min_samples=2 if fitting else 1)
        return (
            dict(zip(self.feature_names_in_, X.T, strict=True)) if hasattr(self, "feature_names_in_") else X
        )

    def _learn(self, data: Dataset) -> None:
        state = self.random_state
        seed = int(state if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1))
        common: dict[str, Any] = {"seconds": self.seconds, "seed": seed, "test_fraction": 0.0}
        if self.network is None:
            self.project_ = design(data, max_parameters=self.max_parameters, **common).project
            return
        drawn = layered(self.network, "tanh") if isinstance(self.network, str) else self.network
        if not isinstance(drawn, Network | Project):
            raise InputError(tr("The network must be a Network, a Project, or sizes such as “8-4-1”."))
        # Its weights may have learnt from the rows that it is about to be tested on.
        project = as_project(drawn)
        blank = structs.replace(project, network=project.network.without_weights())
        self.project_ = train(blank, data, **common).project

    def _answers(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "project_")
        predictor = Predictor(self.project_)
        features = features_in(table_from(self._checked(X, False), TableTask(missing=())), predictor.encoding)
        if np.isnan(features).any():
            raise ValueError(GAPS)
        warn(predictor.outside(features), np.arange(1, len(features) + 1))
        return predictor.answers(features)


class NetworkRegressor(RegressorMixin, _NetworkEstimator):
    """A small neural network for numeric targets, learnt from all the rows given.

    Parameters
    ----------
    network : Network, Project, sizes such as "8-4-1", or None
        It is trained from fresh weights; frozen ones stay. With None, a network is designed.
    seconds : float
        The budget of the design, or the time limit of the training.
    max_parameters : int or None
        The most weights and biases of a designed network.
    random_state : int, RandomState or None

    Attributes
    ----------
    project_ : Project
        The trained network: ready to save, export or open in the editor.
    """

    def fit(self, X: Any, y: Any) -> Self:
        targets = check_array(_required(y), ensure_2d=False, dtype=np.float64, input_name="y")
        self._learn(self._dataset(X, targets, y))
        self._flat = targets.ndim == 1
        return self

    def predict(self, X: Any) -> np.ndarray:
        answers = self._answers(X)
        return answers[:, 0] if self._flat else answers

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class NetworkClassifier(ClassifierMixin, _NetworkEstimator):
    """A small neural network for classes. Its parameters and `project_` are as in `NetworkRegressor`."""

    def fit(self, X: Any, y: Any) -> Self:
        labels = column_or_1d(
            check_array(_required(y), ensure_2d=False, dtype=None, input_name="y"), warn=True
        )
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        data = self._dataset(X, codes, y)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class, so there are none to tell apart.")
        target = structs.replace(data.targets[0], categories=tuple(map(str, self.classes_)))
        self._learn(replace(data, targets=(target,)))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        answers = self._answers(X)
        assert self.project_.encoding
        # A project that was given keeps its own classes, in its own order.
        known = self.project_.encoding.classes or ()
        shares = answers[:, [known.index(str(label)) for label in self.classes_]]
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])


def _required(y: Any) -> Any:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    return y
