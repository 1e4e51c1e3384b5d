import pytest

from pr_symbolic.derive import catalogue


@pytest.fixture(params=[entry.name for entry in catalogue.entries()])
def topic(request, derive):
    return derive(request.param)
