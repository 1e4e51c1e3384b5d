import pytest

import pr_symbolic as pr

GIVENS = [
    r"u, v, w, z_i \in \mathbb{R}^D",
    r"A, B, S, W \in \mathbb{R}^{D \times D}",
    r"X \in \mathbb{R}^{N \times D}",
    r"t \in \mathbb{R}^N",
    r"S \succ 0",
    r"\lambda > 0",
    r"\sigma > 0",
    r"s_i \in \{-1, 1\}",
    r"k \in \{1, \dots, N\}",
    r"\bar x := \frac1N \sum_{i=1}^N x_i",
]


@pytest.fixture
def d():
    """A notebook with vectors, matrices and families to work on."""
    notebook = pr.Derivation()
    notebook.reader.survey(r"\sum_{i=1}^N x_i y_i s_i z_i")
    notebook.given(*GIVENS)
    return notebook
