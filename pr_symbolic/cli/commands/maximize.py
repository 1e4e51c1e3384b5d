"""`pr-symbolic maximize`."""

from ..problem import optimiser

_HELP = """Find where a LaTeX formula is largest, step by step.

\b
Example:
  pr-symbolic maximize '\\prod_{i=1}^N \\lambda e^{-\\lambda x_i}' --wrt '\\lambda' \\
      --given '\\lambda > 0' --given 'x_i > 0'
"""

command = optimiser("maximize", _HELP)
