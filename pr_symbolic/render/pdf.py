"""Derivations as a PDF, made by the user's own TeX."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..derive.records import Figure
from ..tree import PrSymbolicError
from . import figures
from .latex import latex_document

if TYPE_CHECKING:
    from ..derive.derivation import Derivation

_INSTALL = (
    "Install TeX Live (on Debian or Ubuntu, `apt install texlive-latex-recommended`), MacTeX or MiKTeX. "
    "Or write to a .html file, which needs no TeX."
)
# TeX may read and write in its own folder only, and logs each message on one line.
_SETTINGS = {"openin_any": "p", "openout_any": "p", "max_print_line": "1000"}


def pdf_document(derivations: Derivation | Iterable[Derivation]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="pr-symbolic-") as name:
        folder = Path(name)

        def save(figure: Figure) -> str:
            file = f"figure-{len(list(folder.iterdir())) + 1}.pdf"
            (folder / file).write_bytes(figures.draw(figure, "pdf"))
            return file

        return compile_latex(latex_document(derivations, save if figures.can_draw() else None), folder)


def compile_latex(document: str, folder: Path) -> bytes:
    """Runs pdflatex in `folder`, with shell escape off, and leaves its log there as `page.log`."""
    if (program := shutil.which("pdflatex")) is None:
        raise PrSymbolicError(f"A PDF needs pdflatex, which is not on the PATH. {_INSTALL}")
    (folder / "page.tex").write_text(document, encoding="utf-8")
    command = [program, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    # The second run fills in the contents and the links.
    for options in (["-draftmode"], []):
        run = subprocess.run(
            [command[0], *options, *command[1:]],
            cwd=folder,
            env=os.environ | _SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if run.returncode:
            lines = run.stdout.decode(errors="replace").splitlines()
            problem = next((line.lstrip("! ") for line in lines if line.startswith("!")), "it gave no reason.")
            raise PrSymbolicError(f"pdflatex failed: {problem} {_INSTALL if 'not found' in problem else ''}".strip())
    return (folder / "page.pdf").read_bytes()
