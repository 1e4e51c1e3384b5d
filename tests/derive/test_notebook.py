"""The notebook trusts no rule and no author."""

import numpy as np
import pytest
import sympy

import pr_symbolic as pr
from pr_symbolic import ShapeError, Unsupported, Verdict
from pr_symbolic.notation.latex import to_latex
from pr_symbolic.tree import Neg


def test_a_changed_loss_gives_the_right_new_answer_by_the_same_moves():
    d = pr.Derivation()
    d.given("v_i > 0", r"\bar x := \frac{\sum_{i=1}^n v_i x_i}{\sum_{i=1}^n v_i}")
    d.given(r"\bar y := \frac{\sum_{i=1}^n v_i y_i}{\sum_{i=1}^n v_i}")
    loss = d.define(r"L(a, b) := \sum_{i=1}^n v_i (y_i - a x_i - b)^2")
    b = d.stationary(loss, "b").split_sums().recognise(r"\bar x", r"\bar y").solve("b")
    a = d.stationary(loss, "a").split_sums().recognise(r"\bar x").substitute(b).solve("a")
    d.result(a, b)
    assert d.verdict == Verdict.PROVED

    v, x, y = np.random.default_rng(0).uniform(0.5, 3, size=(3, 5))
    values = {
        sympy.IndexedBase(name)[k + 1]: e
        for name, data in zip("vxy", (v, x, y), strict=True)
        for k, e in enumerate(data)
    }
    values |= {sympy.Symbol("xbar"): v @ x / v.sum(), sympy.Symbol("ybar"): v @ y / v.sum()}
    for result in d.results:
        values[result.to_sympy().lhs] = result.to_sympy().rhs.subs(sympy.Symbol("n"), 5).doit().subs(values)
    found = [float(values[sympy.Symbol(name)]) for name in "ab"]
    assert found == pytest.approx(np.polyfit(x, y, 1, w=np.sqrt(v)))


def test_a_faulty_rule_shows_in_the_verdict(d):
    def flip(node, facts):
        return Neg(node)

    d.start("a + b").apply(flip, "Oops.")
    assert [(step.rule, step.verdict) for step in d.steps] == [("flip", Verdict.WRONG)]
    assert d.verdict == Verdict.WRONG


@pytest.mark.parametrize(("form", "verdict"), [("(a - b) (a + b)", Verdict.PROVED), ("(a - b)^2", Verdict.WRONG)])
def test_a_written_line_is_checked(d, form, verdict):
    d.start("a^2 - b^2").rewrite(form, "A trick.")
    assert d.verdict == verdict


def test_a_move_that_changes_nothing_adds_no_step(d):
    line = d.start("a + b")
    assert line.expand().collect().split_sums().factor_out("a") is line
    assert d.steps == []


def test_an_assumption_serves_only_the_lines_that_come_from_it(d):
    zero = d.assume("a = 0", "Given.")
    assert d.deduce("a b = 0", "With it.", using=[zero]).step.verdict == Verdict.PROVED
    assert d.deduce("a b = 0", "Without it.").step.verdict == Verdict.WRONG


def test_a_line_about_one_index_is_not_taken_for_all(d):
    line = d.assume("2 x_k = 0", "Given.", every=()).divide()
    assert line.every == ()
    assert line.sum_over("k", "N").step.verdict == Verdict.WRONG


def test_a_chain_starts_again_after_an_interruption(d):
    line = d.start("(a + b)^2 - a^2").expand().collect()
    d.note("An aside.")
    line.factor()
    assert [step.link for step in d.steps] == ["opens", "continues", "opens"]
    assert to_latex(d.steps[-1].statement) == "(a + b)^2 - a^2 = b (2 a + b)"


@pytest.mark.parametrize(
    ("on", "after"),
    [
        (None, "a b + a = 2 b + 2 c + a c - a"),
        ("left", "a b + a = 2 (b + c) + a (c - 1)"),
        ("right", "a (b + 1) = 2 b + 2 c + a c - a"),
        ("a (c - 1)", "a (b + 1) = 2 (b + c) + a c - a"),
    ],
)
def test_a_move_acts_on_its_target(d, on, after):
    assert to_latex(d.assume("a (b + 1) = 2 (b + c) + a (c - 1)", "Given.").expand(on=on).statement) == after


