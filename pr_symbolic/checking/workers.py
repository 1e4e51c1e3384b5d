"""Worker processes with caps on time and memory, so that one bad input costs nobody else anything."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import Self, TypeVar

from pebble import ProcessExpired, ProcessPool

from ..tree import PrSymbolicError

Job = TypeVar("Job")
Result = TypeVar("Result")

_PATIENCE = 10
"""The cap counts processor time, which load does not change. The clock catches only a job that sleeps."""

_AHEAD = 3
"""The jobs that each worker has in hand. More would only take memory."""


class Stopped(PrSymbolicError):
    """A job that hit a cap or crashed. It says nothing about the mathematics."""


@dataclass(frozen=True)
class Caps:
    """What one job may use."""

    seconds: float = 60
    megabytes: int = 2048


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """Each worker calls `warm_up` when it starts. Functions and their arguments must be ones that can be pickled."""

    def __init__(self, count: int, caps: Caps, warm_up: Callable[[], object] | None = None) -> None:
        self._count, self._caps, self._warm_up = count, caps, warm_up
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPool:
        context = multiprocessing.get_context("spawn")
        return ProcessPool(self._count, 0, _start, (self._caps, self._warm_up), context)

    def __enter__(self) -> Self:
        with _deaf_to_ctrl_c():
            _ = self._pool.active  # Asking starts the workers, which then warm up while the caller gets ready.
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def submit(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Pass the future to `outcome`. Cancelling it stops the job, even one that has begun."""
        if not self._pool.active:
            # Pebble gives up on a pool when something else kills an idle worker.
            self.__exit__()
            self._pool = self._new_pool()
        seconds = self._caps.seconds
        return self._pool.schedule(_run, (seconds, function, *arguments), timeout=seconds * _PATIENCE)

    def outcome(self, future: Future[Result]) -> Result:
        """Raises `Stopped`, or the job's own `PrSymbolicError`."""
        try:
            return future.result()
        except PrSymbolicError:
            raise
        except Exception as error:
            raise Stopped(self._cause(error)) from error

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result | PrSymbolicError]:
        """In order, with an error in place of each job that failed. Jobs are taken only as they are needed."""
        waiting: deque[Future[Result]] = deque()
        running: set[Future[Result]] = set()
        for job in jobs:
            waiting.append(self.submit(function, job))
            running.add(waiting[-1])
            if len(running) >= _AHEAD * self._count:
                running = wait(running, return_when=FIRST_COMPLETED).not_done
            while waiting and waiting[0].done():
                yield self._settled(waiting.popleft())
        yield from map(self._settled, waiting)

    def _settled(self, future: Future[Result]) -> Result | PrSymbolicError:
        try:
            return self.outcome(future)
        except PrSymbolicError as error:
            return error

    def _cause(self, error: Exception) -> str:
        timed = sys.platform != "win32" and isinstance(error, ProcessExpired) and error.exitcode == -signal.SIGPROF
        if timed or isinstance(error, TimeoutError):
            return f"checking it took more than {self._caps.seconds:g} seconds"
        if isinstance(error, MemoryError):
            return f"checking it needed more than {self._caps.megabytes} MB"
        if isinstance(error, ProcessExpired | BrokenProcessPool):
            return "the checker crashed on it"
        return f"the checker failed on it ({type(error).__name__})"


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes inherit this, so Ctrl-C gets no traceback from one that is still importing."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would unblock the signal.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(caps: Caps, warm_up: Callable[[], object] | None) -> None:
    # Each thread of a BLAS reserves memory that would count against the cap, and the workers fill the cores already.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if warm_up:
        warm_up()
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_AS)
        cap = caps.megabytes * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (cap if most == resource.RLIM_INFINITY else min(cap, most), most))


def _run(seconds: float, function: Callable[..., Result], *arguments: object) -> Result:
    """Nothing handles the timer's signal, so it ends the process even inside a library's C code."""
    if sys.platform == "win32":
        return function(*arguments)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
