"""Checks files as they were written: Markdown, LaTeX, notebooks, plain text, or bare lines of working."""

from .checker import check_document
from .loading import SUFFIXES, Document, Formula, documents_in, read_bytes, read_file
from .results import CheckedFile, CheckedLine, Finding, count_verdicts
from .sources import MAX_BYTES, DocumentError, Excerpt, Place

__all__ = [
    "MAX_BYTES", "SUFFIXES", "CheckedFile", "CheckedLine", "Document", "DocumentError", "Excerpt", "Finding", "Formula",
    "Place", "check_document", "count_verdicts", "documents_in", "read_bytes", "read_file",
]  # fmt: skip
