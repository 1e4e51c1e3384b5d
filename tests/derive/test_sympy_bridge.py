"""SymPy's form of a tree has the value that NumPy gives the formula."""

import numpy as np
import pytest
import sympy

from pr_symbolic.notation.latex import to_latex
from pr_symbolic.tree.sympy_bridge import ScalarBridge, to_sympy

A, u, v = np.array([[1, 2], [3, 5]]), np.array([1, -2]), np.array([4, 1])
z, x = np.array([[1, 0], [2, 1], [0, 3]]), np.array([2, -1, 5])


def evaluated(expression):
    expression = expression.subs({sympy.Symbol("D"): 2, sympy.Symbol("N"): 3, sympy.Symbol("a"): -8})
    for name, matrix in {"A": A, "u": u[:, None], "v": v[:, None]}.items():
        expression = expression.subs(sympy.MatrixSymbol(name, *matrix.shape), sympy.ImmutableMatrix(matrix))
    families = {"z": z, "x": x}.items()
    members = {
        sympy.IndexedBase(name)[tuple(k + 1 for k in at)]: e for name, f in families for at, e in np.ndenumerate(f)
    }
    value = expression.doit().subs(members).doit()
    return np.array(value.as_explicit() if value.is_Matrix else value, dtype=float).squeeze()


@pytest.mark.parametrize(
    ("latex", "value"),
    [
        ("u^T A v + 1", u @ A @ v + 1),
        (r"\frac{A^T u}{u^T v} - 2 v", A.T @ u / (u @ v) - 2 * v),
        (r"tr(A^{-1}) \det A", np.trace(np.linalg.inv(A)) * np.linalg.det(A)),
        (r"\|u - v\| + \|u\|_1 + A_{21}", np.linalg.norm(u - v) + 3 + 3),
        (r"\sum_{i=1}^N x_i^2 + x_1", x @ x + 2),
        (r"\prod_{i=1}^N x_i", -10),
        (r"\prod_{i=1}^N u^T z_i + \sum_{i=1}^N x_i u^T v", np.prod(z @ u) + x.sum() * (u @ v)),
        (r"\sum_{i=1}^N x_i z_i", x @ z),
        (r"\det\left(\sum_{i=1}^N z_i z_i^T\right)", np.linalg.det(z.T @ z)),
        (r"u^T \left(\sum_{i=1}^N A\right)^{-1} v", u @ np.linalg.solve(3 * A, v)),
        (r"\sqrt[3]{a} + \log_2 |a|", 1),
        (r"\exp(u)", np.exp(u)),
    ],
)
def test_value(d, latex, value):
    assert evaluated(to_sympy(d.read(latex))) == pytest.approx(value)


def test_names_have_no_backslash_or_braces(d):
    assert to_sympy(d.read(r"\mu_0 + \bar x \lambda")) == sympy.Symbol("mu_0") + sympy.prod(
        sympy.symbols("xbar lambda")
    )


@pytest.mark.parametrize(
    ("before", "operation", "after"),
    [
        ("-b + a", sympy.expand, "a - b"),
        ("(b + a)^2", sympy.expand, "b^2 + 2 b a + a^2"),
        (r"\frac{1}{u^T v} + \frac{1}{2}", sympy.together, r"\frac{u^T v + 2}{2 u^T v}"),
        (
            r"\left(\sum_{i=1}^N x_i\right)^2 - 1",
            sympy.factor,
            r"\left( \sum_{i=1}^N x_i - 1 \right) \left( \sum_{i=1}^N x_i + 1 \right)",
        ),
        (r"\sqrt{\lambda^2} + \sqrt{a^2}", sympy.expand, r"\lambda + |a|"),
    ],
)
def test_scalars_come_back_in_textbook_order(d, before, operation, after):
    bridge = ScalarBridge(d.facts.is_positive)
    assert to_latex(bridge.from_sympy(operation(bridge.to_sympy(d.read(before))))) == after
