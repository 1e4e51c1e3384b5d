"""The seven core derivations arrive at the textbook's formulas."""

import numpy as np
import pytest
import sympy
from scipy.stats import linregress

from pr_symbolic.derive.rules.matching import same

QUADRIC = r"(x - \mu_1)^T \Sigma_1^{-1} (x - \mu_1) - (x - \mu_2)^T \Sigma_2^{-1} (x - \mu_2)"
TARGETS = {
    "least-squares": [
        r"a = \frac{\sum_i x_i y_i - n \bar x \bar y}{\sum_i x_i^2 - n \bar x^2}",
        r"b = \bar y - a \bar x",
        r"\frac{\partial a}{\partial y_k} = \frac{x_k - \bar x}{\sum_i (x_i - \bar x)^2}",
    ],
    "med-boundary": [
        r"g(x) = 2 (\mu_2 - \mu_1)^T \left(x - \frac{\mu_1 + \mu_2}{2}\right)",
        r"(\mu_2 - \mu_1)^T \left(x - \frac{\mu_1 + \mu_2}{2}\right) = 0",
        r"w = \mu_1 - \mu_2",
    ],
    "map-boundary": [
        QUADRIC + r" = 2 \ln\frac{P_1}{P_2} + \ln\frac{|\Sigma_2|}{|\Sigma_1|}",
        "w^T x + w_0 = 0",
        r"w = \Sigma^{-1} (\mu_1 - \mu_2)",
        r"w_0 = -\frac12 w^T (\mu_1 + \mu_2) + \ln\frac{P_1}{P_2}",
    ],
    "mle-covariance-bias": [
        r"E[\hat\mu] = \mu",
        r"\operatorname{Cov}[\hat\mu] = \frac1N \Sigma",
        r"E[\hat\Sigma] = \frac{N - 1}{N} \Sigma",
        r"E[\hat\Sigma] - \Sigma = -\frac1N \Sigma",
        r"\tilde\Sigma = \frac{N}{N - 1} \hat\Sigma",
        r"E[\tilde\Sigma] = \Sigma",
    ],
    "bayes-gaussian-mean": [
        r"\mu_\theta = \frac{N \sigma_0^2}{N \sigma_0^2 + \sigma^2} m + \frac{\sigma^2}{N \sigma_0^2 + \sigma^2} \mu_0",
        r"\sigma_\theta^2 = \frac{\sigma_0^2 \sigma^2}{N \sigma_0^2 + \sigma^2}",
        r"\mu_\theta - m = q (\mu_0 - m)",
        r"\lim_{N \to \infty} q = 0",
        r"\lim_{\sigma_0 \to \infty} q = 0",
    ],
    "fisher": [
        r"S_b w = \lambda S_w w",
        r"w \propto S_w^{-1} (\mu_1 - \mu_2)",
        r"J(w^*) = (\mu_1 - \mu_2)^T S_w^{-1} (\mu_1 - \mu_2)",
        r"f(x) = (\mu_1 - \mu_2)^T S_w^{-1} (x - \mu)",
    ],
    "svm-kkt": [
        r"w = \sum_n \alpha_n t_n x_n",
        r"\sum_n \alpha_n t_n = 0",
        r"\alpha_n \ge 0",
        r"t_n (w^T x_n + w_0) - 1 \ge 0",
        r"\alpha_n [t_n (w^T x_n + w_0) - 1] = 0",
        r"W = \sum_n \alpha_n - \frac12 \sum_n \sum_m \alpha_n \alpha_m t_n t_m x_n^T x_m",
        "w_0 = t_s - w^T x_s",
        r"\|w\|^2 = \sum_n \alpha_n",
        r"\alpha_n \le C",
    ],
}


def result_like(derivation, latex):
    target = derivation.reader.copy().read(latex)
    return next((result for result in derivation.results if same(result.statement, target, derivation.facts)), None)


@pytest.mark.parametrize(("name", "target"), [(name, target) for name, found in TARGETS.items() for target in found])
def test_it_arrives_at_the_target(derive, name, target):
    assert result_like(derive(name), target)


@pytest.mark.parametrize(
    ("name", "neighbour"),
    [
        ("least-squares", r"b = \bar y + a \bar x"),
        ("med-boundary", r"w = \mu_2 - \mu_1"),
        ("map-boundary", QUADRIC + r" = 2 \ln\frac{P_2}{P_1} + \ln\frac{|\Sigma_2|}{|\Sigma_1|}"),
        ("mle-covariance-bias", r"E[\hat\Sigma] = \frac{N}{N - 1} \Sigma"),
        ("fisher", r"w \propto S_w (\mu_1 - \mu_2)"),
        ("svm-kkt", r"\alpha_n \ge C"),
    ],
)
def test_it_does_not_arrive_at_a_false_neighbour(derive, name, neighbour):
    assert not result_like(derive(name), neighbour)


@pytest.mark.parametrize(
    ("name", "place", "condition"),
    [
        ("least-squares", 0, r"\sum_{i=1}^n x_i^2 - n \bar x^2 \ne 0"),
        ("map-boundary", 1, r"\Sigma_1 = \Sigma"),
        ("map-boundary", 2, r"\Sigma_2 = \Sigma"),
        ("mle-covariance-bias", 4, r"N - 1 \ne 0"),
        ("fisher", 1, r"\lambda \ne 0"),
        ("svm-kkt", 6, r"\alpha_s > 0"),
    ],
)
def test_a_result_states_its_condition(derive, name, place, condition):
    derivation = derive(name)
    assert derivation.reader.copy().read(condition) in result_like(derivation, TARGETS[name][place]).conditions


def test_the_slope_in_sympy_gives_the_right_number(derive):
    x, y = np.array([0.0, 1.0, 3.0, 4.0]), np.array([1.0, 2.0, 2.0, 7.0])
    slope = derive("least-squares").results[0].to_sympy().rhs.subs(sympy.Symbol("n"), 4).doit()
    values = {sympy.IndexedBase(name)[k + 1]: data[k] for name, data in (("x", x), ("y", y)) for k in range(4)}
    values |= {sympy.Symbol("xbar"): x.mean(), sympy.Symbol("ybar"): y.mean()}
    assert float(slope.subs(values)) == pytest.approx(linregress(x, y).slope)


def test_fisher_s_labels_are_the_classes(derive):
    export = next(export for export in derive("fisher").exports if export.name == "fisher_direction")
    assert export.givens.domain(dict(export.arguments)["labels"].key) == "classes"
