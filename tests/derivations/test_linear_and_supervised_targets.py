"""The topics on linear discriminants and on supervised learning arrive at the textbook's formulas."""

import pytest

from pr_symbolic.derive.records import Remark
from tests.derivations.test_core_targets import result_like

MISTAKES = r"\sum_{n : a^T y_n \le 0}"
SCATTER = r"\sum_i (x_i - \bar x)(x_i - \bar x)^T"
SAMPLES = r"N \ge \frac{1}{2 \epsilon^2} \ln\frac{2 M}{\delta}"
SURE = r"2 M e^{-2 N \epsilon^2} \le \delta"
TARGETS = {
    "linear-discriminant": ["w^T (u - v) = 0", r"r = \frac{f(x)}{\|w\|}", r"r_0 = \frac{w_0}{\|w\|}"],
    "perceptron-batch": [rf"\nabla_a J = -{MISTAKES} y_n", rf"a^+ = a + \eta {MISTAKES} y_n"],
    "perceptron-serial": [
        r"a^+ = a + \eta y",
        r"k \eta \gamma \le \|a\| \le \sqrt{k (\eta^2 R^2 + 2 \eta b)}",
        r"k \le \frac{R^2 + 2 b / \eta}{\gamma^2}",
        r"k \le \frac{R^2}{\gamma^2}",
        r"\frac{a^T y}{\|y\|} = \frac{b}{\|y\|}",
    ],
    "svm-margin": [r"\rho = \frac{2}{\|w\|}", r"P = \frac12 \|w\|^2", r"t_n (w^T x_n + w_0) - 1 \ge 0"],
    "lagrange-kkt": [
        r"\nabla_x f + \lambda \nabla_x g = 0",
        r"g(x) \le 0",
        r"\lambda \ge 0",
        r"\lambda g(x) = 0",
        r"\lambda = \max\left(0, \frac{a^T c - b}{a^T a}\right)",
        r"x = c - \lambda a",
    ],
    "risk-minimisation": [
        r"E[R_{\text{emp}}] = R",
        r"c = \bar y",
        r"c = \frac{\bar y}{1 + \lambda}",
        r"\sum_i |y_i - c| \ge \sum_i |y_i - m|",
    ],
    "least-squares-multiple": [
        r"\nabla_a J = -\frac2m X (y - X^T a)",
        "X X^T a = X y",
        "a = (X X^T)^{-1} X y",
        rf"w = \left({SCATTER}\right)^{{-1}} \sum_i (x_i - \bar x)(y_i - \bar y)",
        r"a_0 = \bar y - w^T \bar x",
    ],
    "sigmoid-logit": [
        r"\frac{dy}{dz} = y(z) (1 - y(z))",
        "y(-z) = 1 - y(z)",
        r"\ln\frac{y(z)}{1 - y(z)} = z",
        "w^T x + b > 0",
        r"y(w^T x + b) > \frac12",
    ],
    "logistic-gradient": [
        r"J = -\sum_i [y_i \ln h_i + (1 - y_i) \ln(1 - h_i)]",
        r"\nabla_\theta J = \sum_i (h_i - y_i) x_i",
        r"\nabla_\theta^2 J = \sum_i h_i (1 - h_i) x_i x_i^T",
        r"\theta^+ = \theta - \eta \sum_i (h_i - y_i) x_i",
        r"\nabla_\theta J + \nabla_\theta Q = \sum_i (h_i - y_i) x_i + \frac{\theta}{\sigma_0^2}",
    ],
    "decision-tree": [r"H \le \log_2 K", r"\text{Gain} \ge 0", r"\text{Gini} = 1 - \sum_k p_k^2"],
    "multiclass-lda": [
        r"S_w^{-1} S_b W = W \Lambda",
        r"\operatorname{rank}(S_b) \le K - 1",
        r"\sum_n (x_n - m)(x_n - m)^T = S_w + S_b",
    ],
    "pca": [r"\Sigma w = \lambda w", r"V = \lambda", r"\varepsilon = \sum_{j=r+1}^D \lambda_j"],
    "hoeffding-pac": [r"P \le 2 M e^{-2 N \epsilon^2}", SAMPLES, SURE],
    "adaboost": [
        r"\alpha = \frac12 \ln\frac{1 - \epsilon}{\epsilon}",
        r"Z_m = 2 \sqrt{\epsilon_m (1 - \epsilon_m)}",
        r"w^+_i = \frac{w_i}{Z} e^{-\alpha y_i G_i}",
        r"\frac1N \sum_i \mathbb{I}(y_i f_i \le 0) \le \prod_m Z_m",
        r"\prod_m Z_m \le \exp\left(-2 \sum_m \left(\frac12 - \epsilon_m\right)^2\right)",
    ],
}


@pytest.mark.parametrize(("name", "target"), [(name, target) for name, found in TARGETS.items() for target in found])
def test_it_arrives_at_the_target(derive, name, target):
    assert result_like(derive(name), target)


@pytest.mark.parametrize(
    ("name", "neighbour"),
    [
        ("linear-discriminant", r"r_0 = -\frac{w_0}{\|w\|}"),
        ("perceptron-batch", rf"a^+ = a - \eta {MISTAKES} y_n"),
        ("perceptron-serial", r"k \le \frac{R^2 + 2 b \eta}{\gamma^2}"),
        ("svm-margin", r"\rho = \frac{1}{\|w\|}"),
        ("lagrange-kkt", r"x = c + \lambda a"),
        ("risk-minimisation", r"c = \frac{\bar y}{1 - \lambda}"),
        ("least-squares-multiple", r"\nabla_a J = -2 X (y - X^T a)"),
        ("sigmoid-logit", r"\frac{dy}{dz} = y(z) (1 + y(z))"),
        ("logistic-gradient", r"\nabla_\theta J = \sum_i (y_i - h_i) x_i"),
        ("decision-tree", r"\text{Gini} = \sum_k p_k^2"),
        ("multiclass-lda", r"S_w S_b W = W \Lambda"),
        ("pca", r"\varepsilon = \sum_{j=r}^D \lambda_j"),
        ("hoeffding-pac", SAMPLES.replace(r"\ge", r"\le")),
        ("adaboost", r"\alpha = \ln\frac{1 - \epsilon}{\epsilon}"),
    ],
)
def test_it_does_not_arrive_at_a_false_neighbour(derive, name, neighbour):
    assert not result_like(derive(name), neighbour)


@pytest.mark.parametrize(
    ("name", "place", "condition"),
    [
        ("perceptron-batch", 0, r"a^T y_n \ne 0"),
        ("perceptron-serial", 2, r"u^T y \ge \gamma"),
        ("perceptron-serial", 3, "b = 0"),
        ("risk-minimisation", 1, r"\lambda = 0"),
        ("least-squares-multiple", 2, r"\det(X X^T) \ne 0"),
        ("sigmoid-logit", 3, r"y(w^T x + b) > \frac12"),
        ("sigmoid-logit", 4, "w^T x + b > 0"),
        ("hoeffding-pac", 1, SURE),
        ("hoeffding-pac", 2, SAMPLES),
    ],
)
def test_a_result_states_its_condition(derive, name, place, condition):
    derivation = derive(name)
    assert derivation.reader.copy().read(condition) in result_like(derivation, TARGETS[name][place]).conditions


@pytest.mark.parametrize("name", ["perceptron-batch", "least-squares-multiple", "decision-tree", "multiclass-lda"])
def test_a_common_slip_in_algebra_is_refuted(derive, name):
    assert any(isinstance(item, Remark) and item.counterexample for item in derive(name).items)
