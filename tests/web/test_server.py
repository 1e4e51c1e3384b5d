"""What the server answers, and what it refuses."""

import asyncio
import json
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from pr_symbolic.checking.workers import Caps
from pr_symbolic.cli import main
from pr_symbolic.web import lanes, views

JSON = {"Content-Type": "application/json"}


def send(address, path, body=None, headers=JSON):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection


def reply(address, path, body=None, headers=JSON):
    connection = send(address, path, body, headers)
    response = connection.getresponse()
    try:
        return response.status, response.read().decode()
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/", None, {}, 200),
        ("/", None, {"Host": "localhost:1"}, 200),
        ("/", None, {"Host": "example.invalid"}, 400),
        ("/../app.py", None, {}, 404),
        ("/api/check", "{}", JSON, 200),
        ("/api/check", r'{"given": "\ud800", "working": "\ud800"}', JSON, 200),
        ("/api/check", "{}", {"Content-Type": "text/plain"}, 415),
        ("/api/check", json.dumps({"working": "x" * 200_000}), JSON, 413),
        ("/api/check", "[" * 100_000, JSON, 400),
        ("/api/check", '{"working": 1}', JSON, 400),
        ("/api/check", r'{"working": "\u0000"}', JSON, 422),
        ("/api/practise", '{"name": "none"}', JSON, 404),
        ("/api/solve", '{"operation": "__class__"}', JSON, 404),
        ("/api/derive", '{"name": "none"}', JSON, 422),
    ],
    ids=lambda value: str(value)[:24],
)
def test_status(address, path, body, headers, status):
    assert reply(address, path, body, headers)[0] == status


def test_an_exercise_s_answer_stays_on_the_server(address):
    status, text = reply(address, "/api/exercise", '{"name": "1-own"}')
    assert (status, json.loads(text)["source"]) == (200, "2 x + 3 = 7")
    assert "x = 2" not in text


def test_a_port_that_is_taken_gets_a_plain_message(address):
    result = CliRunner().invoke(main, ["serve", "--port", str(urlsplit(address).port)])
    assert (result.exit_code, "Choose another with --port" in result.stderr) == (2, True)


def test_slow_jobs_hold_up_no_other_and_stop_when_they_are_given_up(monkeypatch):
    monkeypatch.setattr(lanes, "MOST", 3)

    async def scene():
        with lanes.Lanes(Caps()) as pool:
            slow = [asyncio.create_task(pool.run(time.sleep, 500)) for _ in range(2)]
            await asyncio.sleep(0)
            assert await pool.run(abs, -1) == 1
            slow.append(asyncio.create_task(pool.run(time.sleep, 500)))
            await asyncio.sleep(0.2)
            with pytest.raises(lanes.Busy):
                await pool.run(abs, -1)
            slow[2].cancel()
            await asyncio.wait(slow[2:])
            assert await pool.run(abs, -2) == 2
            assert not any(task.done() for task in slow[:2])

    asyncio.run(asyncio.wait_for(scene(), 60))


def test_verdicts_come_first_and_explanations_after():
    brief, full = (views.checked("", "(a + b)^2\n= a^2 + b^2", explain) for explain in (False, True))
    assert brief["status"] == full["status"] == "The first slip is on line 2. 1 wrong, 1 assumed."
    assert (brief["more"], "Hint" in brief["html"]) == (True, False)
    assert (full["more"], "Hint" in full["html"]) == (False, True)


def test_a_given_that_cannot_be_read_is_marked():
    view = views.checked("x > 0\ny = (1 <b>", "x = x", explain=True)
    assert "<mark>(</mark>1 &lt;b&gt;" in view["givens"]
    assert view["html"] == ""
