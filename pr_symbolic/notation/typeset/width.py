"""Estimates how wide a displayed formula is, in ems of Computer Modern. It is usually within a twentieth."""

from . import boxes as b
from .glyphs import LIMITS_BELOW
from .precedence import Level

_SCRIPT = 0.76
_NARROW = dict.fromkeys("ijl|.,:;!'[]", 0.33) | dict.fromkeys("()⟨⟩⌊⌋⌈⌉t", 0.39) | dict.fromkeys("rsceo‖{}", 0.48)
_WIDE = dict.fromkeys("mMNWX∞", 0.95) | dict.fromkeys("wω-+=∇", 0.76)
_CHARACTERS = _NARROW | _WIDE
_SIGNS = {Level.SUM: 1.23, Level.RELATION: 1.34}


def ems(box: b.Box) -> float:
    match box:
        case b.Glyph(large=True):
            return 1.65
        case b.Glyph(latex, text):
            if latex == r"\quad":
                return 1.0
            return sum(map(_character, text)) if len(text) <= 1 else 0.5 * len(text) + 0.15
        case b.Sign(latex, text, level):
            return _SIGNS.get(level) or 0.5 * len(text.strip()) + latex.count(r"\quad") + 0.2 * ("\\" in latex)
        case b.Row(items):
            return sum(map(ems, items))
        case b.Fence(opening, inner, closing):
            return ems(inner) + (1.8 if b.is_tall(inner) else ems(opening) + ems(closing))
        case b.Ratio(top, bottom):
            return max(ems(top), ems(bottom)) + 0.25
        case b.Script(base, below, above, primes):
            scripts = max(_small(below), _small(above) + 0.28 * primes)
            stacked = isinstance(base, b.Glyph) and base.text in LIMITS_BELOW
            return max(ems(base), scripts + 0.17) if stacked else ems(base) + scripts + 0.05
        case b.Root(inner):
            return ems(inner) + 1.0
        case b.Marked(command, inner):
            return ems(inner) * (1.12 if command in (r"\mathbf", r"\boldsymbol") else 1.0)
    columns = max(map(len, box.rows))
    return sum(max(ems(cells[at]) for cells in box.rows if at < len(cells)) + 1.0 for at in range(columns)) + 0.6


def _character(character: str) -> float:
    return _CHARACTERS.get(character) or (0.78 if character.isupper() else 0.5 if character.isdigit() else 0.57)


def _small(script: b.Box | None) -> float:
    """Signs in a script have no spaces round them."""
    if script is None:
        return 0.0
    return _SCRIPT * sum(min(ems(item), 0.8) if isinstance(item, b.Sign) else ems(item) for item in b.items_of(script))
