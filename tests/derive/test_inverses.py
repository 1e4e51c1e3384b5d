import pytest

from pr_symbolic.derive.rules.inverses import invert_products
from pr_symbolic.kernel import Verdict


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(A B)^{-1}", "B^{-1} A^{-1}"),
        (r"(\lambda S)^{-1} u", r"\frac{1}{\lambda} S^{-1} u"),
        ("(A^{-1} B)^{-1}", "B^{-1} A"),
        ("A^T (A S A^T)^{-1} A", "S^{-1}"),
        ("(X^T X)^{-1}", "(X^T X)^{-1}"),
        ("(A + B)^{-1}", "(A + B)^{-1}"),
    ],
)
def test_the_inverse_of_a_product_of_square_matrices(d, before, after):
    assert d.start(before).apply(invert_products, "Invert.").right == d.read(after)
    assert d.verdict == Verdict.PROVED
