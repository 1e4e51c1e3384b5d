"""The written tree: nodes, shapes, scope and givens."""

from .errors import OverBudget, PrSymbolicError, ShapeError, Unsupported
from .givens import Declaration, Definition, Given, Givens, Law, Premise
from .nodes import (
    ONE,
    SCALAR,
    TWO,
    ZERO,
    Add,
    And,
    Apply,
    At,
    Call,
    Cases,
    Constant,
    Derivative,
    Div,
    Entry,
    Expectation,
    Fold,
    Identity,
    Indicator,
    Integral,
    Key,
    Limit,
    Matrix,
    Member,
    Mul,
    Neg,
    Node,
    Number,
    OneOf,
    Ones,
    Opaque,
    Or,
    Pow,
    Relation,
    Shape,
    Statement,
    Symbol,
    Table,
    Transpose,
)
from .scope import substitute, substitute_family
from .shapes import group_factors

__all__ = [
    "ONE", "SCALAR", "TWO", "ZERO", "Add", "And", "Apply", "At", "Call", "Cases", "Constant", "Declaration",
    "Definition", "Derivative", "Div", "Entry", "Expectation", "Fold", "Given", "Givens", "Identity", "Indicator",
    "Integral", "Key", "Law", "Limit", "Matrix", "Member", "Mul", "Neg", "Node", "Number", "OneOf", "Ones", "Opaque",
    "Or", "OverBudget", "Pow", "PrSymbolicError", "Premise", "Relation", "Shape", "ShapeError", "Statement", "Symbol",
    "Table", "Transpose", "Unsupported", "group_factors", "substitute", "substitute_family",
]  # fmt: skip
