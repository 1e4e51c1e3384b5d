"""Derivations that tests share, and programs that some need. A user without those skips the tests; CI never does."""

import os
import shutil
from functools import cache

import pytest

from pr_symbolic.derive import catalogue


@pytest.fixture(scope="session")
def derive():
    """Derives each topic once for all the tests."""
    return cache(catalogue.derive)


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{names[0]} is not installed")
    return found


@pytest.fixture(scope="session")
def pdflatex():
    return _program("pdflatex")


@pytest.fixture(scope="session")
def chromium():
    return _program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def chromedriver():
    return _program("chromedriver")


@pytest.fixture(scope="session")
def chromium_flags():
    """Headless and off the network. Chromium will not start as root with its sandbox on."""
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    return ["--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet), *["--no-sandbox"] * root]
