"""Lines of working, givens, and what is refused."""

import time

import pytest

from pr_symbolic.notation import Reader, ReadError
from pr_symbolic.notation.text import to_text
from pr_symbolic.tree import ONE, Declaration, Definition, OverBudget, Shape, Unsupported
from pr_symbolic.tree import nodes as n


def reader_for(givens, lines=()):
    reader = Reader()
    reader.survey(*givens, *lines)
    for given in givens:
        reader.given(given)
    return reader


def read(text):
    return Reader().read(text)


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("", []),
        (r"\text{Now we differentiate.}", []),
        (r"\text{Now for the \int sign.}", []),
        (r"\overset{?}{=} b", [("", "z = b", True)]),
        ("= b,", [("", "z = b", True)]),
        (r"&\overset{(1)}{=} b \le c \qquad (3) \nonumber \\", [("", r"z = b \le c", True)]),
        (r"= b \quad \text{(since } a > 0 \text{)} \tag{2}", [("", "z = b", True)]),
        (r"= b + \text{terms independent of } w", [("", r"z = b + \text{const}", True)]),
        (r"\therefore a = b", [("implies", "a = b", False)]),
        (
            r"a = b \iff b = a \Leftarrow a = 1",
            [("", "a = b", False), ("iff", "b = a", False), ("implied", "a = 1", False)],
        ),
        (r"a = 0 \longrightarrow b = 1", [("", "a = 0", False), ("implies", "b = 1", False)]),
        (r"a = 0, \text{ so } b = 1", [("", "a = 0", False), ("implies", "b = 1", False)]),
        (r"x = 1 \pm a", [("", r"x = 1 + a \lor x = 1 - a", False)]),
        ("x = 1, 2", [("", "x = 1 or x = 2", False)]),
        (r"x = 1 \quad y = 2", [("", "x = 1 and y = 2", False)]),
        (r"x \in (-\infty, 1) \cup (2, \infty)", [("", "x < 1 or 2 < x", False)]),
        (r"\begin{aligned} a &= b \\ &\quad + c \end{aligned}", [("", "a = b + c", False)]),
    ],
)
def test_line(text, clauses):
    expected = [(arrow, read(statement), continues) for arrow, statement, continues in clauses]
    assert list(Reader().line(text, n.Symbol("z")).clauses) == expected


def test_brackets_group_statements():
    low, high, far = read("x < 5"), read("x > 3"), read("x > 7")
    text = r"x > 7 \text{ and } \left((x < 5 \text{ and } x > 3) \text{ or } (x > 7)\right)"
    assert read(text) == n.And((far, n.Or((n.And((low, high)), far))))


