"""`pr-symbolic minimize`."""

from ..problem import optimiser

_HELP = """Find where a LaTeX formula is smallest, step by step.

\b
Example:
  pr-symbolic minimize '\\|y - Xw\\|^2' --wrt w \\
      --given 'X \\in R^{N \\times D}' --given 'y \\in R^N' --given 'w \\in R^D'
"""

command = optimiser("minimize", _HELP)
