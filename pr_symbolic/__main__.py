"""`python -m pr_symbolic` is `pr-symbolic`."""

from .cli import main

main(prog_name="pr-symbolic")
