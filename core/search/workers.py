"""Where fits run: on this machine's cores, or on a Dask cluster."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol

from neurodraw.core.engine.threads import CORES
from neurodraw.core.extras import install_command
from neurodraw.core.messages import InputError, tr

CONNECT_SECONDS = 10
HEARTBEAT_SECONDS = 0.1
DEVICE_THREADS = 4


class StoppedError(Exception):
    """Nobody waits for this result any more."""


class Fitter(Protocol):
    """What a worker holds: it turns a list of fits into a list of results."""

    @property
    def is_on_cpu(self) -> bool: ...

    def __call__(self, fits: Any, is_stopped: Callable[[], bool] = ..., /) -> list[Any]: ...


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, fits: list[Any]) -> Any:
        """A future of their results."""

    def collect(self, future: Any) -> list[Any] | None:
        """Wait a moment for a future's results."""

    def close(self) -> None: ...


class Threads:
    def __init__(self, fitter: Fitter, count: int | None, cuda_threads: bool = False) -> None:
        """Only CUDA is safe under several threads, which then keep the card busy by turns."""
        self._fitter, self._cores, self._closing = fitter, count or CORES, threading.Event()
        self._on_device = DEVICE_THREADS if cuda_threads else 1
        self._pool = ThreadPoolExecutor(self._cores, "neurodraw-search")
        self._device_pool = ThreadPoolExecutor(self._on_device, "neurodraw-search")

    @property
    def count(self) -> int:
        return self._cores if self._fitter.is_on_cpu else self._on_device

    def submit(self, fits: list[Any]) -> Future[list[Any]]:
        pool = self._pool if self._fitter.is_on_cpu else self._device_pool
        return pool.submit(self._fitter, fits, self._closing.is_set)

    def collect(self, future: Future[list[Any]]) -> list[Any] | None:
        return future.result() if wait([future], HEARTBEAT_SECONDS).done else None

    def close(self) -> None:
        self._closing.set()
        for pool in (self._pool, self._device_pool):
            pool.shutdown(cancel_futures=True)


class Cluster:
    """Dask itself runs again whatever a lost worker had."""

    def __init__(self, fitter: Fitter, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            message = tr("A scheduler needs Dask. Get it with: {command}")
            raise InputError(message.format(command=install_command("cluster"))) from error
        self._address = address
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise self._failure(error) from error
        # A task and not scattered data, which could not be made again after the loss of its worker.
        self._fitter = self._client.submit(_same, fitter, pure=False)
        self.count = max(1, sum(self._client.nthreads().values()))

    def submit(self, fits: list[Any]) -> Any:
        try:
            return self._client.submit(_run, self._fitter, _Parcel(fits), pure=False)
        except Exception as error:
            raise self._failure(error) from error

    def collect(self, future: Any) -> list[Any] | None:
        try:
            return future.result(HEARTBEAT_SECONDS).content
        except TimeoutError:
            return None
        except InputError:
            raise
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                raise
            raise self._failure(error) from error

    def close(self) -> None:
        self._client.close()

    def _failure(self, error: BaseException) -> InputError:
        message = tr("The cluster at {address} failed: {reason}. Whatever was done is saved.")
        return InputError(message.format(address=self._address, reason=str(error).rstrip(".") or repr(error)))


class _Parcel:
    """Dask looks inside lists and tuples for tasks, which is slow; it passes other objects on unopened."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _same(fitter: Fitter) -> Fitter:
    return fitter


def _run(fitter: Fitter, fits: _Parcel) -> _Parcel:
    return _Parcel(fitter(fits.content))
