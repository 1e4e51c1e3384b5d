import pickle

import pytest

from pr_symbolic import tree as t
from pr_symbolic.notation import Reader
from pr_symbolic.notation.latex import to_latex
from pr_symbolic.tree.unfold import Unfolder


def reader(*givens):
    made = Reader()
    made.survey(r"\sum_{i=1}^N x_i", *givens)
    for given in givens:
        made.given(given)
    return made


@pytest.mark.parametrize(
    ("formula", "old", "new", "expected"),
    [
        (r"\sum_{i=1}^N a x_i", "a", "x_i", r"\sum_{j=1}^N x_i x_j"),
        (r"x_i + \sum_{i=1}^N x_i", "x_i", "b", r"b + \sum_{j=1}^N x_j"),
        (r"\sum_{i=1}^N x_i", "N", "M", r"\sum_{i=1}^M x_i"),
        (r"\int_0^1 a s \, ds", "a", "b", r"\int_0^1 b s \, ds"),
    ],
)
def test_substitution_captures_nothing(formula, old, new, expected):
    read = reader().read
    result = t.substitute(read(formula), {read(old): read(new)})
    assert to_latex(result) == expected


def test_a_derivative_is_taken_before_its_variable_is_replaced():
    x = t.Symbol("x")
    result = t.substitute(t.Derivative(t.Pow(x, t.TWO), x), {x: t.ONE})
    assert isinstance(result, t.At)
    assert (result.value, result.free) == (t.ONE, {})


def test_an_index_does_not_capture_its_namesake_in_a_definition():
    k, c = t.Symbol("k"), t.Symbol("c")
    unfolded = Unfolder(t.Givens((t.Definition(c, k),)))(t.Fold("sum", k, t.ONE, t.Symbol("N"), t.Mul((c, k))))
    assert unfolded.body == t.Mul((k, unfolded.index))
    assert unfolded.index != k


def test_a_circular_definition_is_refused():
    a, b = t.Symbol("a"), t.Symbol("b")
    with pytest.raises(t.Unsupported, match="in terms of itself"):
        Unfolder(t.Givens((t.Definition(a, b), t.Definition(b, a))))(a)


@pytest.mark.parametrize(
    ("formula", "shape"),
    [("A x^T y x", "N×1"), ("x^T y y^T", "1×D"), ("x y^T x y^T", "D×D"), ("x^T x^T y y", "a scalar")],
)
def test_scalars_inside_a_product_are_found(formula, shape):
    assert str(reader(r"x, y \in R^D", r"A \in R^{N \times D}").read(formula).shape) == shape


def test_where_and_how_a_node_was_written_is_no_part_of_it():
    one, other = reader().read(r"\frac{a}{b}"), reader().read("  a/b")
    assert (one, hash(one)) == (other, hash(other))
    assert pickle.loads(pickle.dumps(one)) == one
