"""`pr-symbolic serve`."""

import socket
from pathlib import Path

import click

from ...tree import PrSymbolicError
from ..output import INPUT


@click.command("serve")
@click.argument("paths", nargs=-1, metavar="[EXERCISE.toml]...", type=INPUT)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--open", "launch", is_flag=True, help="Open the page in your browser.")
def command(paths: tuple[Path, ...], port: int, launch: bool) -> None:
    """Serve a page that checks your working as you type.

    It also has the catalogue, exercises to practise on, and minimize and gradient. Exercise files that you name are
    offered before those that come with pr-symbolic. Only this machine can reach the page, and it needs no network.
    """
    try:
        import uvicorn

        from ...web.app import create_app
    except ModuleNotFoundError as error:
        raise PrSymbolicError(f'the page needs {error.name}. In a clone, run: pip install ".[serve]"') from error
    from ...checking.grading.exercise import load_exercise, parse_exercise, shipped
    from ...checking.grading.problem import verify
    from ...checking.workers import Workers
    from ...web.app import CAPS

    own = {path: load_exercise(path) for path in paths}
    if own:
        with Workers(1, CAPS) as workers:
            for path, exercise in own.items():
                verify(exercise, path, workers)
    exercises = {f"{k}-{path.stem}": exercise for k, (path, exercise) in enumerate(own.items(), 1)}
    exercises |= {name: parse_exercise(text) for name, text in shipped().items()}
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise PrSymbolicError(f"port {port} cannot be used ({error.strerror}). Choose another with --port.") from error
    with listener:
        # Without this, a reply's body waits some 40 ms for its header to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        click.echo(f"The page is at {address}  (Ctrl-C stops it)")
        if launch:
            click.launch(address)
        config = uvicorn.Config(create_app(exercises), log_level="warning", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
