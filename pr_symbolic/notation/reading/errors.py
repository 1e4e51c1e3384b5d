"""Malformed input, and the limits on input."""

from ...tree import OverBudget, PrSymbolicError

MAX_LENGTH = 20_000
MAX_TOKENS = 6_000
MAX_DEPTH = 50
MAX_OPERANDS = 2 * MAX_TOKENS
"""How many one reading may take in. Some parts are read twice, which doubles with each level that they nest."""
MAX_DIGITS = 1_000


class ReadError(PrSymbolicError):
    """Malformed input. `position` is an offset into `text`."""

    text = ""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message, position)
        self.message, self.position = message, position

    def __str__(self) -> str:
        return self.message


def too_deep() -> OverBudget:
    return OverBudget(f"the formula nests more than {MAX_DEPTH} levels deep")
