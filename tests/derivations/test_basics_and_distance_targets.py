"""The first two chapters arrive at the textbook's formulas, and at no false neighbour."""

import pytest

from pr_symbolic.derive.records import Remark
from tests.derivations.test_core_targets import result_like

FORM = r"(x_1 - x_2)^T \Sigma_x^{-1} (x_1 - x_2)"
PAIRS = r"\sum_{i=1}^N \sum_{j=1}^N y_i (1 - y_j) \left([s_i > s_j] + \frac12 [s_i = s_j]\right)"
QUADRIC = (
    r"x^T (\Sigma_1^{-1} - \Sigma_2^{-1}) x + 2 (\Sigma_2^{-1} \mu_2 - \Sigma_1^{-1} \mu_1)^T x"
    r" + \mu_1^T \Sigma_1^{-1} \mu_1 - \mu_2^T \Sigma_2^{-1} \mu_2"
)
RADIUS = r"\frac{c_1 c_2}{(c_2 - c_1)^2} (\mu_1 - \mu_2)^T \Sigma^{-1} (\mu_1 - \mu_2)"
LEFT_OUT = r"\frac1N \sum_{n=1}^N \left(\frac{t_n - \hat t_n}{1 - h_n}\right)^2"
SCORE = r"\left(x_n^T y - \frac12 x_n^T x_n\right)"

# Each row ends with an edit that makes its target false.
TARGETS = [
    ("vector-geometry", r"\cos\theta = \frac{x^T y}{\|x\| \|y\|}", r"\|x\| ", ""),
    ("vector-geometry", r"x_0 = \frac{x^T y}{y^T y} y", "{y^T y}", "{x^T x}"),
    ("vector-geometry", "y^T r_x = 0", "y^T", "x^T"),
    ("vector-geometry", r"\|r_x\|^2 = x^T x - \frac{(x^T y)^2}{y^T y}", "-", "+"),
    ("polynomial-ridge", r"w = (\Phi^T \Phi + \lambda I)^{-1} \Phi^T t", "+", "-"),
    (
        "cross-validation",
        r"CV = \frac1K \sum_{k=1}^K \frac{1}{N_k} \sum_{n \in T_k} (t_n - \phi_n^T w_k)^2",
        "w_k",
        "w",
    ),
    ("cross-validation", r"\mathrm{CV}_{\mathrm{LOO}} = " + LEFT_OUT, "1 - h", "1 + h"),
    ("classification-metrics", r"\text{accuracy} = \frac{TP + TN}{TP + TN + FP + FN}", "{TP + TN}", "{TP}"),
    ("classification-metrics", r"\text{precision} = \frac{TP}{TP + FP}", "FP", "FN"),
    ("classification-metrics", r"\text{recall} = \frac{TP}{TP + FN}", "FN", "FP"),
    ("classification-metrics", r"F(a) = \frac{(a^2 + 1) TP}{(a^2 + 1) TP + a^2 FN + FP}", "FN + FP", "FP + FN"),
    ("classification-metrics", r"F_1 = \frac{2 TP}{2 TP + FP + FN}", "2 TP +", "TP +"),
    ("roc-pr-auc", r"AUC = \frac{1}{N_+ N_-} " + PAIRS, r"\frac12", ""),
    ("roc-pr-auc", r"\text{precision} = \frac{P_+ TPR}{P_+ TPR + (1 - P_+) FPR}", "(1 - P_+)", "P_+"),
    ("mean-prototype", r"J(z) = J(\mu_k) + N_k \|z - \mu_k\|^2", "N_k", ""),
    ("mean-prototype", r"z = \mu_k", "=", "= N_k"),
    *(("distances", rf"d_{k}(x, z) \le d_{k}(x, y) + d_{k}(y, z)", r"\le", r"\ge") for k in "E1w"),
    ("nearest-neighbour", r"\arg\min_{n=1}^N \|y - x_n\| = \arg\max_{n=1}^N " + SCORE, "max", "min"),
    ("whitening", r"W_1 = \Phi^T", "^T", ""),
    ("whitening", r"W_1 \Sigma_x W_1^T = \Lambda", r"\Lambda", "I"),
    ("whitening", r"\|W_1 x\| = \|x\|", "W_1", "W"),
    ("whitening", r"W = \Lambda^{-1/2} \Phi^T", "-1/2", "-1"),
    ("whitening", r"W \Sigma_x W^T = I", "I", r"\Lambda"),
    ("mahalanobis", r"W^T W = \Sigma_x^{-1}", "W^T W", "W W^T"),
    ("mahalanobis", rf"\|W x_1 - W x_2\|^2 = {FORM}", "^{-1}", ""),
    ("mahalanobis", rf"d_M = \sqrt{{{FORM}}}", r"\sqrt", ""),
    ("mahalanobis", r"(A x_1 - A x_2)^T (A \Sigma_x A^T)^{-1} (A x_1 - A x_2) = d_M^2", "d_M^2", "d_M"),
    ("micd-boundary", "g(x) = " + QUADRIC, "+ 2", "- 2"),
    ("micd-boundary", r"(\mu_2 - \mu_1)^T \Sigma^{-1} \left(x - \frac{\mu_1 + \mu_2}{2}\right) = 0", "^{-1}", ""),
    ("micd-boundary", r"(x - m)^T \Sigma^{-1} (x - m) = " + RADIUS, ")^2", ")"),
    ("micd-boundary", r"m = \frac{c_2 \mu_1 - c_1 \mu_2}{c_2 - c_1}", "{c_2 - c_1}", "{c_1 - c_2}"),
    ("micd-boundary", r"c_1 c_2 g(x) = (c_2 - c_1) (x - \mu_1)^T \Sigma^{-1} (x - \mu_1)", "c_2 - c_1", "c_1 - c_2"),
]


@pytest.mark.parametrize(("name", "target", "old", "new"), TARGETS)
def test_it_arrives_at_the_target(derive, name, target, old, new):
    assert result_like(derive(name), target)
    assert not result_like(derive(name), target.replace(old, new))


@pytest.mark.parametrize(
    ("name", "condition"),
    [
        ("polynomial-ridge", r"\det(\Phi^T \Phi + \lambda I) \ne 0"),
        ("cross-validation", r"1 - h_n \ne 0"),
        ("mean-prototype", r"N_k \ne 0"),
        ("micd-boundary", r"\Sigma_2 = c_2 \Sigma"),
        ("micd-boundary", r"c_2 - c_1 \ne 0"),
    ],
)
def test_a_result_states_its_condition(derive, name, condition):
    derivation = derive(name)
    assert any(derivation.reader.copy().read(condition) in result.conditions for result in derivation.results)


@pytest.mark.parametrize("name", ["polynomial-ridge", "mean-prototype", "distances", "whitening", "mahalanobis"])
def test_a_common_slip_in_algebra_is_refuted(derive, name):
    assert any(isinstance(item, Remark) and item.counterexample for item in derive(name).items)
