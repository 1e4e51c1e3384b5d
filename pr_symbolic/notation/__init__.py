"""LaTeX to tree (`Reader`), and tree to LaTeX or Unicode text (`latex`, `text`)."""

from .reading.errors import ReadError
from .reading.reader import Clause, Line, Reader

__all__ = ["Clause", "Line", "ReadError", "Reader"]
