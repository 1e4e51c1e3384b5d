"""The author's notebook: it states a problem, keeps the steps, and has the kernel judge each one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..kernel import Judgement, Kernel, Verdict
from ..notation import Reader
from ..notation.latex import to_latex
from ..tree import (
    ZERO,
    Apply,
    Definition,
    Derivative,
    Given,
    Givens,
    Key,
    Node,
    Premise,
    PrSymbolicError,
    Relation,
    Symbol,
    Unsupported,
)
from .conditions import restated
from .exports import export_of
from .grounds import Grounds, holding
from .line import Formula, Line
from .records import Export, Figure, Link, Remark, Result, Step
from .rules.facts import Facts

_WORST_FIRST = (Verdict.WRONG, Verdict.UNDECIDED, Verdict.TESTED)


class Derivation:
    """A reason or a remark is a plain sentence with its mathematics between dollar signs.

    In one, `f"{line}"` refers to an earlier line by its number, and `[[name]]` to another derivation.
    """

    def __init__(self, name: str = "", title: str = "", chinese_title: str = "", chapter: str = "") -> None:
        self.name, self.title, self.chinese_title, self.chapter = name, title, chinese_title, chapter
        self.items: list[Step | Remark] = []
        self.results: list[Result] = []
        self.exports: list[Export] = []
        self.figures: list[Figure] = []
        self.reader = Reader()
        self._facts = Facts(Givens())
        self._kernels: dict[Givens, Kernel] = {}
        self._grounds: dict[tuple[Kernel, tuple[Premise, ...], Node | None], Grounds] = {}
        self._held: set[Key] = set()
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

    def require_passed(self) -> None:
        """Code is verified only against its formula, so the steps that led to the formula must have passed."""
        if not self.verdict.passed:
            failed = (k for k, step in enumerate(self.steps, 1) if step.verdict == self.verdict)
            what = next((f"step {k} is {self.verdict}" for k in failed), "a common mistake was not refuted")
            raise PrSymbolicError(f"{what}, so the derivation is not compiled")

    @property
    def facts(self) -> Facts:
        if self._facts.givens != self.givens:
            self._facts = Facts(self.givens)
        return self._facts

    def grounds(self, statement: Node, using: Sequence[Line] = (), const_in: Node | None = None) -> Grounds:
        """What a statement that comes from these lines is judged under."""
        premises = tuple(dict.fromkeys(premise for line in using for premise in line.premises))
        written = [
            statement,
            *(premise.statement for premise in premises),
            *([] if const_in is None else [Derivative(statement, const_in)]),
        ]
        givens = holding(self.givens, self._held, written)
        if givens not in self._kernels:
            self._kernels[givens] = Kernel(givens)
        key = self._kernels[givens], premises, const_in
        return self._grounds.setdefault(key, Grounds(*key))

    def read(self, formula: Formula) -> Node:
        return self.reader.read(formula) if isinstance(formula, str) else formula

    def symbol(self, formula: Formula) -> Symbol:
        """A variable, a function, or the classes, which are sets and so cannot be read as a formula."""
        classes = {
            to_latex(each.symbol): each.symbol for each in self.givens.declarations.values() if each.domain == "classes"
        }
        node = classes[formula] if isinstance(formula, str) and formula in classes else self.read(formula)
        symbol = node.function if isinstance(node, Apply) else node
        if not isinstance(symbol, Symbol):
            raise Unsupported(f"{to_latex(node)} is not a symbol")
        return symbol

    # Lines that start something.

    def given(self, *stated: str | Given | list[str]) -> None:
        """Shapes, ranges, structure, laws and notation. Every later step is judged under them."""
        givens = [given for each in stated for given in (each if isinstance(each, list) else [each])]
        self.reader.survey(*(given for given in givens if isinstance(given, str)))
        for given in givens:
            if isinstance(given, str):
                self.reader.given(given)
            else:
                self.reader.adopt(given)

    def regiven(self, givens: Givens) -> None:
        """Starts again from these givens alone."""
        self.reader = Reader()
        self.reader.adopt(*givens)

    def hold(self, *symbols: Formula) -> None:
        """Later steps are judged for any values of these defined symbols that fit the givens, which is much quicker."""
        self._held |= {self.symbol(symbol).key for symbol in symbols}

    def define(
        self, latex: str, reason: str = "Define", *, value: Node | None = None, source: Line | None = None
    ) -> Line:
        r"""Shows a definition, such as `L(a, b) := ...`. With a computed `value`, `latex` is only the name for it.

        The value keeps the conditions of the `source` that it was computed from, and is by default its right side.
        A name such as `\sigma^2` is not a symbol, so its line is a premise of the steps that use it.
        """
        if value is None and source is not None:
            value = source.right
        if value is None:
            definitions = [given for given in self.reader.given(latex) if isinstance(given, Definition)]
            if len(definitions) != 1:
                raise Unsupported(f"{latex} is not one definition: write it with :=")
            symbol, value, parameters = definitions[0].symbol, definitions[0].body, definitions[0].parameters
            name: Node = Apply(symbol, parameters) if parameters else symbol
        elif isinstance(name := self.reader.copy().read(latex), Symbol):
            name = name.replace(declared=value.shape)
            self.reader.adopt(Definition(name, value))
        else:
            name = self.read(latex)
        head = name.function if isinstance(name, Apply) else name
        slots = tuple(i for i in head.indices if isinstance(i, Symbol)) if isinstance(head, Symbol) else ()
        line = self._state(Relation("=", name, value, style="define"), reason, "define", Verdict.ASSUMED, slots)
        conditions = () if source is None else source.conditions
        return replace(line, chain=True, contingent=not isinstance(head, Symbol), conditions=conditions)

    def name_function(self, name: Symbol, parameters: tuple[Symbol, ...], value: Node, reason: str) -> Line:
        """Like `define`, for a function whose name and value are both trees."""
        self.reader.adopt(Definition(name, value, parameters))
        statement = Relation("=", Apply(name, parameters) if parameters else name, value, style="define")
        return replace(self._state(statement, reason, "define", Verdict.ASSUMED, ()), chain=True, contingent=False)

    def definition(self, symbol: Formula) -> Line:
        """A definition that was given, as a line to go on from. It adds no step."""
        name = self.read(symbol)
        if (value := self.facts.meaning(name)) is None:
            raise Unsupported(f"{to_latex(name)} has no definition")
        return replace(self.start(name), statement=Relation("=", name, value))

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
        return self._premise(statement, f"{hypotheses.removesuffix('.')} ({theorem}).", "cite", Verdict.CITED, every)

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
        provided: Sequence[Node] = (),
    ) -> Line:
        """A step that the kernel judges under the givens and the lines in `using`. Every checked step comes here.

        The conditions `provided` are assumed and listed, unless they follow from the givens.
        """
        node = self.read(statement)
        needed = [each for each in provided if not self.proves(each)]
        using = [*using, *(Line(self, each, contingent=True, conditions=(each,)) for each in needed)]
        grounds = self.grounds(node, using, const_in)
        judgement, premises = grounds.judge(node), grounds.premises
        step = Step(node, reason, name, judgement.verdict, link, (*needed, *judgement.conditions), grounds)
        self.items.append(step)
        # An index stays general only if no line that was used is about one value of it.
        fixed = {key for premise in premises for key in premise.statement.free.keys() - {i.key for i in premise.every}}
        general = dict.fromkeys([*(index for line in using for index in line.every), *self.reader.premise(node).every])
        every = tuple(index for index in general if index.key in node.free and index.key not in fixed)
        conditions = dict.fromkeys([*(condition for line in using for condition in line.conditions), *step.conditions])
        # The rules can redo an identity, but the next step may need an inequality as a premise.
        contingent = bool(premises) or not (isinstance(node, Relation) and node.operator == "=")
        return Line(self, node, False, contingent, every, tuple(conditions), step, const_in)

    def ends_with(self, step: Step | None) -> bool:
        return bool(self.items) and self.items[-1] is step

    def _premise(self, formula: Formula, reason: str, rule: str, verdict: Verdict, every: Sequence[str] | None) -> Line:
        if every and isinstance(formula, str):
            # A subscript is read as an index only if its family is summed somewhere.
            self.reader.survey("".join(rf"\sum_{{{index}}} " for index in every) + f"({formula})")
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
        judgement = self.grounds(node, using).judge(node)
        if judgement.verdict != Verdict.WRONG:
            self._unrefuted.append(Verdict.WRONG if judgement.verdict == Verdict.PROVED else Verdict.UNDECIDED)
        self.items.append(Remark(text, "mistake", node, judgement.counterexample))

    def figure(self, caption: str, draw: Callable[[Any], None]) -> None:
        self.figures.append(Figure(caption, draw))

    def result(self, *lines: Line, label: str = "") -> None:
        """Boxes these lines, under a label that says what they are. Each is named after its left side."""
        for place, line in enumerate(lines):
            statement, name = line.statement, ""
            if isinstance(statement, Relation):
                statement, name = statement.replace(style=""), to_latex(statement.left)
            self.results.append(Result(statement, self._restated(line).conditions, name, "" if place else label))

    def export(
        self,
        name: str,
        *outputs: Line | tuple[str, Node],
        summary: str = "",
        arguments: Mapping[str, Formula] | None = None,
        axes: Sequence[str] = (),
    ) -> None:
        """A function that returns the right sides of these lines, or named trees. See `Export` for the rest.

        By default the arguments are the symbols that the outputs need, under their own names.
        """
        named = None if arguments is None else {key: self.symbol(value) for key, value in arguments.items()}
        results = [self._restated(each) if isinstance(each, Line) else each for each in outputs]
        summary = summary or f"{self.title}."
        self.exports.append(export_of(name, summary, results, named, tuple(map(Symbol, axes)), self.givens))

    def _restated(self, line: Line) -> Line:
        conditions = restated(line.conditions, line.statement, lambda a, b: self.proves(Relation("=", a, b)))
        return replace(line, conditions=conditions)

    def judge(self, claim: Node, using: Sequence[Line] = ()) -> Judgement:
        """Asks the kernel, and adds no step."""
        return self.grounds(claim, using).judge(claim, explain=False)

    def proves(self, claim: Node, using: Sequence[Line] = ()) -> bool:
        return self.judge(claim, using).verdict == Verdict.PROVED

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
