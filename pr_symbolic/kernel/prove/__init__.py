"""The symbolic half of the kernel: lowers a claim to an index normal form, where zero means equal at every size."""

from . import algebra  # noqa: F401  (first, since it and its constructors import each other)
from .prover import Prover

__all__ = ["Prover"]
