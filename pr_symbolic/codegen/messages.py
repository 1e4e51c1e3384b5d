"""The messages of the errors that generated code raises. Each names the arguments at fault and the cause."""

from .. import tree as t
from ..derive.rules.facts import Facts
from ..notation.text import to_text
from ..tree.build import factors_of
from .interface import Interface
from .symbols import reached, unknowns

_LONGEST = 100


class Messages:
    def __init__(self, interface: Interface) -> None:
        self._interface, self._facts = interface, Facts(interface.givens)

    def blame(self, node: t.Node) -> str:
        """The arguments that a value is computed from. A size is blamed on the first array that gives it."""
        free, parameters = unknowns([node], self._interface.givens), self._interface.parameters
        used = {part for each in reached([node], self._interface.givens) for part in each.walk()}
        names = [p.name for p in parameters if p.symbol.key in free and (p.slots or p.symbol in used)]
        sized = [p.name for p in parameters if any(key in free for size in p.dimensions for key in size.free)]
        return ", ".join(names or sized[:1]) or "the formula"

    def about(self, node: t.Node, noun: str, complaint: str) -> str:
        """`noun` stands in for a value that is too long to write out."""
        if isinstance(node, t.Symbol) and (parameter := self._interface.parameter(node)):
            return f"{parameter.name} {complaint}"
        return self._shortest(self.blame(node), f"{to_text(node)} {complaint}", f"{noun} {complaint}")

    def zero(self, divisor: t.Node) -> str:
        for factor in factors_of(divisor):
            match self._facts.meaning(factor) or factor:
                case t.Fold("sum", body=t.ONE, where=t.Member(_, collection)):
                    return f"{self.blame(collection)}: a class is empty"
                case t.Fold("sum", index, body=t.Pow(t.Add((left, t.Neg(centre))), t.TWO), where=None) if (
                    index.key not in centre.free and self.blame(centre) == self.blame(left)
                ):
                    return f"{self.blame(left)} is constant, so its variance is zero"
        return self.about(divisor, "a sum or a product", "is zero, and the formula divides by it")

    def singular(self, matrix: t.Node) -> str:
        return self.about(matrix, "a matrix to invert", "is singular")

    def indefinite(self, matrix: t.Node) -> str:
        return self.about(matrix, "a matrix", "is singular, or is not symmetric positive definite")

    def unmet(self, statement: t.Node) -> str:
        return self._shortest(self.blame(statement), f"{to_text(statement)} must hold", "a premise does not hold")

    @staticmethod
    def _shortest(blamed: str, full: str, brief: str) -> str:
        return f"{blamed}: {full if len(blamed) + len(full) < _LONGEST else brief}"
