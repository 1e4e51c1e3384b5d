"""What `to_numpy` hands out, what it refuses, and what the code it writes refuses."""

import ast
import inspect
import subprocess
import sys

import numpy as np
import pytest
from scipy import linalg

import pr_symbolic as pr
from pr_symbolic import tree as t
from pr_symbolic.codegen import function_source, patterns, planning
from pr_symbolic.codegen.formulas import inferred_export
from pr_symbolic.codegen.modules import standalone_function
from pr_symbolic.codegen.names import python_name
from pr_symbolic.codegen.verifying import Mismatch
from pr_symbolic.derive.conventions import eigenvalues, eigenvectors, kth_smallest, leading_columns
from pr_symbolic.derive.records import Export
from pr_symbolic.notation import Reader

RIDGE = r"(X^T X + \lambda I)^{-1} X^T y", [r"X \in R^{N \times D}", r"y \in R^N", r"\lambda > 0"]
X, y = np.arange(12.0).reshape(4, 3) ** 2, np.arange(4.0)


def compiled(outputs, reader):
    return standalone_function(inferred_export("f", "", [(t.Symbol("v"), node) for node in outputs], reader.givens), "")


def test_the_source_runs_with_numpy_alone(tmp_path):
    source = pr.to_numpy(*RIDGE).source
    nodes = list(ast.walk(ast.parse(source)))
    imported = {n.module for n in nodes if isinstance(n, ast.ImportFrom)}
    imported |= {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"numpy"}
    assert "def pooled_scatter" not in source
    (tmp_path / "ridge.py").write_text(f"{source}\nprint(formula([[1], [2]], [2, 4], 5)[0])", encoding="utf-8")
    printed = subprocess.run([sys.executable, tmp_path / "ridge.py"], capture_output=True, text=True, check=True)
    assert float(printed.stdout) == pytest.approx(1.0)


def test_arguments_follow_the_givens_and_take_keywords():
    function = pr.to_numpy(*RIDGE)
    assert list(inspect.signature(function).parameters) == ["X", "y", "lambda_"]
    np.testing.assert_array_equal(function(X, y, 0.1), function(lambda_=0.1, y=y, X=X))
    assert function.source == pr.to_numpy(*RIDGE).source


@pytest.mark.parametrize(
    ("latex", "name"),
    [(r"\Sigma", "Sigma"), (r"\mu_0", "mu_0"), (r"\bar{x}", "x_bar"), ("w^*", "w_star"), (r"\mu_{MLE}", "mu_MLE")],
)
def test_names(latex, name):
    assert python_name(t.Symbol(latex)) == name


def test_a_derivation_gives_its_first_function_or_the_named_one():
    derivation = pr.derive("med-boundary")
    assert pr.to_numpy(derivation).__name__ == "med_hyperplane"
    assert pr.to_numpy(derivation, name="med_predict")([[0.9]], [[0], [1]]).tolist() == [1]
    with pytest.raises(pr.PrSymbolicError, match="it has med_hyperplane, med_predict"):
        pr.to_numpy(derivation, name="other")


def test_data_that_the_result_does_not_use_is_optional():
    reader = Reader()
    reader.given(r"A \in R^{D \times D}")
    matrix, scale = reader.read("A"), reader.read("s")
    export = Export("f", "", (), ((t.Symbol("G"), t.Identity(matrix.shape.rows)),), reader.givens, data=(matrix, scale))
    function = standalone_function(export, "")
    for keywords in ({}, {"s": 2}):
        np.testing.assert_array_equal(function(A=np.ones((3, 3)), **keywords), np.eye(3))


def test_an_index_that_only_a_delta_holds_is_still_an_axis():
    function = pr.to_numpy(pr.hessian(r"\sum_k p_k \ln p_k", wrt="p_k"))
    np.testing.assert_allclose(function(p=[0.5, 0.25]), np.diag([2, 4]))


