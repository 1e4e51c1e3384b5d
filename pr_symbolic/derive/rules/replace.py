"""Put one thing in place of another: substitute an equation, unfold a definition, or recognise one."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import product

from ...tree import Unsupported, substitute, substitute_family
from ...tree import nodes as n
from ...tree.scope import all_keys, binders, fresh, rebind
from .facts import Facts
from .matching import flipped, likeness, quotients, same
from .terms import Term, terms_in, total
from .tidy import reduced, tidy


def replace(node: n.Node, facts: Facts, old: n.Node, new: n.Node, every: tuple[n.Symbol, ...] = ()) -> n.Node:
    """Puts `new` for `old`, at all values of the indices in `every`, and captures no bound symbol.

    `old` is also found as some of the factors of a product, and as a multiple of some of the terms of a sum.
    So with Σxᵢ/n for `old` and m for `new`, a Σxᵢ becomes n a m.
    """
    slots = tuple(index for index in every if index.key in old.free)
    # The places are marked first, so that an `old` inside `new` is left alone.
    mark = n.Symbol("#", slots, old.shape)
    marked = _Marking(facts, old, mark)(node)
    return tidy(substitute_family(marked, mark, new), facts) if mark.key in marked.free else node


def holds(node: n.Node, facts: Facts, part: n.Node) -> bool:
    """Whether `replace` would find this part."""
    mark = n.Symbol("#", (), part.shape)
    return mark.key in _Marking(facts, part, mark)(node).free


def unfold(node: n.Node, facts: Facts, names: Collection[n.Key] = ()) -> n.Node:
    """Puts its definition for each of these symbols, or for every defined symbol if none is named."""

    def visit(part: n.Node) -> n.Node:
        if isinstance(part, n.Derivative):
            return part
        symbol = part.function if isinstance(part, n.Apply) else part
        if isinstance(symbol, n.Symbol) and (not names or symbol.key in names) and (meaning := facts.meaning(part)):
            return meaning
        if isinstance(part, n.Fold) and part.index.key in facts.reach(part.body.free.keys() - {part.index.key}):
            part = rebind(part, "index", fresh(part.index, all_keys(part) | facts.reach(part.body.free)))
        return part.map(visit)

    return node if (unfolded := visit(node)) is node else tidy(unfolded, facts)


def recognise(node: n.Node, facts: Facts, names: Collection[n.Key]) -> n.Node:
    """Puts each of these symbols for its definition: Σxᵢ is n x̄."""
    for name in names:
        if (definition := facts.givens.definitions.get(name)) is None:
            raise Unsupported(f"{name[0]} has no definition")
        symbol, parameters = definition.symbol, definition.parameters
        slots = tuple(index for index in symbol.indices if isinstance(index, n.Symbol))
        node = replace(node, facts, definition.body, n.Apply(symbol, parameters) if parameters else symbol, slots)
    return node


class _Marking:
    def __init__(self, facts: Facts, old: n.Node, mark: n.Symbol) -> None:
        self.facts, self.old, self.mark = facts, old, mark
        self.slots = [index for index in mark.indices if isinstance(index, n.Symbol)]
        # A divisor of `old` need not be written: Σxᵢ is N times the mean.
        term = Term.of(old) if not isinstance(old, n.Symbol | n.Statement) else Term()
        above = Term(scalars=tuple(power for power in term.scalars if power[1] > 0), chain=term.chain).node
        self.needed = (above if above.free else old).free.keys() - {slot.key for slot in self.slots}

    def __call__(self, node: n.Node) -> n.Node:
        if not self.needed <= node.free.keys() or (isinstance(node, n.Derivative) and not self._is_old(node)):
            return node
        for old, mark in self._instances(node):
            if same(node, old, self.facts):
                return mark
        for binder, _ in binders(node):
            if (bound := getattr(node, binder)).key in self.old.free and bound not in self.slots:
                node = rebind(node, binder, fresh(bound, all_keys(node, self.old)))
        if isinstance(node, n.Add | n.Mul | n.Div | n.Pow | n.Fold) and not isinstance(self.old, n.Symbol):
            for old, mark in self._instances(node):
                ways = [(terms_in(old), Term.of(mark))]
                if not old.is_scalar:
                    ways.append(([flipped(term, self.facts) for term in ways[0][0]], Term.of(n.Transpose(mark))))
                for pattern, marked in ways:
                    while (terms := self._among(terms_in(node), pattern, marked)) is not None:
                        node = total(terms)
        return node.map(self)

    def _is_old(self, node: n.Node) -> bool:
        return any(node == old for old, _ in self._instances(node))

    def _instances(self, node: n.Node) -> Iterator[tuple[n.Node, n.Node]]:
        used = [i for part in node.walk() if isinstance(part, n.Symbol) for i in part.indices] if self.slots else []
        choices = [index for index in dict.fromkeys(used) if index.free.keys() <= node.free.keys()]
        for indices in product(choices, repeat=len(self.slots)):
            yield substitute(self.old, dict(zip(self.slots, indices, strict=True))), self.mark.replace(indices=indices)

    def _among(self, terms: list[Term], pattern: list[Term], mark: Term) -> list[Term] | None:
        """The terms with one multiple of the pattern marked, if they hold one."""
        if not pattern or not (pattern[0].scalars or pattern[0].chain or pattern[1:]):
            return None
        for first, term in enumerate(terms):
            for before, after in quotients(term, pattern[0], self.facts, turn=False):
                # A divisor that was not written comes in as a factor. If it holds the pattern, there would be no end.
                brought = (base for base, _ in before.scalars if base not in dict(term.scalars))
                if any(part in base.walk() for base in brought for part, times in pattern[0].scalars if times > 0):
                    continue
                places = [first]
                for part in pattern[1:]:
                    wanted = self._identify(before * part * after)
                    places += [k for k, t in enumerate(terms) if k not in places and self._identify(t) == wanted][:1]
                if len(places) == len(pattern):
                    kept = [before * mark * after if k == min(places) else t for k, t in enumerate(terms)]
                    return [t for k, t in enumerate(kept) if k == min(places) or k not in places]
        return None

    def _identify(self, term: Term) -> str:
        return f"{term.coefficient} {likeness(reduced(term, self.facts), self.facts)}"