@pytest.mark.parametrize(
    ("givens", "lines", "known"),
    [
        ([r"w, \mu_1 \in R^{p}"], [], "p ∈ ℕ; w ∈ ℝᵖ; μ₁ ∈ ℝᵖ"),
        ([r"x \in (0, 1]", r"y \in \mathbb{R}_{>0}"], [], "0 < x ≤ 1; y ∈ ℝ; y > 0"),
        (["a, b > 0", "0 < p, q < 1"], [], "a > 0; b > 0; 0 < p < 1; 0 < q < 1"),
        ([r"S \in S^n_{++}"], [], "n ∈ ℕ; S ∈ ℝⁿˣⁿ; S ≻ 0"),
        ([r"A \in R^{n \times n} \text{ symmetric}"], [], "n ∈ ℕ; A ∈ ℝⁿˣⁿ; A = Aᵀ"),
        ([r"A \succ 0", r"y \in R^m", r"x \in R^n"], ["x^T A x"], "m ∈ ℕ; n ∈ ℕ; A ∈ ℝⁿˣⁿ; A ≻ 0; y ∈ ℝᵐ; x ∈ ℝⁿ"),
        ([r"x \sim N(\mu, \Sigma)", r"\mu \in R^D"], [], "D ∈ ℕ; Σ ∈ ℝᴰˣᴰ; x ∼ N(μ, Σ); μ ∈ ℝᴰ"),
        ([r"j \in \{1, \dots, K\}"], [], "K ∈ ℕ; j ∈ {1, …, K}"),
        ([r"\mu_i < \mu_j"], [], "μᵢ < μⱼ"),
        (["p_k > 0"], [r"\sum_{k=1}^K p_k"], "K ∈ ℕ; k ∈ {1, …, K}; pₖ > 0  for all k"),
        (["q_{nk} > 0"], [r"\sum_{n=1}^N q_{nk}"], "N ∈ ℕ; n ∈ {1, …, N}; k ∈ ℕ; qₙₖ > 0  for all n"),
        ([r"a_i \ge 0, \quad i = 1, \dots, N"], [], "N ∈ ℕ; i ∈ {1, …, N}; aᵢ ≥ 0  for all i"),
        ([r"a_1, \dots, a_N \ge 0"], [], "N ∈ ℕ; i ∈ {1, …, N}; aᵢ ≥ 0  for all i"),
        (
            ["p_i > 0", "w_i > 0"],
            [r"\sum_{i=1}^N p_i + \sum_{i=1}^D w_i"],
            "N ∈ ℕ; i ∈ {1, …, N}; D ∈ ℕ; j ∈ {1, …, D}; pᵢ > 0  for all i; wⱼ > 0  for all j",
        ),
        (["TP > 0", "recall := TP/2", "ab > 0"], [], "TP > 0; recall := TP/2; a b > 0"),
        ([r"m_N := \sum_{i=1}^N x_i"], ["m_{N-1}"], "m_N := ∑ᵢ₌₁ᴺ xᵢ"),
        (
            [r"k \in \{1, \dots, P\}", r"s_k := \sum_{n \in C_k} x_n"],
            [],
            "P ∈ ℕ; C₁, …, C_P are the classes; N ∈ ℕ; k ∈ {1, …, P}; sₖ := ∑_(n∈Cₖ) xₙ",
        ),
        (["f(x) = x^2"], [], "f(x) := x²"),
        ([r"\hat\sigma^2 := v"], [], "σ̂² := v; σ̂ := √(σ̂²)"),
        ([r"\Phi \in R^{N \times M}", r"\Phi_{nm} := x_n^m"], [], "N ∈ ℕ; M ∈ ℕ; Φ ∈ ℝᴺˣᴹ; Φ := [xₙᵐ]ₙₘ"),
        (
            [r"m_k := \frac{1}{N_k} \sum_{n \in C_k} x_n"],
            [],
            "C₁, C₂ are the classes; N ∈ ℕ; Nₖ := ∑_(n∈Cₖ) 1; mₖ := (1/Nₖ) ∑_(n∈Cₖ) xₙ",
        ),
    ],
)
def test_givens(givens, lines, known):
    assert "; ".join(map(to_text, reader_for(givens, lines).givens)) == known


@pytest.mark.parametrize(
    ("givens", "text", "shape"),
    [
        ([r"\mu_k \in R^D"], r"\mu_1", "D×1"),
        ([r"\mu_1 \in R^D"], r"\mu_2", "a scalar"),
        ([r"x^{(i)} \in R^D"], "x_j^{(i)}", "a scalar"),
        ([r"w \in R^D"], "w^* - w^{(t)}", "D×1"),
        ([r"w \in R^D"], "w^{t+1} - w^t", "D×1"),
        ([r"w_t \in R^D"], "w_{t+1} - w_t", "D×1"),
        ([r"X \in R^{N \times D}", "G := X^T X"], "G", "D×D"),
        ([r"X \in R^{N \times D}", "S^{-1} = I + X^T X"], "S", "D×D"),
        ([r"w \in R^D", "f(x) := w^T x + b"], r"\nabla f", "D×1"),
        ([r"w \in R^D", "g(z) := z^2"], "g(w)", "D×1"),
        ([r"w \in R^M"], r"w^T \phi(x)", "a scalar"),
        ([r"\mathbf{x} \in R^D", r"x \in R"], r"x \mathbf{x}", "D×1"),
        ([r"x \in R^D", r"x \in R^N"], "x", "N×1"),
        ([r"\mathbf{1} \in R^p"], r"I - \frac1n \mathbf{1}\mathbf{1}^T", "p×p"),
        ([], r"I - \frac1n \mathbf{1}\mathbf{1}^T", "n×n"),
    ],
)
def test_shape(givens, text, shape):
    assert str(reader_for(givens, [text]).read(text).shape) == shape


def test_the_identity_takes_its_size_from_the_line_before():
    reader = reader_for([r"X \in R^{N \times D}"])
    assert reader.line("= I", reader.read("X^T X")).clauses[0].statement.right == n.Identity(n.Symbol("D"))


@pytest.mark.parametrize(
    ("lines", "upper", "inferred"),
    [
        ([r"\sum_i y_i", r"\sum_j x_j y_j", r"\sum_{k=1}^P x_k"], "P", []),
        ([r"\sum_i x_i", r"m \bar x"], "m", ["A sum over i with no limits runs from 1 to m."]),
        ([r"\sum_k p_k"], "K", []),
    ],
)
def test_a_sum_without_limits(lines, upper, inferred):
    reader = reader_for([], lines)
    assert reader.read(lines[0]).upper == n.Symbol(upper)
    assert reader.inferred == inferred
    assert reader.givens.domain((upper, 0)) == "size"


