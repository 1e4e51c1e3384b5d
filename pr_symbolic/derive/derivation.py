"""The author's notebook: it states a problem, keeps the steps, and has the kernel judge each one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..kernel.verdicts import Verdict
from ..notation.latex import to_latex
from ..tree import ZERO, Apply, Definition, Given, Givens, Node, Premise, Relation, Symbol, Unsupported
from .exports import export_of
from .grounds import Grounds
from .line import Formula, Line
from .records import Export, Figure, Link, Remark, Result, Step
from .rules.facts import Facts

if TYPE_CHECKING:
    from ..kernel import Kernel

_WORST_FIRST = (Verdict.WRONG, Verdict.UNDECIDED, Verdict.TESTED)


class Derivation:
    """A reason or a remark is a plain sentence with its mathematics between dollar signs.

    In one, `f"{line}"` refers to an earlier line by its number, and `[[name]]` to another derivation.
    """

    def __init__(self, name: str = "", title: str = "", chinese_title: str = "", chapter: str = "") -> None:
        # Listing the catalogue imports this module, and needs neither the reader nor the kernel.
        from ..notation import Reader

        self.name, self.title, self.chinese_title, self.chapter = name, title, chinese_title, chapter
        self.items: list[Step | Remark] = []
        self.results: list[Result] = []
        self.exports: list[Export] = []
        self.figures: list[Figure] = []
        self.reader = Reader()
        self._facts = Facts(Givens())
        self._kernel: tuple[Givens, Kernel] | None = None
        self._unrefuted: list[Verdict] = []

    @property
    def givens(self) -> Givens:
        return self.reader.givens

    @property
    def steps(self) -> list[Step]:
        return [item for item in self.items if isinstance(item, Step)]

    @property
    def verdict(self) -> Verdict:
        """That of the weakest step. A "common mistake" that the kernel did not refute counts against it too."""
        verdicts = {step.verdict for step in self.steps} | set(self._unrefuted)
        return next((verdict for verdict in _WORST_FIRST if verdict in verdicts), Verdict.PROVED)

    @property
    def facts(self) -> Facts:
        if self._facts.givens != self.givens:
            self._facts = Facts(self.givens)
        return self._facts

    @property
    def kernel(self) -> Kernel:
        from ..kernel import Kernel

        if self._kernel is None or self._kernel[0] != self.givens:
            self._kernel = self.givens, Kernel(self.givens)
        return self._kernel[1]

    def read(self, formula: Formula) -> Node:
        return self.reader.read(formula) if isinstance(formula, str) else formula

    def symbol(self, formula: Formula) -> Symbol:
        node = self.read(formula)
        symbol = node.function if isinstance(node, Apply) else node
        if not isinstance(symbol, Symbol):
            raise Unsupported(f"{to_latex(node)} is not a symbol")
        return symbol

    # Lines that start something.

    def given(self, *givens: str | Given) -> None:
        """Shapes, ranges, structure, laws and notation. Every later step is judged under them."""
        self.reader.survey(*(given for given in givens if isinstance(given, str)))
        for given in givens:
            if isinstance(given, str):
                self.reader.given(given)
            else:
                self.reader.adopt(given)

    def define(self, latex: str, reason: str = "", *, value: Node | None = None) -> Line:
        r"""Shows a definition, such as `L(a, b) := ...`. With a computed `value`, `latex` is only the name for it.

        A name such as `\sigma^2` is not a symbol, so its line is a premise of the steps that use it.
        """
        if value is None:
            definitions = [given for given in self.reader.given(latex) if isinstance(given, Definition)]
            if len(definitions) != 1:
                raise Unsupported(f"{latex} is not one definition: write it with :=")
            symbol, value, parameters = definitions[0].symbol, definitions[0].body, definitions[0].parameters
            name: Node = Apply(symbol, parameters) if parameters else symbol
        elif isinstance(name := self.reader.copy().read(latex), Symbol):
            name = symbol = name.replace(declared=value.shape)
            self.reader.adopt(Definition(symbol, value))
        else:
            statement = Relation("=", self.read(latex), value, style="define")
            return replace(self._state(statement, reason or "Define", "define", Verdict.ASSUMED, ()), chain=True)
        slots = tuple(index for index in symbol.indices if isinstance(index, Symbol))
        line = self._state(
            Relation("=", name, value, style="define"), reason or "Define", "define", Verdict.ASSUMED, slots
        )
        return replace(line, chain=True, contingent=False)

    def start(self, expression: Formula) -> Line:
        """An expression to rewrite. It is shown with its first move."""
        node = self.read(expression)
        statement = Relation("=", node, node)
        return Line(self, statement, chain=True, every=self.reader.premise(statement).every)

    def assume(self, statement: Formula, reason: str, *, every: Sequence[str] | None = None) -> Line:
        """A premise of the lines that come from it, and of no others.

        `every` names the free indices for whose every value it holds. By default they are those of summed families.
        """
        return self._premise(statement, reason, "assume", Verdict.ASSUMED, every)

    def suppose(self, statement: Formula, reason: str, *, every: Sequence[str] | None = None) -> Line:
        """A special case: like `assume`, and listed as a condition of the results that come from it."""
        line = self.assume(statement, reason, every=every)
        return replace(line, conditions=(line.statement,))

    def cite(self, theorem: str, statement: Formula, hypotheses: str, *, every: Sequence[str] | None = None) -> Line:
        """What a named theorem gives. `hypotheses` is a sentence that says why it applies here."""
        return self._premise(statement, f"{theorem}: {hypotheses}", "cite", Verdict.CITED, every)

    def stationary(self, function: Line, variable: Formula, reason: str = "") -> Line:
        """Differentiates, sets the derivative to zero, and divides by any number that every term has."""
        slope = function.differentiate(variable)
        line = self.assume(Relation("=", slope.right, ZERO), reason or "At a stationary point this is zero.")
        return replace(line, conditions=slope.conditions).divide()

    def deduce(
        self,
        statement: Formula,
        reason: str,
        *,
        using: Sequence[Line] = (),
        name: str = "deduce",
        link: Link = "opens",
        const_in: Node | None = None,
    ) -> Line:
        """A step that the kernel judges under the givens and the lines in `using`. Every checked step comes here."""
        node = self.read(statement)
        premises = tuple(dict.fromkeys(premise for line in using for premise in line.premises))
        grounds = Grounds(self.kernel, premises, const_in)
        judgement = grounds.judge(node)
        step = Step(node, reason, name, judgement.verdict, link, judgement.conditions, grounds)
        self.items.append(step)
        # An index stays general only if no line that was used is about one value of it.
        fixed = {key for premise in premises for key in premise.statement.free.keys() - {i.key for i in premise.every}}
        general = dict.fromkeys([*(index for line in using for index in line.every), *self.reader.premise(node).every])
        every = tuple(index for index in general if index.key in node.free and index.key not in fixed)
        conditions = dict.fromkeys([*(condition for line in using for condition in line.conditions), *step.conditions])
        return Line(self, node, False, bool(premises), every, tuple(conditions), step, const_in)

    def ends_with(self, step: Step | None) -> bool:
        return bool(self.items) and self.items[-1] is step

    def _premise(self, formula: Formula, reason: str, rule: str, verdict: Verdict, every: Sequence[str] | None) -> Line:
        statement = self.read(formula)
        premise = self.reader.premise(statement) if every is None else Premise(statement, tuple(map(Symbol, every)))
        return self._state(statement, reason, rule, verdict, premise.every)

    def _state(self, statement: Node, reason: str, rule: str, verdict: Verdict, every: tuple[Symbol, ...]) -> Line:
        _ = statement.shape  # Nothing judges this line, so shapes that clash must stop it here.
        step = Step(statement, reason, rule, verdict)
        self.items.append(step)
        return Line(self, statement, contingent=True, every=every, step=step)

    # Prose, and what the derivation hands over.

    def heading(self, text: str) -> None:
        self.items.append(Remark(text, "heading"))

    def note(self, text: str) -> None:
        self.items.append(Remark(text))

    def mistake(self, text: str, statement: Formula | None = None, *, using: Sequence[Line] = ()) -> None:
        """A common mistake. If it is a formula, the kernel must refute it, and the remark shows the counterexample."""
        if statement is None:
            self.items.append(Remark(text, "mistake"))
            return
        node = self.read(statement)
        judgement = Grounds(self.kernel, tuple(premise for line in using for premise in line.premises)).judge(node)
        if judgement.verdict != Verdict.WRONG:
            self._unrefuted.append(Verdict.WRONG if judgement.verdict == Verdict.PROVED else Verdict.UNDECIDED)
        self.items.append(Remark(text, "mistake", node, judgement.counterexample))

    def figure(self, caption: str, draw: Callable[[Any], None]) -> None:
        self.figures.append(Figure(caption, draw))

    def result(self, *lines: Line) -> None:
        """Boxes these lines. Each is named after its left side."""
        for line in lines:
            name = to_latex(line.left) if isinstance(line.statement, Relation) else ""
            self.results.append(Result(line.statement.replace(style=""), line.conditions, name))

    def export(
        self,
        name: str,
        *outputs: Line,
        summary: str = "",
        arguments: Mapping[str, Formula] | None = None,
        axes: Sequence[str] = (),
    ) -> None:
        """A function that returns the right sides of these lines. See `Export` for `arguments` and `axes`.

        By default the arguments are the symbols that the outputs need, under their own names.
        """
        named = None if arguments is None else {key: self.symbol(value) for key, value in arguments.items()}
        summary = summary or f"{self.title}."
        self.exports.append(export_of(name, summary, outputs, named, tuple(map(Symbol, axes)), self.givens))

    # The printers are a layer above, so they are found only when asked for.

    def to_latex(self) -> str:
        """A whole document."""
        from .. import latex_document

        return latex_document([self])

    def _repr_markdown_(self) -> str:
        from .. import markdown

        return markdown([self])

    def __repr__(self) -> str:
        return f"<Derivation {self.name}: {len(self.steps)} steps, {self.verdict}>"
