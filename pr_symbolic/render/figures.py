"""Draws a derivation's figures, if Matplotlib is installed."""

import io
import logging
from importlib.util import find_spec
from typing import Any, Literal

from ..derive.records import Figure

_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "cm",
    "font.size": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    # The same figure is always the same bytes.
    "svg.hashsalt": "pr-symbolic",
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_INCHES = (5.8, 3.2)


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def draw(figure: Figure, form: Literal["svg", "pdf"]) -> bytes:
    import matplotlib.figure
    import matplotlib.style

    # Matplotlib's own fonts carry dates that fontTools warns about whenever it embeds them.
    logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)
    with matplotlib.style.context(["default", _STYLE]):
        canvas = matplotlib.figure.Figure(figsize=_INCHES, layout="constrained")
        figure.draw(canvas)
        image = io.BytesIO()
        canvas.savefig(image, format=form, metadata=_UNDATED[form], transparent=True)
    return image.getvalue()
