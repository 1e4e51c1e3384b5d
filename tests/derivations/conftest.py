from functools import cache

import pytest

from pr_symbolic.derive import catalogue

derived = cache(catalogue.derive)


@pytest.fixture(scope="session")
def derive():
    """Derives each topic once for all the tests."""
    return derived


@pytest.fixture(params=[entry.name for entry in catalogue.entries()])
def topic(request):
    return derived(request.param)