@pytest.mark.parametrize(
    ("givens", "text", "random"),
    [
        ([], "E[aX + b] = aE[X] + b", ["X"]),
        ([], "Var(X + c) = Var(X)", ["X"]),
        ([], "E[uv]", ["u", "v"]),
        ([], "E[c] = c", []),
        ([r"x \sim N(0, 1)"], "E[xY]", ["x"]),
    ],
)
def test_what_is_random(givens, text, random):
    reader = reader_for(givens, [text])
    reader.read(text)
    assert [name for name, _ in reader.givens.laws] == random


def test_a_function_of_a_family_is_not_applied_to_another():
    reader = reader_for([r"H(p) := \sum_i p_i^2"])
    assert isinstance(reader.read("H(p)"), n.Apply)
    with pytest.raises(Unsupported, match="declare it as a vector"):
        reader.read("H(q)")


def test_a_copy_is_independent():
    reader = reader_for([r"w \in R^D"])
    reader.copy().given(r"x_i \in R^D")
    assert reader.read("x_i") == n.Symbol("x_i")
    assert reader.copy().read("w") == reader.read("w")


def test_givens_stay_the_same_object_until_something_is_added():
    reader = reader_for([r"w \in R^D"])
    before = reader.givens
    reader.read("w^T w")
    assert reader.givens is before
    reader.read("w_j")
    assert reader.givens.declarations["j", 0] == Declaration(n.Symbol("j"), "index", n.Symbol("D"))


def test_adopted_records_teach_shapes_and_ranges():
    index, vector = n.Symbol("n"), Shape(n.Symbol("D"), ONE)
    total = n.Fold("sum", index, ONE, n.Symbol("M"), n.Symbol("x", (index,), vector))
    reader = Reader()
    reader.adopt(Definition(n.Symbol("s", (), vector), total))
    assert reader.read(r"\sum_n x_n") == total


@pytest.mark.parametrize(
    "marked",
    [
        "a + §(b",
        "a + b§)",
        "§(a + b]",
        "a +§",
        "a = §= b",
        "a + §* b",
        "§|x",
        r"\frac{a}§",
        r"\frac§{a",
        "x^§",
        "§^2",
        r"\sin§",
        "a §# b",
        r"§\begin{pmatrix} a & b \\ c \end{pmatrix}",
        r"§\begin{cases} a",
        "§= b",
        "§",
    ],
)
def test_malformed_input_is_refused_at_its_place(marked):
    text = marked.replace("§", "")
    with pytest.raises(ReadError) as error:
        read(text)
    assert text[: error.value.position].strip() == marked.partition("§")[0].strip()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\half x", r"\half is not known"),
        (r"\ln(x + 1)^2", r"(\ln(x+1))^2 or \ln((x+1)^2)"),
        ("n/2(a + l)", "or divide by both"),
        (r"2\frac12", r"2 + \frac{1}{2} or"),
        (r"1 + 3 + \dots + n", "no pattern"),
        (r"\nabla (ab)", "may be a or b"),
        (r"\sqrt{x^2} = x \text{ for } x > 0", "state it as a given"),
        (r"\sqrt{x^2} = x \quad (x > 0)", "state it as a given"),
        (r"a = \text{the mean of } x", "where a formula is needed"),
        (r"\mathbf{1}_{\mathbf{1} y}", "is not a size"),
        ("not x > 1", "change what the line says"),
        (r"w \leftarrow w + 1", "cannot be checked"),
    ],
)
def test_what_is_ambiguous_or_unknown_is_not_guessed(text, message):
    with pytest.raises(Unsupported) as error:
        read(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    "unit", ["(", "x+", "x^", "-", r"\sin ", r"\sum_i ", "x/", r"\frac1", r"\text{", "9", "|", "x!"]
)
@pytest.mark.parametrize("length", [19_000, 1_000_000])
def test_input_past_a_limit_is_refused_quickly(unit, length):
    text = unit * (length // len(unit)) + "x"
    start = time.process_time()
    with pytest.raises((OverBudget, ReadError)):
        read(text)
    assert time.process_time() - start < 2


def test_a_part_that_is_read_twice_cannot_nest_without_limit():
    with pytest.raises(OverBudget, match="too much work"):
        read("I[" * 22 + "x" + r" \in A]" * 22)
