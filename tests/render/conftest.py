"""Pages to render. The renderers read only plain records, so these are written out and not derived."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from pr_symbolic.derive.records import Figure, Remark, Result, Step
from pr_symbolic.kernel.verdicts import Counterexample, Verdict
from pr_symbolic.notation import Reader
from pr_symbolic.tree import Symbol

HOSTILE = (
    r"<script>alert(1)</script> \input{secret} 100% & #1 _a_ *b* [bold]c[/] ~^^5c 中文 é ≤ x̄ ȳ ᵀ⁻₌₍ ℝ √ " + "\x1b[2J"
)


def _page(name, title, reader, items, results, chapter="Basics", figures=()):
    return SimpleNamespace(
        name=name,
        title=title,
        chinese_title="离差",
        chapter=chapter,
        verdict=Verdict.PROVED,
        givens=reader.givens,
        items=items,
        steps=[item for item in items if isinstance(item, Step)],
        results=[Result(reader.read(s), tuple(map(reader.read, c)), label="Expanded:") for s, c in results],
        exports=(),
        figures=figures,
    )


@pytest.fixture(scope="session")
def short():
    reader = Reader()
    reader.given("a > 0")
    slip = Counterexample(((Symbol("a"), Fraction(1)),), Fraction(4), Fraction(2))
    items = [
        Step(reader.read("L = (a + 1)^2"), "Start from $L$.", "define", Verdict.ASSUMED),
        Step(reader.read("L = a^2 + 2a + 1"), "Expand [[1]].", "expand", Verdict.PROVED, "continues"),
        Remark("Squaring each term.", "mistake", reader.read("(a + 1)^2 = a^2 + 1"), slip),
    ]
    figure = Figure("The square of $a$.", lambda canvas: canvas.subplots().plot([0, 1, 2], [1, 4, 9]))
    return _page("square", "A square", reader, items, [("L = a^2 + 2a + 1", [r"a \ne 0"])], figures=(figure,))


@pytest.fixture(scope="session")
def long():
    reader = Reader()
    reader.given(r"\mathbf{x}_n, \mu_1, \mu_2 \in R^D")
    reader.given(r"\Sigma \in R^{D \times D}")
    form = r"(\mathbf{x}_n - \mu_K)^T \Sigma^{-1} (\mathbf{x}_n - \mu_K)"
    terms = " - ".join(rf"\frac{{{k}}}{{2}} " + form.replace("K", str(k % 2 + 1)) for k in range(5))
    flat = terms.replace(r"\frac", "").replace("}{", "} a^{")
    sides = [
        terms,
        rf"\frac1N \sum_{{n=1}}^N \left( {terms} \right)^2",
        rf"\frac{{{flat}}}{{N \ln |\Sigma|}}",
        rf"\sqrt{{{flat}}} + e^{{{terms}}}",
        rf"\begin{{cases}} {flat} & a > 0 \\ 0 & \text{{otherwise}} \end{{cases}}",
    ]
    items = [
        Remark("As in [[square]], but wider."),
        Remark("Wide lines", "heading"),
        Step(reader.read(f"{terms} = J"), f"A long left side, ${terms}$.", "state", Verdict.CITED),
        *(
            Step(reader.read(f"J = {side}"), "Go on.", "state", Verdict.TESTED, "continues" if at else "opens")
            for at, side in enumerate(sides)
        ),
    ]
    results = [(f"J = {terms}", [r"\det \Sigma \ne 0"])]
    return _page("wide", r"Wide formulas in $\Sigma$", reader, items, results, chapter="Extremes")


@pytest.fixture(scope="session")
def hostile():
    reader = Reader()
    maths = r"$\input{secret} \text{</math><script>alert(1)</script>} \href{javascript:a}{b}$"
    items = [Remark(HOSTILE, "heading"), Step(Symbol(HOSTILE), f"{HOSTILE} {maths} $", "state", Verdict.ASSUMED)]
    page = _page(HOSTILE, HOSTILE, reader, items, [], chapter=HOSTILE)
    page.chinese_title = HOSTILE
    return page
