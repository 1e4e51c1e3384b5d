"""The server. It answers only its own page on this machine, and does no mathematics itself."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ..checking.grading.exercise import Exercise
from ..checking.workers import Caps
from ..tree import PrSymbolicError
from . import views
from .lanes import Busy, Lanes

MAX_REQUEST = 200_000
CAPS = Caps(seconds=20)

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_ASSETS = {
    "index.html": "web/static", "page.css": "web/static", "page.js": "web/static", "editor.js": "web/static",
    "server.js": "web/static", "icon.svg": "web/static", "handbook.css": "render", "working.css": "render/reports",
}  # fmt: skip
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

Fields = Mapping[str, Any]
Job = tuple[Any, ...]
"""A function from `views`, and then its arguments."""


def create_app(exercises: Mapping[str, Exercise], caps: Caps = CAPS) -> Starlette:
    lanes = Lanes(caps, views.warm_up)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        with lanes:
            yield

    def exercise(fields: Fields) -> Exercise:
        return exercises[_choice(fields, "name", tuple(exercises))]

    jobs: dict[str, Callable[[Fields], Job]] = {
        "check": lambda f: (views.checked, _text(f, "given"), _text(f, "working"), f.get("explain") is not False),
        "exercise": lambda f: (views.exercise_view, exercise(f)),
        "practise": lambda f: (views.practised, exercise(f), _text(f, "working")),
        "topics": lambda _: (views.topics,),
        "derive": lambda f: (views.derived, _text(f, "name")),
        "solve": lambda f: (
            views.solved,
            _choice(f, "operation", views.OPERATIONS),
            *(_text(f, key) for key in ("latex", "wrt", "given", "constraints")),
        ),
    }

    async def listing(_: Request) -> Response:
        listed = [{"name": name, "title": each.title, "points": each.points} for name, each in exercises.items()]
        return _json({"exercises": listed})

    return Starlette(
        routes=[
            Route("/api/exercises", listing, methods=["POST"]),
            *(Route(f"/api/{name}", _endpoint(job, lanes), methods=["POST"]) for name, job in jobs.items()),
            Route("/{name:path}", _asset),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"], www_redirect=False)],
        lifespan=lifespan,
    )


async def _asset(request: Request) -> Response:
    if (name := request.path_params["name"] or "index.html") not in _ASSETS:
        raise HTTPException(404)
    content = files("pr_symbolic").joinpath(f"{_ASSETS[name]}/{name}").read_bytes()
    return Response(content, headers=_HEADERS, media_type=_TYPES[PurePath(name).suffix])


def _endpoint(job: Callable[[Fields], Job], lanes: Lanes) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            arguments = job(await _fields(request))
            return _json(await _while_wanted(request, lanes.run(*arguments)))
        except HTTPException as error:
            return _json({"problem": error.detail}, error.status_code)
        except PrSymbolicError as error:
            return _json({"problem": views.problem_html(error)}, 503 if isinstance(error, Busy) else 422)
        except ClientDisconnect:
            return Response(status_code=204)

    return answer


async def _while_wanted(request: Request, work: Awaitable[views.View]) -> views.View:
    """Work stops when the page no longer waits for it. After the body, the only message is that it has gone."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def _fields(request: Request) -> Fields:
    # Another site's page cannot send this type without asking first, and we never agree.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send JSON.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST:
            raise HTTPException(413, f"This is longer than {MAX_REQUEST // 1000} kB. Check it as a file instead.")
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise HTTPException(400, "Send a JSON object.")
    return fields


def _text(fields: Fields, key: str) -> str:
    if not isinstance(text := fields.get(key, ""), str):
        raise HTTPException(400, f"The field {key} must be text.")
    return text


def _choice(fields: Fields, key: str, choices: tuple[str, ...]) -> str:
    if (text := _text(fields, key)) not in choices:
        raise HTTPException(404, f"There is nothing with that {key}.")
    return text


def _json(content: Mapping[str, object], status: int = 200) -> Response:
    """A `problem` is HTML. The JSON is ASCII, because a request may hold half of a surrogate pair."""
    return Response(json.dumps(content), status, _HEADERS, "application/json")
