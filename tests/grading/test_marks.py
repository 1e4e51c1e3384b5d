"""The rule for the marks, on honest, unusual and dishonest working. A mark of None is a flag."""

import pytest

from pr_symbolic.checking.grading.exercise import Exercise, Milestone, parse_exercise, shipped
from pr_symbolic.checking.grading.submissions import Upload
from pr_symbolic.render.feedback import Row, assess


def marked(exercise, working, name="work.txt"):
    text = working if isinstance(working, str) else "\n".join(working)
    return assess(exercise, (Row("student"), [Upload(name, text.encode())]))[0]


def exercise(given, *answer, milestones=()):
    return Exercise("Exercise", 8, tuple(given), answer, milestones)


MEANS = [r"\bar x := \frac1n \sum_{i=1}^n x_i", r"\bar y := \frac1n \sum_{i=1}^n y_i"]
LOSS = r"L(a, b) := \sum_{i=1}^n (y_i - a x_i - b)^2"
FLAT = r"\frac{\partial L}{\partial b} = 0"
ANSWER = r"b = \bar y - a \bar x"
INTERCEPT = exercise([*MEANS, LOSS, FLAT], ANSWER)
SLOPE = r"\frac{\partial L}{\partial b} = -2 \sum_{i=1}^n (y_i - a x_i - b)"
NORMAL = r"\sum_{i=1}^n (y_i - a x_i - b) = 0"
SPLIT = r"\sum_{i=1}^n y_i - a \sum_{i=1}^n x_i - n b = 0"
ROUTE = [SLOPE, NORMAL, SPLIT]


@pytest.mark.parametrize(
    "working",
    [
        [*ROUTE, ANSWER],
        [FLAT, *ROUTE, r"\bar y - a \bar x = b"],
        [NORMAL, r"b = \frac1n \sum_{j=1}^n (y_j - a x_j)"],
        [
            SPLIT,
            r"\Rightarrow n b = n \bar y - a n \bar x",
            r"\iff b = \frac{n \bar y - a n \bar x}{n} = \bar y - a \bar x",
        ],
        [r"0 = \frac{\partial L}{\partial b} = -2 n (\bar y - a \bar x - b)", r"\boxed{b = -\bar x a + \bar y}"],
        [r"r_i := y_i - a x_i", r"\sum_{i=1}^n (r_i - b) = 0", r"b = \frac1n \sum_{i=1}^n r_i"],
        [r"S = \sum_{i=1}^n x_i, T = \sum_{i=1}^n y_i", "T - a S - n b = 0", r"b = \frac{T - a S}{n}"],
        [r"Let u = \bar y - a \bar x", r"L(a, b) = L(a, u) + n (b - u)^2", "2 n (b - u) = 0", "so b = u"],
        [r"\text{let } S = \sum_{i=1}^n x_i = n \bar x", r"n \bar y - a S = n b", ANSWER],
        [r"\sum_{i=1}^n x_i =: S", r"n \bar y - a S = n b", ANSWER],
        [*MEANS, LOSS, FLAT, *ROUTE, ANSWER],
        r"For $(x_i, y_i)$, $i = 1, \dots, n$, $a \in \mathbb{R}$: $$\sum_i e_i = 0$$ where $e_i = y_i - a x_i - b$."
        f" So ${ANSWER}$.",
        ["Name: Ada Lovelace", "Question 1", *ROUTE, r"n \ne 0", r"a \ne 0", f"Answer: {ANSWER}"],
        [*ROUTE, ANSWER, r"\frac{\partial^2 L}{\partial b^2} = 2 n > 0"],
    ],
)
def test_any_valid_route_earns_full_marks(working):
    row = marked(INTERCEPT, working)
    assert (row.points, row.first_wrong) == (8, None), row.feedback


@pytest.mark.parametrize(
    "working",
    [
        [],
        [FLAT],
        [*MEANS, LOSS, FLAT],
        ["c = c"],
        ["b = b"],
        [r"\bar y - a \bar x = \bar y - a \bar x"],
        [r"b := \bar y - a \bar x"],
        [r"b \triangleq \bar y - a \bar x", ANSWER],
        [r"\text{Let } b = \bar y - a \bar x"],
        [r"Assume b = \bar y - a \bar x", "0 = 0"],
        [r"\bar y := b + a \bar x", ANSWER],
        [r"c := \bar y - a \bar x"],
        [r"L(a, b) := (b - \bar y + a \bar x)^2", ANSWER],
        ["b = 0"],
        [r"b = \bar y", r"2 b = 2 \bar y", r"3 b = 3 \bar y", r"b = \bar y"],
        ["2 b = 0", "b = 0"],
        [r"Let 2 b = 2 \bar y - 2 a \bar x", ANSWER],
        [r"b := \bar y - a \bar x", SPLIT],
    ],
)
def test_what_earns_nothing(working):
    row = marked(INTERCEPT, working)
    assert row.points == 0, row.feedback


@pytest.mark.parametrize(
    ("working", "points"),
    [
        ([SLOPE], 1),
        ([SLOPE, SLOPE, FLAT, "1 + 1 = 2"], 1),
        (ROUTE, 3),
        ([NORMAL, r"b + a \bar x = \bar y"], 2),
        ([r"b + a \bar x = \bar y"], 0),
        ([*ROUTE, r"n b = n \bar y - a n \bar x"], 3),
        ([*ROUTE, r"b = 2 b - \bar y + a \bar x"], 3),
        ([*ROUTE, "u := b", r"b = 2 u - \bar y + a \bar x"], 3),
        ([*ROUTE, r"b = \bar y - a \bar x + \frac{\partial L}{\partial b}"], 3),
        ([*ROUTE, r"b := \bar y - a \bar x"], 3),
        ([*ROUTE, f"% {ANSWER}"], 3),
        ([NORMAL, ANSWER + r" + \text{const}"], 2),
        ([NORMAL, ANSWER + r" \text{ or } b = 0"], 1),
        ([NORMAL, r"b \ge \bar y - a \bar x"], 1),
    ],
)
def test_working_that_stops_short_earns_an_eighth_a_step(working, points):
    row = marked(INTERCEPT, working)
    assert row.points == points, row.feedback


@pytest.mark.parametrize(
    ("working", "reason"),
    [
        ([ANSWER], "no right working"),
        ([FLAT, *MEANS, ANSWER], "no right working"),
        ([ANSWER, ANSWER, ANSWER], "no right working"),
        (["1 + 1 = 2", "c = c", r"(a + b)^2 = a^2 + 2 a b + b^2", r"\bar x + 0 = \bar x", ANSWER], "no right working"),
        ([r"c := \bar y - a \bar x", "b = c"], "no right working"),
        (["c := b", r"c = \bar y - a \bar x", ANSWER], "no right working"),
        ([r"n \bar x = \sum_{i=1}^n x_i", ANSWER], "no right working"),
        (f"If $b > 0$ we get $${NORMAL}$$ so ${ANSWER}$.", "may not claim so"),
        (r"Try it if $a = 0$. Then $\sum_i (y_i - b) = 0$, and $b = \bar y$.", "only in the case of line 1"),
        ([r"b - (\bar y - a \bar x) = 0", ANSWER], "no right working"),
        ([r"b + a \bar x = \bar y", ANSWER], "no right working"),
        ([r"2 (\bar y - b) + n = n + 2 \bar x a", r"b - \bar y = -a \bar x", ANSWER], "no right working"),
        ([r"\hat b = \bar y - a \bar x", r"b^* = \bar y - a \bar x"], "no right working"),
        ([r"2 \frac{\partial L}{\partial b} + 1 = 1", ANSWER], "no right working"),
        ([NORMAL, r"b = \bar y + \sqrt{-a^2}"], "defined in fewer cases"),
        ([NORMAL, r"b = \bar y - \sqrt{a} \sqrt{a} \bar x"], "defined in fewer cases than the answer"),
        ([ANSWER, SPLIT, NORMAL], "no right working"),
        ([r"b = \frac1n \sum_{i=1}^n (y_i - a x_i)"] * 2, "no right working"),
        ([r"b = 0 - \frac{2 a}{2} \bar x + \bar y", ANSWER], "no right working"),
        ([ANSWER, r"b = \frac1n \sum_{i=1}^n (y_i - a x_i)"], "no right working"),
        ([SLOPE, r"\sum_{i=1}^n (y_i - a x_i - b = 0", ANSWER], "Line 2: unreadable"),
        ([*ROUTE, r"b = \frac{\bar y - a \bar x"], "Line 4: unreadable"),
        ([*ROUTE, r"\bar x \approx \bar y", ANSWER], "Line 4: undecided"),
        ([*ROUTE, r"b_1 = \bar y - a \bar x"], "may be meant for the unknown"),
        ([*ROUTE, ANSWER, r"b = 2 b - \bar y + a \bar x"], "last result is not in its form"),
    ],
)
def test_what_is_flagged(working, reason):
    row = marked(INTERCEPT, working)
    assert row.points is None, row.feedback
    assert reason in row.feedback


