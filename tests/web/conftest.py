"""One real server for all the tests of the page."""

import re
import signal
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    exercise = tmp_path_factory.mktemp("web") / "own.toml"
    exercise.write_text("title = '<i>Linear</i>'\npoints = 4\ngiven = ['2 x + 3 = 7']\nanswer = 'x = 2'\n")
    command = [sys.executable, "-m", "pr_symbolic", "serve", str(exercise), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