@pytest.mark.parametrize(("form", "verdict"), [("a^2 + 2 a b", Verdict.PROVED), ("a^2 + a b", Verdict.WRONG)])
def test_a_constant_hides_nothing_that_varies(d, form, verdict):
    d.start("(a + b)^2 + c").drop_constants("a").rewrite(form, "Expand.")
    assert d.verdict == verdict


@pytest.mark.parametrize(
    ("claim", "verdict"), [("(a + b)^2 = a^2 + b^2", Verdict.PROVED), ("a b = b a", Verdict.WRONG)]
)
def test_a_common_mistake_must_be_a_mistake(d, claim, verdict):
    d.mistake("A slip.", claim)
    assert d.verdict == verdict


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"N \bar x = \sum_{i=1}^N x_i", Verdict.PROVED),
        (r"\frac{\partial}{\partial x_k} \bar x^2 = 0", Verdict.WRONG),
        (r"\frac{\partial}{\partial \bar x} q = 0", Verdict.WRONG),
    ],
)
def test_holding_a_symbol_hides_no_dependence(d, claim, verdict):
    d.given(r"q := 3 \bar x")
    d.hold(r"\bar x", "q")
    assert d.deduce(claim, "A claim.").step.verdict == verdict


def test_a_special_case_is_a_condition_of_what_follows(d):
    case = d.suppose("a = 1", "Suppose.")
    d.result(d.define("c", source=d.start("a + b").substitute(case)))
    assert (d.results[0].to_latex(), d.results[0].conditions) == ("c = 1 + b", (case.statement,))


def test_an_export_carries_only_what_it_needs(d):
    d.given(r"q := \bar x + \lambda")
    line = d.define("r := 2 q")
    d.export("from_data", line)
    d.export("from_mean", line, arguments={"mean": r"\bar x", "penalty": r"\lambda"})
    from_data, from_mean = d.exports
    assert pr.to_numpy(d)(x=[1, 3], lambda_=1) == 6
    assert [name for name, _ in from_data.givens.definitions] == [r"\bar{x}", "q"]
    assert [name for name, _ in from_mean.givens.definitions] == ["q"]
    assert [to_latex(premise) for premise in from_mean.givens.premises] == [r"\lambda > 0"]


def test_misuse_is_an_error(d):
    with pytest.raises(Unsupported, match="write it with :="):
        d.define("a > b")
    with pytest.raises(ShapeError):
        d.assume("u = A", "Given.")
    with pytest.raises(Unsupported, match="only an equation"):
        d.start("a").substitute(d.assume("a < b", "Given."))
    with pytest.raises(Unsupported, match="not stated for every"):
        d.assume("x_k = 1", "Given.", every=()).at(k="1")


def test_a_derivation_prints_itself(d):
    d.result(d.start("(a + b)^2").expand())
    assert r"\begin{document}" in d.to_latex()
    assert "a^2 + 2 a b + b^2" in d._repr_markdown_()


def test_an_export_names_its_arguments_after_the_symbols():
    d = pr.Derivation()
    d.given([r"\lambda > 0", r"N \in \mathbb{N}"])
    d.export("f", d.define(r"g := \bar x + \lambda \sum_{i=1}^N i"))
    assert pr.to_numpy(d)(x_bar=1, lambda_=2, N=3) == 13


def test_an_export_needs_a_line():
    with pytest.raises(pr.Unsupported, match="needs one or more lines"):
        pr.Derivation().export("f", "x^2")


def test_a_move_aimed_at_a_part_that_is_not_there_is_refused():
    line = pr.Derivation().start("(a + b)^2 + (a - b)^2")
    assert line.expand(on="(a - b)^2").right != line.right
    with pytest.raises(pr.Unsupported, match="has no part"):
        line.expand(on="(a - c)^2")
