"""The derivations of Bayesian decision and learning arrive at the textbook's formulas, and at no false neighbour."""

import pytest

from pr_symbolic.derive.rules.matching import same

ROOT = r"\sigma_1 \sigma_2 \sqrt{\Delta}"
UPDATE = r"\mu_n = \mu_{n-1} + \frac{\sigma_{n-1}^2}{\sigma_{n-1}^2 + \sigma^2} (x_n - \mu_{n-1})"
TERM = r"\ln(2 \pi \sigma_{kj}^2) + \frac{(x_j - \mu_{kj})^2}{\sigma_{kj}^2}"
SCORE = rf"g_k = \ln P_k - \frac12 \sum_{{j=1}}^p \left({TERM}\right)"
THRESHOLD = r"\frac{(\lambda_{12} - \lambda_{22}) P_2}{(\lambda_{21} - \lambda_{11}) P_1}"
RATIO = r"\frac{p(x \mid C_1)}{p(x \mid C_2)} > " + THRESHOLD
ROOTS = [rf"x = \frac{{(\mu_1 \sigma_2^2 - \mu_2 \sigma_1^2) {s} {ROOT}}}{{\sigma_2^2 - \sigma_1^2}}" for s in "-+"]

# Each row ends with an edit that makes its target false.
TARGETS = [
    ("bayes-rule-error", r"p(C_k \mid x) = \frac{p(x \mid C_k) P_k}{\sum_{j=1}^K p(x \mid C_j) P_j}", " P_j", ""),
    ("bayes-rule-error", r"p(\text{error} \mid x) = 1 - \max_{j=1}^K p(C_j \mid x)", "max", "min"),
    ("bayes-rule-error", r"p(\text{error} \mid x) \le \epsilon_c", r"\le", r"\ge"),
    ("map-boundary-1d", r"x = \frac{\mu_1 + \mu_2}{2} + \delta", r"+ \delta", r"- \delta"),
    ("map-boundary-1d", r"\delta = \frac{\sigma^2}{\mu_1 - \mu_2} \ln\frac{P_2}{P_1}", "{P_2}{P_1}", "{P_1}{P_2}"),
    ("map-boundary-1d", r" \text{ or } ".join(ROOTS), r"- \mu_2", r"+ \mu_2"),
    ("map-boundary-1d", r"\Delta = (\mu_1 - \mu_2)^2 + 2 (\sigma_2 - \sigma_1) (\sigma_2 + \sigma_1) L", "+ 2", "- 2"),
    ("map-boundary-1d", r"L = \ln\frac{P_1 \sigma_2}{P_2 \sigma_1}", "P_1", "P_2"),
    ("bayes-risk", RATIO, ">", "<"),
    ("bayes-risk", r"R_k = 1 - p(C_k \mid x)", "-", "+"),
    ("naive-bayes", SCORE, r"\frac12", ""),
    ("reject-option", r"q^* < \tau", "<", ">"),
    ("reject-option", r"\tau = 1 - \frac{\lambda_r}{\lambda_s}", "1 -", ""),
    ("reject-option", r"q^* \ge \tau", r"\ge", r"\le"),
    ("mle-prior", r"\frac{N_1}{P} - \frac{N - N_1}{1 - P} = 0", "} -", "} +"),
    ("mle-prior", r"\hat P = \frac{N_1}{N}", "{N}", "{N - N_1}"),
    ("mle-gaussian", r"\hat\mu = \frac1N \sum_{n=1}^N x_n", r"\frac1N", ""),
    ("mle-gaussian", r"\hat\Sigma = \frac1N \sum_{n=1}^N (x_n - \hat\mu)(x_n - \hat\mu)^T", "1N", "1{N - 1}"),
    ("bayes-sequential", UPDATE, "x_n -", "x_n +"),
    ("bayes-sequential", r"\frac{1}{\sigma_n^2} = \frac{1}{\sigma_{n-1}^2} + \frac{1}{\sigma^2}", "+", "-"),
    ("bayes-sequential", r"\mu_n = \frac{n \sigma_0^2 m + \sigma^2 \mu_0}{n \sigma_0^2 + \sigma^2}", "{n ", "{"),
    ("bayes-predictive", r"p(x \mid D) = \mathcal{N}(x \mid \mu_\theta, \sigma^2 + \sigma_\theta^2)", "+", "-"),
    ("density-basics", "E[k] = N P", "N ", ""),
    ("density-basics", r"\operatorname{Var}[\frac{k}{N}] = \frac{P (1 - P)}{N}", ")}{N}", ")}{N^2}"),
    ("density-basics", r"\hat p = \frac{k}{N V}", "N V", "V"),
    ("knn-density", r"\hat p = \frac{k \Gamma(p/2 + 1)}{N \pi^{p/2} r^p}", " + 1", ""),
    ("knn-density", r"\int_{a+b}^{a+c} \frac{k}{2 N (t - a)} \, dt = \frac{k}{2 N} \ln\frac{c}{b}", r"\ln", ""),
    ("histogram-density", r"\hat p_m = \frac{k_m}{N h}", "N h", "N^2 h"),
    ("histogram-density", "A = 1", "1", "h"),
    ("kernel-density", r"\hat p = \frac{1}{N h^p} \sum_{n=1}^N K(\frac{x - x_n}{h})", "h^p", "h"),
    ("kernel-density", r"\int_{\mathbb{R}^p} \hat p \, dx = 1", "= 1", "= h^p"),
]


def arrives_at(derivation, latex):
    target = derivation.reader.copy().read(latex)
    return any(same(result.statement, target, derivation.facts) for result in derivation.results)


@pytest.mark.parametrize(("name", "target", "old", "new"), TARGETS)
def test_it_arrives_at_the_target(derive, name, target, old, new):
    assert arrives_at(derive(name), target)
    assert not arrives_at(derive(name), target.replace(old, new))


@pytest.mark.parametrize(
    ("name", "condition"),
    [
        ("map-boundary-1d", r"\Delta \ge 0"),
        ("bayes-risk", r"\lambda_{21} > \lambda_{11}"),
        ("reject-option", r"\tau \le \frac1K"),
    ],
)
def test_a_result_states_its_condition(derive, name, condition):
    derivation = derive(name)
    assert any(derivation.reader.copy().read(condition) in result.conditions for result in derivation.results)
