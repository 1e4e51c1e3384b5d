"""A problem as it was posed, and how its answer is handed over."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from ... import tree as t
from ...tree import build
from ...tree.scope import all_keys, differentiated, fresh
from ..conditions import is_inequation
from ..derivation import Derivation
from ..exports import export_of
from ..line import Line
from ..records import Remark
from ..rules.facts import Facts
from ..rules.powers import root
from ..rules.replace import unfold
from ..rules.tidy import as_power, tidy


@dataclass(frozen=True)
class Unknown:
    """A symbol, a power of one such as σ², or the general member of a family such as pₖ."""

    node: t.Node

    @property
    def symbol(self) -> t.Symbol:
        return differentiated(self.node)

    @property
    def indices(self) -> tuple[t.Symbol, ...]:
        return tuple(index for index in self.symbol.indices if isinstance(index, t.Symbol))

    @property
    def sought(self) -> t.Node:
        """What an equation is solved for. The inverse of a matrix is found from the matrix."""
        return self.node if self.node.is_scalar else self.symbol

    def symbol_value(self, value: t.Node, facts: Facts) -> t.Node:
        """The symbol's value, from that of what is sought."""
        exponent = as_power(self.sought)[1]
        return value if exponent == 1 else root(value, 1 / exponent, facts)

    def put(self, node: t.Node, value: t.Node, facts: Facts) -> t.Node:
        if self.symbol.key not in node.free:
            return node
        return tidy(t.substitute_family(node, self.symbol, self.symbol_value(value, facts)), facts)


