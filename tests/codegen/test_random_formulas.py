"""Random formulas must all compile, which includes being run against the kernel, to code that lints clean."""

import random
import re
import subprocess
import sys
from functools import cache

import pytest

from pr_symbolic.codegen.formulas import read_export
from pr_symbolic.codegen.modules import function_source, package_module

GIVENS = [
    r"A, S \in R^{D \times D}",
    r"S \succ 0",
    r"X \in R^{N \times D}",
    r"u, x_n, m_k \in R^D",
    r"y \in R^N",
    r"t_n \in R",
    r"k \in \{1, \dots, K\}",
    "b > 0",
    "P_k > 0",
]
# <s> is a scalar, <p> a positive one, <v> a vector and <m> a matrix. The indices n and k may be bound or free.
LEAVES = {
    "s": ["a", "2", "t_n", "y_n", "P_k"],
    "p": ["b", "3", "P_k"],
    "v": ["u", "x_n", "m_k", "x_n - m_k", "X^T y"],
    "m": ["A", "S^{-1}", "A^{-1}", "(X^T X)^{-1}", r"X^T \operatorname{diag}(y) X"],
}
SUMS = [r"\frac1N \sum_{n=1}^N t_n <?>", r"\sum_{k=1}^K P_k <?>", r"\sum_{n \in C_k} t_n <?>", r"\sum_{n=2}^N t_n <?>"]
BRANCHES = {
    "s": [
        *(r"<s> - <s>", r"\frac{<s>}{<p>}", r"<v>^T <m> <v>", r"\operatorname{tr}<m>", r"\ln<p>", "[<s> < <s>]"),
        *(r"\|<v>\|^2", r"\det<m>", r"\max_{k=1}^K P_k <s>", *SUMS),
    ],
    "p": [r"e^{-\|<v>\|^2 / b}", "<p> + <p>", r"\frac{<p>}{<p>}", r"\mathcal{N}(<v> \mid <v>, S)", "1 + e^a", "<p>^a"],
    "v": ["<v> - <v>", "<m> <v>", "<s> <v>", r"\operatorname{diag}<m>", r"<v> \odot <v>", *SUMS],
    "m": ["<m> + <m>", "<m> <m>", "<m>^T", "(<m> + b I)^{-1}", "<v> <v>^T", r"\operatorname{diag}<v>", *SUMS],
}


def formula(rng, kind, depth):
    if not depth:
        return rng.choice(LEAVES[kind])
    template = rng.choice(BRANCHES[kind]).replace("<?>", f"<{kind}>")
    return re.sub("<([spvm])>", lambda hole: f"({formula(rng, hole[1], depth - 1)})", template)


@cache
def source(seed):
    rng = random.Random(seed)
    latex = formula(rng, rng.choice("ssvm"), 2 + seed % 2)
    return (
        function_source(read_export(latex, GIVENS)).replace("formula(", f"f{seed}(").replace("_formula_", f"_f{seed}_")
    )


SEEDS = range(40)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_compiles_and_is_verified(seed):
    assert f"def f{seed}(" in source(seed)


@pytest.mark.parametrize("command", [["format", "--check"], ["check"]])
def test_the_code_needs_no_formatter(command):
    pytest.importorskip("ruff")
    module = package_module("Random formulas.", list(map(source, SEEDS)))
    arguments = [sys.executable, "-m", "ruff", *command, "--stdin-filename", "numeric/generated/random.py"]
    result = subprocess.run(arguments, input=module, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout
