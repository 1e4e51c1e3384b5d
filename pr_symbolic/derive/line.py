"""A line of a derivation, and the moves that lead on from it. The rules compute each move, and the kernel judges it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from ..notation.latex import to_latex
from ..tree import (
    ONE,
    Apply,
    Constant,
    Derivative,
    Div,
    Fold,
    Neg,
    Node,
    Or,
    Premise,
    Relation,
    Symbol,
    Unsupported,
    build,
    substitute,
)
from .grounds import without_const
from .records import Step
from .rules import expand, expectation, factor, logarithms, scalars, sides, squares, sums, tidy
from .rules import replace as replacing
from .rules.differentiate import differentiate
from .rules.facts import Facts
from .rules.solve import solve
from .wording import listed, maths

if TYPE_CHECKING:
    from .derivation import Derivation

Rule = Callable[[Node, Facts], Node]
Formula = str | Node
"""LaTeX, or a tree that a rule has computed."""

Target = Formula | None
"""Where a move acts: `"left"`, `"right"`, a part of the line, or by default the right of a chain and all else."""

ONE_ROOT = "Only this root lies in the domain."


@dataclass(frozen=True)
class Line:
    """Each move returns a new line, or this one if nothing changed, and takes an optional sentence of reason.

    A `chain` is an expression being rewritten: `statement` equates its start with its latest form.
    A `contingent` line rests on an assumption, so the steps that use it are judged with it as a premise.
    """

    notebook: Derivation = field(repr=False)
    statement: Node
    chain: bool = False
    contingent: bool = False
    every: tuple[Symbol, ...] = ()
    conditions: tuple[Node, ...] = ()
    step: Step | None = field(default=None, repr=False)
    const_in: Node | None = None

    @property
    def relation(self) -> Relation:
        if not isinstance(self.statement, Relation):
            raise Unsupported(f"this move needs one equation or inequality, not {to_latex(self.statement)}")
        return self.statement

    @property
    def left(self) -> Node:
        return self.relation.left

    @property
    def right(self) -> Node:
        """Without any `+ const`."""
        return without_const(self.relation.right)

    @property
    def premises(self) -> tuple[Premise, ...]:
        return (Premise(self.statement, self.every),) if self.contingent else ()

    def apply(self, rule: Rule, reason: str, *, on: Target = None, using: Sequence[Line] = (), name: str = "") -> Line:
        """Any rule as a move. `using` are the other lines that it relies on, and `name` is by default the rule's."""
        name = name or getattr(rule, "func", rule).__name__
        part = None if on is None or on in ("left", "right") else self.notebook.read(on)
        facts = self.notebook.facts

        if part is not None and not any(replacing.holds(side, facts, part) for side in self.relation.children):
            raise Unsupported(f"{to_latex(self.statement)} has no part {to_latex(part)} to act on")

        def change(side: Node) -> Node:
            return rule(side, facts) if part is None else replacing.replace(side, facts, part, rule(part, facts))

        if self.relation.operator == "=" and (on == "right" or (self.chain and on != "left")):
            return self._continued(change(self.right), reason, name, using)
        left = self.left if on == "right" else change(self.left)
        right = self.right if on == "left" else change(self.right)
        return self.follows(Relation(self.relation.operator, left, right), reason, using=using, name=name)

    def follows(
        self,
        statement: Formula,
        reason: str,
        *,
        using: Sequence[Line] = (),
        name: str = "deduce",
        provided: Sequence[Node] = (),
    ) -> Line:
        """A statement that follows from this line and those in `using`, under the conditions `provided`."""
        statement = self.notebook.read(statement)
        if statement == self.statement:
            return self
        if self.const_in is not None:
            raise Unsupported("a line that ends in + const can only be continued")
        link: Literal["follows", "opens"] = "follows" if self.notebook.ends_with(self.step) else "opens"
        return self.notebook.deduce(statement, reason, using=(self, *using), name=name, link=link, provided=provided)

    def _continued(
        self, value: Node, reason: str, name: str, using: Sequence[Line], const_in: Node | None = None
    ) -> Line:
        const_in = const_in or self.const_in
        value = value if const_in is None else squares.drop_constants(value, self.notebook.facts, const_in)
        if value == self.right:
            return self
        value = value if const_in is None else build.add(value, Constant("const"))
        whole = Relation("=", self.left, value)
        if self.notebook.ends_with(self.step):
            link = Relation("=", self.relation.right, value)
            line = self.notebook.deduce(link, reason, using=using, name=name, link="continues", const_in=const_in)
        else:
            line = self.notebook.deduce(whole, reason, using=(self, *using), name=name, const_in=const_in)
        return replace(
            line,
            statement=whole,
            chain=True,
            contingent=self.contingent or line.contingent,
            every=tuple(index for index in dict.fromkeys(self.every + line.every) if index.key in whole.free),
            conditions=tuple(dict.fromkeys(self.conditions + line.conditions)),
        )

    def rewrite(self, formula: Formula, reason: str, *, on: Target = None, using: Sequence[Line] = ()) -> Line:
        """A textbook's trick: the author writes the new form of the target, and the kernel checks it."""
        new = self.notebook.read(formula)
        if isinstance(new, Relation):
            return self.follows(new, reason, using=using, name="rewrite")
        return self.apply(lambda *_: new, reason, on="right" if on is None else on, using=using, name="rewrite")

    # Moves on an expression, or on each side of a relation.

    def collect(self, reason: str = "Collect like terms.", *, on: Target = None) -> Line:
        return self.apply(tidy.collect, reason, on=on)

    def expand(self, reason: str = "Multiply out the brackets.", *, on: Target = None) -> Line:
        return self.apply(expand.expand, reason, on=on)

    def remove_brackets(self, reason: str = "Remove the brackets and collect.", *, on: Target = None) -> Line:
        return self.apply(expand.remove_brackets, reason, on=on)

    def inner_products(self, reason: str = "A squared length is an inner product.", *, on: Target = None) -> Line:
        return self.apply(expand.inner_products, reason, on=on)

    def factor(self, reason: str = "Take out the common factor.", *, on: Target = None) -> Line:
        return self.apply(factor.factor, reason, on=on)

    def factor_out(self, common: Formula, reason: str = "", *, on: Target = None) -> Line:
        node = self.notebook.read(common)
        return self.apply(partial(factor.factor_out, common=node), reason or f"Factor out {maths(node)}.", on=on)

    def absorb_signs(self, reason: str = "Turn the difference round.", *, on: Target = None) -> Line:
        return self.apply(factor.absorb_signs, reason, on=on)

    def as_combination(self, *parts: Formula, reason: str = "", on: Target = None) -> Line:
        nodes = [self.notebook.read(part) for part in parts]
        reason = reason or f"Write this as a combination of {listed(nodes)}."
        return self.apply(partial(squares.as_combination, parts=nodes), reason, on=on)

    def one_fraction(self, reason: str = "Write this as one fraction.", *, on: Target = None) -> Line:
        return self.apply(scalars.one_fraction, reason, on=on)

    def split_sums(self, reason: str = "Sum term by term, and take the constants out.", *, on: Target = None) -> Line:
        return self.apply(sums.split_sums, reason, on=on)

    def merge_sums(self, reason: str = "Write these as one sum.", *, on: Target = None) -> Line:
        return self.apply(sums.merge_sums, reason, on=on)

    def multiply_sums(self, reason: str = "A product of sums is a double sum.", *, on: Target = None) -> Line:
        return self.apply(sums.multiply_sums, reason, on=on)

    def write_densities(self, reason: str = "Write out the Gaussian density.", *, on: Target = None) -> Line:
        return self.apply(logarithms.write_densities, reason, on=on)

    def expand_logs(self, reason: str = "The logarithm of a product is a sum.", *, on: Target = None) -> Line:
        return self.apply(logarithms.expand_logs, reason, on=on)

    def combine_logs(self, reason: str = "Combine the logarithms.", *, on: Target = None) -> Line:
        return self.apply(logarithms.combine_logs, reason, on=on)

    def write_covariances(self, reason: str = "Write the covariance in moments.", *, on: Target = None) -> Line:
        return self.apply(expectation.write_covariances, reason, on=on)

    def linearity(self, reason: str = "Expectation is linear.", *, on: Target = None) -> Line:
        return self.apply(expectation.linearity, reason, on=on)

    def moments(self, reason: str = "Put in the moments of the distribution.", *, on: Target = None) -> Line:
        return self.apply(expectation.moments, reason, on=on)

    def take_limits(self, reason: str = "Take the limit.", *, on: Target = None) -> Line:
        return self.apply(scalars.take_limits, reason, on=on)

    def collect_powers(self, unknown: Formula, reason: str = "", *, on: Target = None) -> Line:
        node = self.notebook.read(unknown)
        reason = reason or f"Collect the powers of {maths(node)}."
        return self.apply(partial(squares.collect_powers, unknown=node), reason, on=on)

    def complete_square(self, unknown: Formula, reason: str = "", *, on: Target = None) -> Line:
        node = self.notebook.read(unknown)
        reason = reason or f"Complete the square in {maths(node)}."
        return self.apply(partial(squares.complete_square, unknown=node), reason, on=on)

    def drop_constants(self, variable: Formula, reason: str = "") -> Line:
        """From here on the chain ends in `+ const`, which takes in every term that is free of the variable."""
        node = self.notebook.read(variable)
        return self._continued(
            self.right, reason or f"Terms without {maths(node)} are constant.", "drop_constants", (), node
        )

    def unfold(self, *symbols: Formula, reason: str = "", on: Target = None) -> Line:
        """Puts in the definitions of these symbols, or of all."""
        named = [self.notebook.symbol(symbol) for symbol in symbols]
        reason = reason or (f"Put in the definition of {listed(named)}." if named else "Put in the definitions.")
        return self.apply(partial(replacing.unfold, names=[symbol.key for symbol in named]), reason, on=on)

    def recognise(self, *symbols: Formula, reason: str = "", on: Target = None) -> Line:
        named = [self.notebook.symbol(symbol) for symbol in symbols]
        reason = reason or f"Write this in terms of {listed(named)}."
        return self.apply(partial(replacing.recognise, names=[symbol.key for symbol in named]), reason, on=on)

    def substitute(self, *equations: Line, reason: str = "", on: Target = None) -> Line:
        """Puts the right side of each equation for its left. `equation.backwards` gives the other direction."""

        def put(node: Node, facts: Facts) -> Node:
            for equation in equations:
                if equation.relation.operator != "=" or equation.const_in is not None:
                    raise Unsupported(f"only an equation can be substituted, not {to_latex(equation.statement)}")
                node = replacing.replace(node, facts, equation.left, equation.right, equation.every)
            return node

        reason = reason or f"Substitute {' and '.join(map(str, equations))}."
        return self.apply(put, reason, on=on, using=equations, name="substitute")

    def differentiate(self, variable: Formula, reason: str = "") -> Line:
        """Starts a chain with the derivative of the left side, computed from the right."""
        by = self.notebook.read(variable)
        found = differentiate(self.right, self.notebook.facts, by)
        name = self.left.function if isinstance(self.left, Apply) and self._is_general(self.left) else self.left
        statement = Relation("=", Derivative(name, by, style="" if by.is_scalar else "nabla"), found.value)
        line = self.notebook.deduce(statement, reason or found.reason, using=(self,), name="differentiate")
        return replace(line, chain=True)

    def _is_general(self, call: Apply) -> bool:
        definition = self.notebook.givens.definitions.get(call.function.key)
        return definition is not None and definition.parameters == call.arguments

    # Moves on a relation as a whole.

    def multiply(self, by: Formula, reason: str = "", *, side: Literal["left", "right"] = "left") -> Line:
        node = self.notebook.read(by)
        reason = reason or f"Multiply {'both sides' if node.is_scalar else f'on the {side}'} by {maths(node)}."
        return self.follows(sides.multiply(self.relation, self.notebook.facts, node, side), reason, name="multiply")

    def divide(self, by: Formula | None = None, reason: str = "", *, using: Sequence[Line] = ()) -> Line:
        """By default, by the number that every term has. `using` may say why the divisor is not zero."""
        node = sides.numeric_factor(self.relation) if by is None else self.notebook.read(by)
        if node == ONE:
            return self
        divided = sides.multiply(self.relation, self.notebook.facts, Div(ONE, node))
        if isinstance(node, Div) and node.numerator == ONE:
            reason = reason or f"Multiply both sides by {maths(node.denominator)}."
        reason = reason or ("Change the sign." if node == Neg(ONE) else f"Divide both sides by {maths(node)}.")
        return self.follows(divided, reason, using=using, name="divide")

    def both_sides(self, change: Callable[[Node], Node], reason: str) -> Line:
        return self.follows(sides.both_sides(self.relation, self.notebook.facts, change), reason, name="both_sides")

    def sum_over(self, index: str, upper: Formula, reason: str = "") -> Line:
        """Adds up a line that holds for every value of the index, from 1 to `upper`."""
        letter, last = Symbol(index), self.notebook.read(upper)
        return self.both_sides(lambda side: Fold("sum", letter, ONE, last, side), reason or f"Sum over ${index}$.")

    def separate(self, symbol: Formula, reason: str = "") -> Line:
        """Moves the terms with this symbol to the left, and the others to the right."""
        node, facts = self.notebook.read(symbol), self.notebook.facts
        moved = sides.separate(self.relation, facts, lambda term: facts.depends(term, node))
        return self.follows(moved, reason or f"Keep the terms in {maths(node)} on the left.", name="separate")

    def up_to_scale(self, reason: str = "Only the direction matters, so drop the scalar factor.") -> Line:
        return self.follows(sides.up_to_scale(self.relation), reason, name="up_to_scale")

    def solve(self, unknown: Formula, reason: str = "") -> Line:
        """Several steps, of which `reason` explains the last. Later moves act on the solution.

        Of several roots it takes the one that the givens force, and otherwise ends with the choice.
        """
        line = self
        # All the moves are found first, so that an equation that cannot be solved leaves no steps behind.
        for move in list(solve(self.relation, self.notebook.facts, self.notebook.read(unknown))):
            why = (move.rule == "solve" and reason) or move.reason
            line = line.follows(move.statement, why, name=move.rule, provided=move.provided)
        if not isinstance(line.statement, Or):
            return replace(line, chain=True)
        forced = [part for part in line.statement.parts if self.notebook.proves(part, [line])]
        return line.follows(forced[0], ONE_ROOT, name="choose_root").solve(unknown, reason) if forced else line

    # Other views of the same line, which add no step.

    @property
    def backwards(self) -> Line:
        return replace(self, statement=sides.swap_sides(self.relation), chain=False)

    @property
    def equation(self) -> Line:
        """A chain as an equation, so that moves act on both sides."""
        return replace(self, chain=False)

    def at(self, **indices: Formula) -> Line:
        """A line that holds for every index, at these indices."""
        values = {Symbol(name): self.notebook.read(value) for name, value in indices.items()}
        if not values.keys() <= set(self.every):
            raise Unsupported(f"{to_latex(self.statement)} is not stated for every {' and '.join(indices)}")
        every = tuple(index for index in self.every if index not in values)
        return replace(self, statement=substitute(self.statement, values), every=every)

    @property
    def residual(self) -> Node:
        """Zero exactly where the line holds."""
        return sides.residual(self.relation)

    @property
    def statistic(self) -> Node:
        """The right side, with each expectation replaced by what it is the mean of."""
        return expectation.without_expectations(self.right)

    def quadratic(self, unknown: Formula) -> squares.Quadratic:
        """The coefficients of the right side, as a polynomial in the unknown."""
        return squares.quadratic(self.right, self.notebook.facts, self.notebook.read(unknown))

    def __str__(self) -> str:
        """How a sentence refers to this line."""
        numbers = [k for k, step in enumerate(self.notebook.steps, 1) if step is self.step]
        return f"[[{numbers[0]}]]" if numbers else maths(self.statement)
