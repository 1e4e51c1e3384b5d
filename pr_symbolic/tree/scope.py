"""Which symbols a node binds, and substitution that never captures one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from itertools import count

from . import nodes as n
from .errors import Unsupported


def binders(node: n.Node) -> list[tuple[str, tuple[str, ...]]]:
    """Each field of `node` that holds a bound symbol, with the fields in which it is bound."""
    match node:
        case n.Fold():
            return [("index", ("body", "where"))]
        case n.Table():
            return [("row", ("body",)), ("column", ("body",))]
        case n.Limit() | n.At():
            return [("variable", ("body",))]
        case n.Integral() if node.lower is not None:
            return [("variable", ("body",))]
    return []


def free_symbols(node: n.Node) -> dict[n.Key, n.Symbol]:
    found = {node.key: node} if isinstance(node, n.Symbol) else {}
    bound = binders(node)
    if not bound:
        for child in node.children:
            for key, symbol in child.free.items():
                found.setdefault(key, symbol)
        return found
    for name in node._branches:
        if (child := getattr(node, name)) is None or any(name == binder for binder, _ in bound):
            continue
        hidden = [getattr(node, binder).key for binder, reach in bound if name in reach]
        if isinstance(node, n.At) and name == "value":
            hidden += [key for index in node.variable.indices for key in index.free]
        for key, symbol in child.free.items():
            if key not in hidden:
                found.setdefault(key, symbol)
    return found


def outside_expectations(node: n.Node) -> set[n.Key]:
    """The free symbols that occur other than under an expectation."""
    if isinstance(node, n.Expectation):
        return set()
    inside = {key for child in node.children for key in outside_expectations(child)}
    return (inside | {node.key} if isinstance(node, n.Symbol) else inside) & node.free.keys()


def fresh(symbol: n.Symbol, taken: Collection[n.Key]) -> n.Symbol:
    """A symbol like this one that is not taken: another index letter for an index, and otherwise a primed name."""
    letters = "ijklmnrs" if symbol.name in tuple("ijklmnrs") else ""
    after = letters.find(symbol.name) + 1
    nearest = ("m",) if symbol.name == "n" else ()
    free = [name for name in (*nearest, *letters[after:], *letters[:after]) if (name, len(symbol.indices)) not in taken]
    return symbol.replace(name=free[0]) if free else primed(symbol, taken)


def primed(symbol: n.Symbol, taken: Collection[n.Key]) -> n.Symbol:
    names = (symbol.name + "'" * k for k in count(1))
    return symbol.replace(name=next(name for name in names if (name, len(symbol.indices)) not in taken))


def all_keys(*nodes: n.Node) -> set[n.Key]:
    """Every symbol in use, free or bound, and the sizes in their shapes."""
    symbols = [part for node in nodes for part in node.walk() if isinstance(part, n.Symbol)]
    return {symbol.key for symbol in symbols} | {key for s in symbols for size in s.declared for key in size.free}


def substitute(node: n.Node, values: Mapping[n.Symbol, n.Node]) -> n.Node:
    """Replaces exactly these symbols, all at once: a value for `x_k` leaves `x_j` alone."""
    # A bound index is renamed if it could be taken for a free one, in a value or in a member to replace.
    incoming = {key for part in (*values.values(), *(i for s in values for i in s.indices)) for key in part.free}
    return _Substitution(lambda symbol: values.get(symbol), frozenset(s.key for s in values), incoming)(node)


def substitute_family(node: n.Node, pattern: n.Symbol, value: n.Node) -> n.Node:
    """Replaces every member of a family: with `x_i` as the pattern, `x_k` becomes `value` at `i = k`."""
    slots = [index for index in pattern.indices if isinstance(index, n.Symbol)]

    def member(symbol: n.Symbol) -> n.Node:
        return substitute(value, dict(zip(slots, symbol.indices, strict=True)))

    incoming = value.free.keys() - {slot.key for slot in slots}
    return _Substitution(member, frozenset([pattern.key]), incoming)(node)


def rebind(node: n.N, binder: str, new: n.Symbol) -> n.N:
    """The same value, with the bound symbol in the field `binder` renamed."""
    old: n.Symbol = getattr(node, binder)
    reach = [name for name in dict(binders(node))[binder] if getattr(node, name) is not None]
    return node.replace(**{name: substitute_family(getattr(node, name), old, new) for name in reach}, **{binder: new})


def differentiated(variable: n.Node) -> n.Symbol:
    r"""The symbol that a derivative moves: `w` for `w_k`, and `\sigma` for `\sigma^2`."""
    return next(part for part in variable.walk() if isinstance(part, n.Symbol))


def pattern_of(symbol: n.Symbol, taken: Collection[n.Key] = ()) -> n.Symbol:
    """The general member of a symbol's family, with index letters that are not taken."""
    used, indices = set(taken), []
    for _ in symbol.indices:
        indices.append(fresh(n.Symbol("s"), used))
        used.add(indices[-1].key)
    return symbol.replace(indices=tuple(indices))


class _Substitution:
    def __init__(
        self, lookup: Callable[[n.Symbol], n.Node | None], keys: frozenset[n.Key], incoming: set[n.Key]
    ) -> None:
        self.lookup, self.keys, self.incoming = lookup, keys, incoming

    def __call__(self, node: n.Node) -> n.Node:
        if self.keys.isdisjoint(node.free):
            return node
        if isinstance(node, n.Symbol):
            member = node.map(self)
            value = self.lookup(member) if node.key in self.keys else None
            return member if value is None else value
        if isinstance(node, n.Derivative):
            return self._derivative(node)
        done = self._binder(node) if binders(node) else node.map(self)
        name = done.collection if isinstance(done, n.Member) else done.function if isinstance(done, n.Apply) else None
        if name is not None and not isinstance(name, n.Symbol):
            raise Unsupported("a formula is put in the place of a set or a function")
        return done

    def _binder(self, node: n.Node) -> n.Node:
        if isinstance(node, n.At) and node.variable.indices:
            general = pattern_of(node.variable, all_keys(node) | self.keys | self.incoming)
            node = node.replace(variable=general, value=substitute_family(general, node.variable, node.value))
        for binder, _ in binders(node):
            bound: n.Symbol = getattr(node, binder)
            if bound.key in self.keys or bound.key in self.incoming:
                node = rebind(node, binder, fresh(bound, all_keys(node) | self.keys | self.incoming))
        return node.map(self)

    def _derivative(self, node: n.Derivative) -> n.Node:
        """Differentiating comes first, so a substitution that touches the variable waits outside, in an `At`."""
        moved = differentiated(node.variable)
        if moved.key not in self.keys and moved.key not in self.incoming:
            return node.map(self)
        taken = all_keys(node) | self.keys | self.incoming
        general = pattern_of(moved, taken)
        held = fresh(general, taken | all_keys(general))
        inner = node.map(lambda child: substitute_family(child, general, held))
        return n.At(inner.map(self), held, self(general))
