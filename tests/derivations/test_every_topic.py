"""What must hold of every topic in the catalogue."""

import re

from pr_symbolic.derive.records import Remark
from pr_symbolic.kernel import Verdict
from pr_symbolic.notation.latex import to_latex

UNCHECKED = {"define": Verdict.ASSUMED, "assume": Verdict.ASSUMED, "cite": Verdict.CITED}
CORE = {
    "least-squares",
    "med-boundary",
    "map-boundary",
    "mle-covariance-bias",
    "bayes-gaussian-mean",
    "fisher",
    "svm-kkt",
}


def test_only_premises_and_theorems_go_unchecked(topic):
    allowed = {Verdict.PROVED} if topic.name in CORE else {Verdict.PROVED, Verdict.TESTED}
    assert topic.verdict in allowed
    for step in topic.steps:
        assert step.verdict in ({UNCHECKED[step.rule]} if step.rule in UNCHECKED else allowed), step.reason


def test_it_has_results_and_functions(topic):
    assert topic.results
    assert topic.exports
    assert topic.title
    assert topic.chinese_title
    assert topic.chapter


def test_each_line_reads_back_as_it_was_printed(topic):
    for line in [*topic.steps, *topic.results]:
        latex = to_latex(line.statement)
        assert topic.reader.copy().read(latex) == line.statement, latex


def test_no_line_has_what_nobody_writes(topic):
    for step in topic.steps:
        assert not re.search(r"\+ -|- -|(?<![\d^_{])1 \\cdot|\+ 0(?![.\d])|\^1(?!\d)", to_latex(step.statement))


def test_a_chain_continues_from_the_line_above(topic):
    for above, step in zip(topic.items, topic.items[1:], strict=False):
        if getattr(step, "link", "") == "continues":
            assert step.statement.left == above.statement.right


def test_a_reason_refers_only_to_earlier_steps(topic):
    for number, step in enumerate(topic.steps, 1):
        assert step.reason
        assert all(int(cited) < number for cited in re.findall(r"\[\[(\d+)\]\]", step.reason))


def test_a_mistaken_formula_has_its_counterexample(topic):
    for remark in topic.items:
        if isinstance(remark, Remark) and remark.statement is not None:
            assert remark.counterexample.left != remark.counterexample.right


def test_each_result_has_a_sympy_form(topic):
    for result in topic.results:
        assert result.to_sympy().free_symbols
