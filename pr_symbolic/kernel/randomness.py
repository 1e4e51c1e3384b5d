"""What the premises do to the independence that laws promise."""

from .. import tree as t
from ..tree.build import parts_of
from ..tree.scope import outside_expectations


def entangled(givens: t.Givens) -> set[t.Key]:
    """The symbols that a premise ties to a random one, so that they are neither constant nor independent of it."""
    laws, found = givens.laws, set[t.Key]()
    parameters = {key for law in laws.values() for parameter in law.parameters for key in parameter.free}
    statements = [part for premise in givens.premises for part in parts_of(premise.statement)]
    for statement in statements * len(statements) if laws else ():  # enough rounds for the longest chain
        keys = {key for key in outside_expectations(statement) if givens.domain(key) not in ("size", "index")}
        random = keys & (laws.keys() | found)
        match statement:
            case t.Relation("=", t.Symbol() as left) if random - {left.key}:
                found.add(left.key)  # in y = f + ε, it is y that varies
            case _ if random:
                found |= keys - parameters - (random if len(random) == 1 else set())
    # Nothing is taken for granted about a symbol of unknown law.
    return {key for key in found if key not in laws or laws[key].distribution != "unknown"}