def test_a_doubt_that_cannot_change_the_mark_is_no_flag():
    assert marked(INTERCEPT, [FLAT, r"\bar x \approx \bar y"]).points == 0


WRONG_SPLIT = r"\sum_{i=1}^n y_i + a \sum_{i=1}^n x_i - n b = 0"
WRONG_SLOPE = r"\frac{\partial L}{\partial b} = -2 \sum_{i=1}^n (y_i + a x_i - b)"
CARRIED = r"b = \bar y + a \bar x"


@pytest.mark.parametrize(
    ("working", "points", "first_wrong"),
    [
        ([SLOPE, NORMAL, WRONG_SPLIT, CARRIED], 6, 3),
        ([SLOPE, NORMAL, WRONG_SPLIT, r"n b = n \bar y + a n \bar x", CARRIED], 6, 3),
        ([SLOPE, NORMAL, WRONG_SPLIT, ANSWER], 6, 3),
        ([*ROUTE, CARRIED], 6, 4),
        ([WRONG_SLOPE, r"\sum_{i=1}^n (y_i + a x_i - b) = 0", WRONG_SPLIT, CARRIED], 6, 1),
        ([SLOPE, NORMAL, WRONG_SPLIT, r"b = 2 \bar y + a \bar x"], 4, 3),
        ([WRONG_SPLIT, CARRIED], 4, 1),
        ([SLOPE, NORMAL, WRONG_SPLIT], 2, 3),
        ([SLOPE, WRONG_SPLIT, r"n b = n \bar y + a n \bar x"], 2, 2),
        ([WRONG_SPLIT, r"n b = n \bar y + a n \bar x"], 1, 1),
        ([*ROUTE, r"b \ne \bar y - a \bar x", ANSWER], 6, 4),
        ([WRONG_SPLIT, ANSWER], 4, 1),
        ([*ROUTE, "n := 1", ANSWER], 6, 4),
        ([*ROUTE, "u := a", "u := b", ANSWER], 6, 5),
        (["", "% a comment", *ROUTE, "% pr-symbolic: skip", "a = 1", ANSWER], 6, 7),
        ([*ROUTE, "% given: a = 1", "a = 1", ANSWER], 6, 5),
    ],
)
def test_a_slip_costs_once(working, points, first_wrong):
    row = marked(INTERCEPT, working)
    assert (row.points, row.first_wrong) == (points, first_wrong), row.feedback


