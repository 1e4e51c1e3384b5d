"""Working as students really write it. The fair marks are model-labelled, and None is a flag."""

import pytest

from pr_symbolic.checking.grading.exercise import Exercise, parse_exercise, shipped
from pr_symbolic.checking.grading.submissions import Upload
from pr_symbolic.render.feedback import Row, assess

LOSS = r"J(w) := \sum_{i=1}^n (y_i - w x_i)^2 + \lambda w^2"
BEST = r"\frac{\sum_i x_i y_i}{\sum_i x_i^2 + \lambda}"
FLAT = r"-2 \sum_i x_i (y_i - w x_i) + 2 \lambda w = 0"
PLAIN = r"\frac{\sum_i x_i y_i}{\sum_i x_i^2}"
RIDGE = Exercise("Ridge", 8, (r"\lambda > 0", LOSS, r"\frac{dJ}{dw} = 0"), (f"w = {BEST}",))

SAMPLE = (r"x_i \sim \mathcal{N}(\mu, \sigma^2)", r"\bar x := \frac1n \sum_{i=1}^n x_i")
MOMENT = Exercise("Moment", 8, SAMPLE, (r"E[\bar x^2] = \mu^2 + \frac{\sigma^2}{n}",))
SPLIT = r"E[\bar x^2] = Var(\bar x) + \mu^2"

FISHER = parse_exercise(shipped()["fisher"])
EIGEN = r"S_b w = \lambda S_w w"
DIRECTION = r"S_w^{-1} (\mu_1 - \mu_2)"

DATA = (r"X \in R^{N \times D}", r"y \in R^N", r"w \in R^D", r"\nabla_w \|y - X w\|^2 = 0")
NORMAL = "X^T X w = X^T y"
SOLVED = "w = (X^T X)^{-1} X^T y"
SQUARES = Exercise("Least squares", 8, DATA, (SOLVED,))

