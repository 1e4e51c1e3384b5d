"""The functions of this chapter take tables of numbers where its derivations write p(C_j | x) and p(x | C_j)."""

from pr_symbolic.tree import Node, Opaque, Symbol


def tabulated(node: Node) -> Node:
    """With q_j for each posterior, q_{nj} for that of sample n, and f_j for each likelihood."""
    match node:
        case Opaque(arguments=(_, Symbol("C", label), Symbol("x", sample))):
            return Symbol("q", (*sample, *label))
        case Opaque(arguments=(_, Symbol("x"), Symbol("C", label))):
            return Symbol("f", label)
    return node.map(tabulated)