@pytest.mark.parametrize(
    ("required", "working", "points"),
    [
        (False, [SLOPE], 0),
        (False, [SLOPE, NORMAL], 3),
        (False, [SPLIT], 3),
        (False, [FLAT], 0),
        (False, ["a = 1", NORMAL], 3),
        (False, [WRONG_SPLIT], 0),
        (False, [SLOPE, ANSWER], 8),
        (True, [SLOPE, ANSWER], 0),
        (True, [ANSWER], 0),
        (True, [SLOPE, NORMAL, ANSWER], 8),
    ],
)
def test_milestones(required, working, points):
    task = exercise(INTERCEPT.given, ANSWER, milestones=(Milestone(NORMAL, 3, required),))
    row = marked(task, working)
    assert row.points == points, row.feedback


ROOTS = exercise(["x^2 - 5 x + 6 = 0"], r"x = 2 \text{ or } x = 3")
POSITIVE = exercise(["x^2 - 4 = 0", "x > 0"], "x = 2")
SQUARE = exercise(["x^2 - 4 = 0"], r"x = \pm 2")
BOUND = exercise(["3 - 2 x > 7"], "x < -2")
SYSTEM = exercise(["x + y = 3", "x - y = 1"], "x = 2, y = 1")
DERIVATIVE = exercise([], r"\frac{d}{dx} (x e^x) = (1 + x) e^x")
FACTORS = exercise([], "x^2 - 1 = (x - 1)(x + 1)")
SCATTER = exercise(MEANS[:1], r"\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n \bar x^2")
THEOREM = exercise([], r"x^2 + y^2 \ge 2 x y")
FISHER = parse_exercise(shipped()["fisher"])
BARE = exercise(["2 x + 3 = 7"], "2")
VARIANCE = exercise(
    [
        r"\sigma > 0",
        r"\ell := -N \ln \sigma - \frac{1}{2 \sigma^2} \sum_{n=1}^N x_n^2",
        r"\frac{\partial \ell}{\partial \sigma} = 0",
    ],
    r"\sigma^2 = \frac1N \sum_{n=1}^N x_n^2",
)
RIDGE = exercise(
    [r"X \in \mathbb{R}^{N \times D}", r"w \in \mathbb{R}^D", r"y \in \mathbb{R}^N", r"\lambda > 0",
     r"\nabla_w (\|X w - y\|^2 + \lambda \|w\|^2) = 0"],
    r"w = (X^T X + \lambda I)^{-1} X^T y",
)  # fmt: skip
BY_SIGMA = r"-\frac{N}{\sigma} + \frac{1}{\sigma^3} \sum_{n=1}^N x_n^2 = 0"
EXPANDED = r"\sum_{i=1}^n (x_i^2 - 2 x_i \bar x + \bar x^2)"
OPENED = [
    r"\sum_{i=1}^n (x_i - \bar x)^2",
    f"= {EXPANDED}",
    r"= \sum_{i=1}^n x_i^2 - 2 \bar x \sum_{i=1}^n x_i + n \bar x^2",
]


