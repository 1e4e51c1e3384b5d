"""Calls the function that was generated from the derivation `least-squares`."""

import numpy as np

from numeric import fit_line

x = np.array([0.0, 1.0, 2.0, 3.0])
a, b = fit_line(x, 2 * x + 1)
print(f"fit_line gives y = {a:g} x + {b:g}")