SQUARE = r"A \in R^{D \times D}"
REFUSALS = [
    (*RIDGE, (X, y[:3], 1), r"y has shape \(3,\), but must have shape \(N,\), and X gives N = 4"),
    (*RIDGE, (y, y, 1), r"X has shape \(4,\), but must have shape \(N, D\)"),
    (*RIDGE, (X, y, [1, 2]), "lambda_ must be a number"),
    (*RIDGE, (X, y, -1), "lambda_ must be above 0"),
    (*RIDGE, (X, y, 0), "lambda_ must be above 0"),
    (*RIDGE, (X, y, np.nan), "lambda_ contains NaN"),
    (*RIDGE, (X, None, 1), "y must hold real numbers"),
    ("2 p", [r"0 \le p \le \frac12"], ([0, 0.6],), "p must be at most 0.5"),
    ("2 p", ["p > 0", "p > 1"], (0.5,), "p: p > 1 must hold"),
    (r"\sum_n t_n", [r"t_n \in \{-1, 1\}"], ([1, 0],), "t must hold only -1 and 1"),
    (r"\operatorname{tr} A", [SQUARE, "A_{ii} > 0"], (np.diag([1, -1]),), "must hold"),
    ("a - b", [], (np.inf, np.inf), "a contains infinity"),
    (r"\sum_{i=1}^n i", [], (1e17,), "n: the computation does not fit in memory"),
    (*RIDGE, (X, y + np.nan, 1), "y contains NaN"),
    (*RIDGE, (X[:0], y[:0], 1), "X is empty"),
    (*RIDGE, (X + 1j, y, 1), "X must hold real numbers"),
    (*RIDGE, ([[1, 2], [3]], y, 1), "X must hold real numbers"),
    (*RIDGE, (np.ma.masked_equal(X, 4), y, 1), "X has masked entries"),
    ("A^{-1}", [SQUARE], (np.arange(9).reshape(3, 3) / 7,), "A is singular"),
    (r"\ln \det A", [SQUARE], (np.diag([1, -1]),), "A is singular, or has a negative determinant"),
    ("A A", [SQUARE, "A = A^T"], ([[1, 2], [3, 4]],), "A: A = Aᵀ must hold"),
    ("A A", [SQUARE, r"A + A^T \succ 0"], (-np.eye(2),), "not symmetric positive definite"),
    (r"\sum_k p_k^2", [r"\sum_k p_k = 1"], ([0.5, 0.6],), "p: .* = 1 must hold"),
    (r"\frac{1}{a - b}", [], (1, 1), "a, b: a - b is zero"),
    (r"\ln a", [], (0,), "a must be positive"),
    (r"\sqrt{a}", [], (-1,), "a must not be negative"),
    ("e^a", [], (1000,), "a: a value is too large"),
    ("a + b", [], ([1, 2], [1, 2, 3]), "b has shape"),
    (r"\sum_i [x_i > 0]", [], ([1, np.nan],), "x contains NaN"),
    (r"\sum_i e^{-x_i}", [], ([1, np.inf],), "x contains infinity"),
    (r"\sum_{i=1}^n i", [], (2.5,), "n must be a whole number"),
    ("u_3", [r"u \in R^D"], ([1, 2],), "u: an index is out of range"),
    ("X a", [r"X \in R^{N \times D}", r"a \in R^D", r"b \in R^{D+1}"], (X, y), "a has shape"),
]


@pytest.mark.parametrize(("latex", "given", "arguments", "message"), REFUSALS, ids=[case[3] for case in REFUSALS])
def test_bad_input_is_named(latex, given, arguments, message):
    function = pr.to_numpy(latex, given=given)
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize(
    ("latex", "given", "message"),
    [
        (r"\int_0^1 e^{-a x^2} dx", [], "no NumPy code for ∫"),
        (r"\mathbb{E}[x]", [r"x \sim \mathcal{N}(0, 1)"], "no NumPy code for E"),
        (r"\sum_{k=0}^\infty 2^{-k}", [], "no last term"),
        ("10^{400} a", [], "could not be verified"),
        ("a < b", [], "statement"),
        (r"\frac{1}{a - a}", [], "could not be verified"),
    ],
)
def test_what_has_no_code_says_so(latex, given, message):
    with pytest.raises(pr.Unsupported, match=message):
        pr.to_numpy(latex, given=given)


def test_a_limit_on_some_entries_leaves_the_others_free():
    assert pr.to_numpy(r"\operatorname{tr} A", given=[SQUARE, "A_{ii} > 0"])([[1, -5], [0, 2]]) == 3
    assert pr.to_numpy(r"\sum_n x_n", given=["x_1 > 0"])([1, -5]) == -4


def test_a_derivation_with_a_wrong_step_is_not_compiled():
    d = pr.Derivation()
    d.export("square", d.define("f := (a + b)^2").rewrite("a^2 + b^2", "Square each term."))
    with pytest.raises(pr.PrSymbolicError, match="step 2 is wrong"):
        pr.to_numpy(d)


def test_a_long_sum_and_a_long_product():
    numbers = np.arange(1, 400)
    assert pr.to_numpy("-".join(f"{k} x" for k in numbers))(2) == 2 * (2 - numbers.sum())
    assert pr.to_numpy(" ".join(f"(1 + x/{k})" for k in numbers))(1) == pytest.approx(400)