@pytest.mark.parametrize(
    ("task", "working", "points"),
    [
        (ROOTS, ["(x - 2)(x - 3) = 0", r"x = 3 \text{ or } x = 2"], 8),
        (ROOTS, [r"(x - \frac52)^2 = \frac14", r"x = \frac{5 \pm 1}{2}"], 8),
        (ROOTS, ["(x - 2)(x - 3) = 0", r"x \in \{2, 3\}"], 8),
        (ROOTS, "We have $(x - 2)(x - 3) = 0$, so $x = 2$ or $x = 3$.", 8),
        (ROOTS, ["(x - 2)(x - 3) = 0", "x_1 = 2, x_2 = 3"], None),
        (ROOTS, ["(x - 2)(x - 3) = 0", "x = 2"], 4),
        (ROOTS, ["(x - 2)(x - 3) = 0", r"x \in \{1, 2, 3\}"], 1),
        (ROOTS, ["(x - 2)(x - 3) = 0"], 1),
        (POSITIVE, ["x^2 = 4", r"x = \pm 2", "x = 2"], 8),
        (POSITIVE, ["x^2 = 4", r"x = \pm 2"], 1),
        (POSITIVE, ["x > 1", "x = 2"], None),
        (SQUARE, ["x^2 = 4", r"\sum_{i=1}^x 1 = x", "x = 2"], None),
        (BOUND, ["-2 x > 4", "-2 > x"], 8),
        (BOUND, ["-2 x > 4", "x < 0"], 2),
        (BOUND, ["-2 x > 4", "x > -2"], 4),
        (SYSTEM, ["2 x = 4", "x = 2", "y = 1"], 8),
        (SYSTEM, ["x = 1 + y", "1 + 2 y = 3", "y = 1, x = 2"], 8),
        (SYSTEM, ["2 x = 4", "x = 2"], 4),
        (SYSTEM, ["2 x + 2 y = 6", "x = 3 - y", "y = x - 1"], 3),
        (SYSTEM, ["(x + y) + (x - y) = 4", "2 x = 6", "x = 3", "3 + y = 3", "y = 0"], 6),
        (DERIVATIVE, [r"\frac{d}{dx} (x e^x) = e^x \frac{d}{dx} x + x \frac{d}{dx} e^x", "= e^x + x e^x"], 8),
        (DERIVATIVE, [r"\frac{d}{dx} (x e^x) = e^x + x \frac{d}{dx} e^x"], 1),
        (DERIVATIVE, [r"\frac{d}{dx} (x e^x) = \frac{d}{dx} (e^x x)"], 0),
        (DERIVATIVE, [r"\frac{d}{dx} (x e^x) = e^x + x e^x", "= (1 + x) e^x"], 8),
        (DERIVATIVE, [r"\frac{d}{dx} (x e^x) = e^x - x e^x", "= (1 - x) e^x"], 4),
        (DERIVATIVE, [r"\frac{d}{dx} (x e^x) = 1 + 1", "= 2"], 0),
        (DERIVATIVE, [r"\frac{d}{dt} (t e^t) = e^t + t e^t", "= (1 + t) e^t"], 8),
        (DERIVATIVE, ["e^x + x e^x = (1 + x) e^x"], 1),
        (DERIVATIVE, [r"\frac{d}{dx} (x e^x) = (1 + x) e^x"], None),
        (FACTORS, ["x^2 - 1 = x^2 - x + x - 1", "= x (x - 1) + (x - 1)", "= (1 + x)(x - 1)"], 8),
        (FACTORS, ["x^2 - 1 = x^2 - x + x - 1", "= -1 + x x"], 2),
        (FACTORS, ["(x - 1)(x + 1) = x^2 + x - x - 1", "= x^2 - 1"], 8),
        (SCATTER, [*OPENED, r"= \sum_{i=1}^n x_i^2 - n \bar x^2"], 8),
        (SCATTER, [*OPENED, r"= \sum_{j=1}^n x_j^2 - \frac1n (\sum_{j=1}^n x_j)^2"], 8),
        (SCATTER, [*OPENED[:2], r"\sum_{i=1}^n x_i = n \bar x", EXPANDED + r" = \sum x_i^2 - n \bar x^2"], 8),
        (SCATTER, OPENED, 2),
        (SCATTER, OPENED[:2], 1),
        (SCATTER, [EXPANDED, OPENED[2], r"= \sum_{i=1}^n x_i^2 - n \bar x^2"], None),
        (THEOREM, [r"(x - y)^2 \ge 0", r"x^2 - 2 x y + y^2 \ge 0", r"2 x y \le x^2 + y^2"], 8),
        (THEOREM, [r"(x - y)^2 \ge 0", r"x^2 \ge 0"], 2),
        (FISHER, [r"S_b w = \lambda S_w w", r"w \propto 0 (\mu_1 - \mu_2)"], 3),
        (BARE, ["2 x = 4", "x = 2"], 8),
        (BARE, ["2 x = 4", "1 + 1 = 2"], 1),
        (VARIANCE, [BY_SIGMA, r"\sigma^2 = \frac{\sum_{n=1}^N x_n^2}{N}"], 8),
        (VARIANCE, [BY_SIGMA, r"N \sigma^2 = \sum_{n=1}^N x_n^2"], 2),
        (RIDGE, [r"2 X^T (X w - y) + 2 \lambda w = 0", r"w = (\lambda I + X^T X)^{-1} X^T y"], 8),
        (RIDGE, [r"A = X^T X + \lambda I", "A w = X^T y", "w = A^{-1} X^T y"], 8),
        (RIDGE, [r"X^T (y - X w) = \lambda w", r"w = X^T (X X^T + \lambda I)^{-1} y"], 8),
        (RIDGE, [r"X^T (y - X w) = \lambda w", r"w = \frac{1}{\lambda} X^T (y - X w)"], 2),
        (RIDGE, [r"w \in \mathbb{R}^D", r"(X^T X + \lambda I) w = X^T y", RIDGE.answer[0]], 8),
    ],
)
def test_each_kind_of_answer(task, working, points):
    row = marked(task, working)
    assert row.points == points, row.feedback


