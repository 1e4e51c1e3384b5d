"""Gives each request a worker of its own, so that a slow one never holds up another."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self, TypeVar

from ..checking.workers import Caps, Stopped, Workers
from ..tree import PrSymbolicError

Result = TypeVar("Result")

MOST = 8
"""The requests that can be worked on at once. One more is refused, not kept waiting."""


class Busy(PrSymbolicError):
    """Every worker is taken."""


class Lanes:
    """Workers are started as they are needed, and one is kept ready. The last to finish is the first to be used."""

    def __init__(self, caps: Caps, warm_up: Callable[[], object] | None = None) -> None:
        self._caps, self._warm_up = caps, warm_up
        self._idle: list[Workers] = []
        self._count = 0
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._keep_one_ready()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _keep_one_ready(self) -> None:
        if not self._idle and self._count < MOST:
            self._count += 1
            self._idle.append(self._stack.enter_context(Workers(1, self._caps, self._warm_up)))

    async def run(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Raises `Busy`, `Stopped` or the job's own `PrSymbolicError`. Cancelling the call stops the job."""
        if not self._idle:
            raise Busy("too many checks are running: try again in a moment")
        lane, warm = self._idle.pop(), False
        try:
            future = lane.submit(function, *arguments)
            self._keep_one_ready()
            with suppress(Exception):  # `outcome` says what went wrong.
                await asyncio.wrap_future(future)
            warm = True
            return lane.outcome(future)
        except Stopped:
            warm = False
            raise
        finally:
            # A worker that was stopped has to start again, so it goes to the back.
            self._idle.insert(len(self._idle) if warm else 0, lane)