def test_code_that_misses_its_formula_is_not_handed_out(monkeypatch):
    def forget_the_divisor(product, planner):
        divisors = [factor for factor in product.factors if factor.op == "reciprocal"]
        return product.replacing(divisors, []) if divisors else None

    monkeypatch.setattr(planning, "PRODUCT_RULES", (forget_the_divisor, *patterns.PRODUCT_RULES))
    with pytest.raises(Mismatch, match="does not compute its formula"):
        pr.to_numpy(r"\frac1n \sum_{i=1}^n x_i")


@pytest.mark.parametrize("words", ['"""; raise SystemExit #', "a\\", "two\nlines\x00", "{0} _text0_ \\N{x}"])
def test_text_stays_text(words):
    symbol = t.Symbol(words)
    export = Export("f", words, (("a", symbol),), ((symbol, t.Div(t.ONE, t.Add((symbol, t.ONE)))),), t.Givens())
    function = standalone_function(export, words)
    assert function(1) == 0.5
    with pytest.raises(ValueError, match="is zero"):
        function(-1)


@pytest.mark.parametrize("name", ["a b", "np", "lambda", "require", "_x"])
def test_a_name_that_code_cannot_use_is_refused(name):
    symbol = t.Symbol("a")
    with pytest.raises(pr.Unsupported, match="cannot use the name"):
        function_source(Export("f", "", ((name, symbol),), ((t.Symbol("b"), symbol),), t.Givens()))


def of_one_family(first, second, latex):
    reader = Reader()
    reader.given(r"x_n \in R^D")
    result = reader.read(latex)
    arguments = (("a", reader.read(first)), ("b", reader.read(second)))
    return standalone_function(Export("f", "", arguments, ((t.Symbol("d"), result),), reader.givens), "")


@pytest.mark.parametrize("case", [("x_m", "x_n", r"\sum_m \sum_n x_m^T x_n"), ("x_1", "x_1", "2 x_1")])
def test_two_arguments_that_are_the_same_are_refused(case):
    with pytest.raises(pr.Unsupported, match="the same family"):
        of_one_family(*case)


@pytest.mark.parametrize(("first", "second"), [("x_m", "x_n"), ("x_1", "x_n"), ("x_n", "x_1"), ("x_2", "x_1")])
def test_two_members_of_a_family_stay_apart(first, second):
    np.testing.assert_array_equal(of_one_family(first, second, f"{first} - {second}")([5, 3], [1, 2]), [4, 1])


def test_a_check_with_a_free_index_runs_in_blocks():
    function = pr.to_numpy(r"\sum_n y_n", given=[r"y_n \in R", r"\sum_m |y_n - y_m| > 1"])
    assert function([0, 1, 3]) == 4
    with pytest.raises(ValueError, match="must hold"):
        function([0, 0, 1])


def test_numbers_that_pass_straight_through_are_copied():
    for values in (np.ones(3), np.ones(6)[::2]):
        assert not np.shares_memory(pr.to_numpy("z")(values), values)


def test_a_result_is_never_a_view_of_an_argument():
    for latex in ("A", "A^T", r"\operatorname{diag}(A)", "A^1"):
        matrix = np.eye(2)
        assert not np.shares_memory(pr.to_numpy(latex, given=[SQUARE])(matrix), matrix)


def test_generalised_eigenproblem():
    reader = Reader()
    for given in (r"A, B \in R^{D \times D}", "A = A^T", r"B \succ 0", r"r \in \mathbb{N}", r"r \le D"):
        reader.given(given)
    A, B, r = map(reader.read, "ABr")
    function = compiled([eigenvalues(A, B), leading_columns(eigenvectors(A, B), r)], reader)
    a, b = X.T @ X / 1000 - 1, np.diag([1.0, 2, 3]) + 0.5
    values, vectors = function(A=a, B=b, r=2)
    expected = linalg.eigh(a, b)
    np.testing.assert_allclose(values, expected[0][::-1], atol=1e-12)
    np.testing.assert_allclose(abs(vectors), abs(expected[1][:, :0:-1]), atol=1e-10)


def test_kth_smallest():
    reader = Reader()
    reader.given(r"k \in \mathbb{N}")
    fold = reader.read(r"\sum_{n=1}^N d_n")
    function = compiled([kth_smallest(reader.read("k"), fold.index, fold.upper, fold.body)], reader)
    assert "order_statistic" in function.source
    assert [function(k=k, d=[5, 1, 5, 3]) for k in (1, 2, 3, 4)] == [1, 3, 5, 5]
    with pytest.raises(ValueError, match="k is more than the number of values"):
        function(k=5, d=[5, 1, 5, 3])