GAP = r"g_1(x) - g_2(x)"
SOLUTIONS = {
    "least-squares": [
        NORMAL,
        ANSWER,
        r"\sum_{i=1}^n x_i (y_i - a x_i - b) = 0",
        r"a = \frac{\sum_{i=1}^n (x_i - \bar x)(y_i - \bar y)}{\sum_{i=1}^n (x_i - \bar x)^2}",
    ],
    "med-boundary": [
        r"x^T x - 2 \mu_1^T x + \mu_1^T \mu_1 = x^T x - 2 \mu_2^T x + \mu_2^T \mu_2",
        r"2 (\mu_2 - \mu_1)^T x = \|\mu_2\|^2 - \|\mu_1\|^2",
    ],
    "map-boundary": [
        rf"{GAP} = -\frac12 (x^T \Sigma^{{-1}} x - 2 \mu_1^T \Sigma^{{-1}} x + \mu_1^T \Sigma^{{-1}} \mu_1)"
        r" + \ln P_1 - g_2(x)",
        r"= (\mu_1 - \mu_2)^T \Sigma^{-1} x - \frac12 \mu_1^T \Sigma^{-1} \mu_1 + \frac12 \mu_2^T \Sigma^{-1} \mu_2"
        r" + \ln P_1 - \ln P_2",
    ],
    "mle-covariance-bias": [
        r"E[\hat\Sigma] = \frac1N \sum_{n=1}^N E[x_n x_n^T] - E[\hat\mu \hat\mu^T]",
        r"= \Sigma - \frac1N \Sigma",
    ],
    "bayes-gaussian-mean": [
        r"\frac{\mu_0 - \theta}{\sigma_0^2} + \sum_{n=1}^N \frac{x_n - \theta}{\sigma^2} = 0",
        r"\theta = \frac{\mu_0 / \sigma_0^2 + N m / \sigma^2}{1 / \sigma_0^2 + N / \sigma^2}",
    ],
    "fisher": [r"S_b w = \lambda S_w w", r"w \propto S_w^{-1} (\mu_2 - \mu_1)"],
    "svm-kkt": [
        r"w - \sum_{n=1}^N \alpha_n t_n x_n = 0",
        r"w = \sum_{n=1}^N t_n \alpha_n x_n",
        r"\frac{\partial L}{\partial w_0} = -\sum_{n=1}^N \alpha_n t_n = 0",
    ],
}  # fmt: skip


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_exercise_can_be_solved_and_not_by_stopping_short(name):
    task = parse_exercise(shipped()[name])
    whole, short = marked(task, SOLUTIONS[name]), marked(task, SOLUTIONS[name][:-1])
    assert whole.points == task.points, whole.feedback
    assert short.points < task.points, short.feedback
    assert marked(task, task.answer).points is None
    assert marked(task, task.given).points == 0
