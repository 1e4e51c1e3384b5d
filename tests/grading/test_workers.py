"""A job that hangs, crashes or eats memory costs only itself."""

import os
import sys
import time
from functools import partial
from operator import call

import pytest

from pr_symbolic.checking.workers import Caps, Stopped, Workers


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux only")
def test_each_bad_job_is_stopped_and_the_others_are_done():
    bad = {
        "took more than 0.2 seconds": [partial(sum, range(10**15)), partial(time.sleep, 1000)],
        "crashed": [partial(os._exit, 3)],
        "needed more than 500 MB": [partial(bytes, 10**9)],
        "failed on it (ValueError)": [partial(int, "x")],
    }
    jobs = [each for kind in bad.values() for job in kind for each in (job, partial(abs, -7))]
    with Workers(2, Caps(seconds=0.2, megabytes=500)) as workers:
        outcomes = list(workers.map(call, jobs))
    assert outcomes[1::2] == [7] * 5
    for outcome, cause in zip(outcomes[::2], [cause for cause, kind in bad.items() for _ in kind], strict=True):
        assert isinstance(outcome, Stopped)
        assert cause in str(outcome)


def test_jobs_are_taken_only_as_they_are_needed():
    jobs = iter(range(10_000))
    with Workers(1, Caps()) as workers:
        assert next(workers.map(abs, jobs)) == 0
    assert next(jobs) < 100