@dataclass
class Problem:
    """`name` is what the user called the objective, if anything. `data` are the symbols that the user wrote."""

    notebook: Derivation
    objective: t.Node
    unknowns: list[Unknown]
    constraints: list[t.Premise]
    name: t.Symbol | None = None
    remarks: list[str] = field(default_factory=list)
    data: tuple[t.Symbol, ...] = ()
    taken: set[t.Key] = field(default_factory=set)

    def __post_init__(self) -> None:
        written = [self.objective, *(each.statement for each in self.constraints), *(u.node for u in self.unknowns)]
        givens = self.notebook.givens
        bodies = [part for each in givens.definitions.values() for part in (each.symbol, each.body)]
        stated = [
            *(each.statement for each in givens.premises),
            *(each.symbol for each in givens.declarations.values()),
        ]
        self.taken = all_keys(*written, *bodies, *stated, *([self.name] if self.name else []))
        symbols = {key: symbol for node in (*written, *bodies, *stated)[::-1] for key, symbol in node.free.items()}
        slots = {key for symbol in symbols.values() for index in symbol.indices for key in index.free}
        slots |= {each.key for definition in givens.definitions.values() for each in definition.parameters} - {
            key for node in written for key in node.free
        }
        hidden = slots | givens.definitions.keys()
        self.data = tuple(
            s for key, s in symbols.items() if key not in hidden and givens.domain(key) not in ("index", "size")
        )

    @property
    def facts(self) -> Facts:
        return self.notebook.facts

    def open(self) -> None:
        """Says what was taken for granted, before all else."""
        if self.remarks:
            self.notebook.items.insert(0, Remark(" ".join(dict.fromkeys(self.remarks))))

    def moves(self, node: t.Node) -> bool:
        return any(self.facts.depends(node, unknown.symbol) for unknown in self.unknowns)

    def written_out(self, node: t.Node) -> t.Node:
        """Without the defined symbols that hide an unknown."""

        def hides(part: t.Node) -> bool:
            return self.facts.meaning(part) is not None and self.moves(part)

        while hiding := [key for part in node.walk() if hides(part) for key in list(part.free)[:1]]:
            if (opened := unfold(node, self.facts, hiding)) == node:
                break
            node = opened
        return node

    def general(self, statement: t.Node) -> tuple[t.Symbol, ...]:
        """The free indices that the objective does not fix, for all of which the statement is meant."""
        symbols = (part for part in statement.walk() if isinstance(part, t.Symbol | t.Entry))
        indices = (index for symbol in symbols for index in symbol.indices if isinstance(index, t.Symbol))
        free = statement.free.keys() - self.objective.free.keys()
        return tuple(dict.fromkeys(index for index in indices if index.key in free))

    def supposing(self, statements: Iterable[t.Node]) -> list[Line]:
        """As lines that a step can use. They add no step themselves."""
        return [Line(self.notebook, each, contingent=True, every=self.general(each)) for each in statements]

    def range_of(self, index: t.Symbol) -> t.Node:
        """Its declared last value, or else that of the objective's sums and products."""
        declaration = self.notebook.givens.declarations.get(index.key)
        folds = [part for part in self.written_out(self.objective).walk() if isinstance(part, t.Fold)]
        uppers = {fold.upper for fold in [each for each in folds if each.index == index] or folds}
        if declaration and declaration.upper is not None:
            return declaration.upper
        if len(uppers) != 1:
            raise t.Unsupported(f"nothing says how far the index {index.name} runs")
        return uppers.pop()

    def letter(self, *names: str, like: t.Symbol | None = None) -> t.Symbol:
        """A new symbol, with the first of these names that is not in use, and the shape and indices of `like`."""
        used = {name for name, _ in self.taken}
        spare = (names[0] + "'" * primes for primes in count(1))
        name = next(name for name in chain(names, spare) if name not in used)
        symbol = t.Symbol(name) if like is None else t.Symbol(name, like.indices, like.declared)
        self.taken.add(symbol.key)
        return symbol

    def index(self, upper: t.Node, like: t.Symbol | None = None) -> t.Symbol:
        """A new free index that runs from 1 to `upper`."""
        index = fresh(like or t.Symbol("i"), self.taken)
        self.taken.add(index.key)
        self.notebook.given(t.Declaration(index, "index", upper))
        return index

    def define(self, name: t.Symbol, value: t.Node, reason: str, variables: Sequence[Unknown]) -> Line:
        """Shows `name(variables) := value`. A family cannot be an argument, so then the name stands alone."""
        symbols = tuple(each.symbol for each in variables)
        parameters = () if any(symbol.indices for symbol in symbols) else symbols
        return self.notebook.name_function(name.replace(declared=value.shape), parameters, value, reason)

    def export(
        self,
        name: str,
        summary: str,
        outputs: Sequence[tuple[t.Symbol, t.Node]],
        givens: Sequence[t.Given] = (),
        conditions: Sequence[t.Node] = (),
        solved: Sequence[Unknown] = (),
    ) -> None:
        """The one function of the problem. `givens` define what the outputs share, or are checks on the arguments."""
        gone = {each.symbol.key for each in solved}
        # What was asked of an unknown is no check on the arguments once it has been solved for.
        premises = [p for p in self.notebook.givens.premises if gone.isdisjoint(p.statement.free)]
        known = self.notebook.givens.with_premises(*premises).plus(*givens)
        free = Facts(known).reach(key for _, value in outputs for key in value.free)
        indices = {i: None for symbol, value in outputs for s in (symbol, *value.free.values()) for i in s.indices}
        indices |= {each.symbol: None for each in known.declarations.values() if each.domain == "index"}
        axes = tuple(i for i in indices if isinstance(i, t.Symbol) and not i.indices and i.key in free)
        axes = tuple(axis for axis in axes if known.domain(axis.key) not in ("size", "natural"))
        data = tuple(symbol for symbol in self.data if symbol.key not in gone)
        divisors = tuple(filter(is_inequation, conditions))
        checks = tuple(each.statement for each in givens if isinstance(each, t.Premise))
        used = [("value", node) for node in (*(value for _, value in outputs), *checks)]
        export = export_of(name, summary, used, None, axes, known)
        self.notebook.exports.append(replace(export, outputs=tuple(outputs), conditions=divisors + checks, data=data))

    def withhold_unless_checked(self) -> bool:
        """Nothing is offered if the kernel did not pass every step."""
        d = self.notebook
        if d.verdict.passed:
            return False
        d.results.clear()
        d.exports.clear()
        d.note("A step could not be confirmed, so no result is offered.")
        return True


def zero(left: t.Node, operator: t.nodes.Comparison = "=") -> t.Relation:
    return t.Relation(operator, left, t.ZERO)


def summed_over(body: t.Node, indices: Sequence[t.Symbol], givens: t.Givens) -> t.Node:
    for index in reversed(indices):
        body = t.Fold("sum", index, t.ONE, givens.declarations[index.key].upper or build.number(1), body)
    return body