WORDS = [
    (SQUARES, f"{NORMAL} (normal equations)\n当 X^T X 可逆时，{SOLVED}  (final answer)", 8),
    (SQUARES, f"{NORMAL}\n{SOLVED} (lambda alpha)", None),
    (RIDGE, f"Step 1: take the derivative and set it equal to 0\n{FLAT}\nStep 2: solve for w\nw = {BEST}\nQED", 8),
    (RIDGE, f"Setting the derivative to zero gives {FLAT}\nDivide by 2.\nSo the answer is w = {BEST}", 8),
    (RIDGE, f"J(w) is convex, so set dJ/dw = 0.\n{FLAT}\nThen w = {BEST}, which is the minimum.", 8),
    (RIDGE, f"Setting the derivative to zero gives {FLAT}\nSo the answer is w = {PLAIN}", 4),
    (RIDGE, f"{FLAT}\nw = {BEST} divided by 2", None),
    (RIDGE, f"张三 2023001\n第一题\n对w求导：\n{FLAT}\n解得：w = {BEST}\n证毕", 8),
    (RIDGE, f"1. {FLAT}\n2. w = {BEST}", 8),
    (RIDGE, "Let S = \\sum_i x_i^2 and P = \\sum_i x_i y_i.\n(S + lambda) w = P\nso w = P/(S + lambda)", 8),
    (RIDGE, f"令 ${FLAT}$，解得 $w = {BEST}$。", 8),
    (RIDGE, f"Let $w - {BEST} = 0$. So $w = {BEST}$.", 0),
    (MOMENT, rf"$${SPLIT}$$ which equals $$\sigma^2/n + \mu^2$$", 8),
    (MOMENT, rf"$${SPLIT}$$ which equals $$\sigma^2 + \mu^2$$", 4),
]
CASES = [
    (SQUARES, rf"${NORMAL}$. Since $X^T X \succ 0$, ${SOLVED}$.", 8),
    (SQUARES, rf"${NORMAL}$. Since $y^T X w < 0$, ${SOLVED}$.", 5.33),
    (MOMENT, rf"For $n \ge 2$, $${SPLIT} = \sigma^2/n + \mu^2$$", 8),
    (MOMENT, rf"$${SPLIT} = \sigma^2/n + \mu^2 \quad \text{{for }} n \ge 2$$", 8),
    (MOMENT, rf"$E[x_i x_j] = \mu^2$ for $i \ne j$. So ${SPLIT} = \sigma^2/n + \mu^2$.", 8),
    (MOMENT, rf"$E[x_i x_j] = \mu$ for $i \ne j$. So ${SPLIT} = \sigma^2/n + \mu^2$.", 5.33),
    (RIDGE, rf"${FLAT}$, so $w = {BEST}$. If $\lambda = 0$ we get $w = {PLAIN}$.", 8),
    (RIDGE, rf"${FLAT}$, so $w = {BEST}$. With $n = 1$, $x_1 = 1$, $y_1 = 2$, $\lambda = 1$ we get $w = 1$.", 8),
    (RIDGE, rf"If $\lambda = 0$, $\sum_i x_i (y_i - w x_i) = 0$ and $w = {PLAIN}$.", 0),
]
NAMES = [
    (SQUARES, rf"Recall $\nabla_w a^T w = a$. So ${NORMAL}$ and ${SOLVED}$.", None),
    (RIDGE, rf"${FLAT}$, hence $\hat w = {BEST}$", 8),
    (RIDGE, rf"${FLAT}$, hence $\hat w = {PLAIN}$", 4),
    (RIDGE, rf"At the optimum, $\sum_i x_i (y_i - w^* x_i) = \lambda w^*$, so $w^* = {BEST}$", 8),
    (RIDGE, rf"Let $\hat w = {BEST}$. From ${FLAT}$ we get $w = \hat w$.", 8),
]
BEST_ONE = r"\arg\min_w J(w)"
OPTIMA = [
    (RIDGE, f"w^* = {BEST_ONE}\n{FLAT}\nw^* = {BEST}", 8),
    (RIDGE, f"w^* = {BEST_ONE}\n{FLAT}\nw^* = {PLAIN}", 4),
    (RIDGE, f"v := \\arg\\min_{{w \\in R}} 2 J(w)\n{FLAT}\nv = {BEST}", 8),
    (RIDGE, f"{FLAT}\nw = {BEST_ONE} = {BEST}", 8),
    (RIDGE, f"{FLAT}\n{BEST_ONE} = {PLAIN}", 4),
    (RIDGE, f"\\hat w = \\arg\\max_w p(w \\mid y)\n{FLAT}\n\\hat w = {BEST}", 8),
    (RIDGE, f"w^* = \\arg\\max_w J(w)\n{FLAT}\nw^* = {BEST}", None),
    (RIDGE, f"w = {BEST_ONE}\nw = {BEST}", None),
    (RIDGE, f"(\\hat w, \\hat c) = \\arg\\min_{{w, c}} J(w) + c^2\n{FLAT}\n\\hat w = {BEST}", 8),
]
INVERSES = [
    (SQUARES, f"{NORMAL}\nw = inv(X'*X)*X'*y", 8),
    (SQUARES, f"{NORMAL}\nw = 2*inv(X'*X)*X'*y", 4),
    (SQUARES, "X.T @ X @ w = X.T @ y\nw = np.linalg.inv(X.T @ X) @ X.T @ y", 8),
    (SQUARES, f"{NORMAL}\nw = \\operatorname{{inv}}\\left(inv(inv(X^T X))\\right)^T X^T y", 8),
    (SQUARES, f"{NORMAL}\n{SOLVED} = X^+ y", 8),
    (SQUARES, f"{NORMAL}\nw = X^\\dagger y", 8),
    (SQUARES, f"{NORMAL}\nw = pinv(X) y", 8),
    (SQUARES, f"{NORMAL}\nw = -X^+ y", 4),
    (SQUARES, f"{NORMAL}\nw = softmax(y) X^T y", None),
    (SQUARES, f"{NORMAL}\nw = \\frac{{X^T y}}{{X^T X}}", 4),
    (SQUARES, f"{NORMAL}\nw = X", 1),
]
RATE = Exercise(
    "Rate", 8, ("x_i > 0", r"\frac{d}{dr} \sum_{i=1}^n (\ln r - r x_i) = 0"), (r"r = n / \sum_{i=1}^n x_i",)
)
UNDEFINED = [
    (RATE, "n/r - \\sum_i x_i = 0\nr = 1/\\bar x", 8),
    (RATE, "n/r - \\sum_i x_i = 0\nr = \\bar x", 4),
    (RATE, "\\bar x = \\sum_i x_i\nn/r - \\bar x = 0\nr = n/\\bar x", 8),
    (RATE, "n/r - \\sum_i x_i = 0\nr = n/S", None),
    (RATE, r"$n/r = \sum_i x_i$, so $r = 1/\bar x$. For example, two waits of 4 give $r = 1/4$.", None),
    (RIDGE, f"{FLAT}\nw = {BEST}  QED", 8),
    (RIDGE, f"{FLAT}\nw = {BEST}\nw_{{OLS}} = {PLAIN}", 8),
]
DIRECTIONS = [
    (FISHER, f"{EIGEN}\nw = c S_w (\\mu_1 - \\mu_2)", 4),
    (FISHER, f"{EIGEN}\nw = c {DIRECTION}", 8),
    (FISHER, f"{EIGEN}\nw = {DIRECTION}", 8),
    (FISHER, rf"${EIGEN}$. 不妨令 $S_b w = \lambda (\mu_1 - \mu_2)$，得 $w = {DIRECTION}$", 8),
    (FISHER, rf"${EIGEN}$. Let $R = (\mu_1 - \mu_2)^T w$, so $w = \frac{{R}}{{\lambda}} {DIRECTION}$", 8),
    (FISHER, f"S_b w = 2 \\lambda S_w w\nw = c {DIRECTION}", 4),
    (FISHER, f"w = c {DIRECTION}\nw \\propto {DIRECTION}", None),
]


@pytest.mark.parametrize(
    ("task", "working", "points"), [*WORDS, *CASES, *NAMES, *OPTIMA, *INVERSES, *UNDEFINED, *DIRECTIONS]
)
def test_the_mark_is_the_fair_one(task, working, points):
    row = assess(task, (Row("student"), [Upload("work.md" if "$" in working else "work.txt", working.encode())]))[0]
    assert row.points == points, row.feedback
