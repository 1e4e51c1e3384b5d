"""Fuzzes the reader or the document splitter. Any error but our own, and any slow input, is printed once.

    python benchmarks/fuzz.py reader|documents [CORPUS_FOLDER] [-max_total_time=480]

It needs Atheris, and passes its options on. Seed the folder with one formula, or one short document, to a file.
"""

import random
import re
import sys
import time
import traceback
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["pr_symbolic.notation", "pr_symbolic.checking.documents"]):
    from pr_symbolic.checking.documents import read_bytes
    from pr_symbolic.checking.documents.chains import chains_of
    from pr_symbolic.notation import Reader, ReadError
    from pr_symbolic.notation.latex import to_latex
    from pr_symbolic.notation.reading.vocabulary import TOKENS, WORDS
    from pr_symbolic.notation.text import to_text
    from pr_symbolic.tree import PrSymbolicError, Unsupported

SLOW_SECONDS = 2
GIVENS = [r"w, x_i \in R^D", r"A, X \in R^{N \times D}", r"\Sigma \succ 0", "f(t) := t^2"]
MARKUP = r"$ $$ \[ \] \begin{align} \end{align} \newcommand{\a}[1] \def\a \let \a #1 ``` <!-- % \newenvironment{e}"
SCRAPS = r"_i ^T ^{-1} _{i=1} (x) \begin{cases} \begin{bmatrix} \end{cases}"
PIECES = [*TOKENS, *WORDS, *MARKUP.split(), *SCRAPS.split()]
reported = set()
shaped = Reader()
for given in GIVENS:
    shaped.given(given)


def read(data):
    text = data.decode(errors="ignore")
    for base in (Reader(), shaped):
        with suppress(ReadError, Unsupported):
            for clause in base.copy().line(text).clauses:
                to_latex(clause.statement)
        with suppress(ReadError, Unsupported):
            to_text(base.copy().read(text))
        with suppress(ReadError, Unsupported):
            base.copy().given(text)


def split(data):
    for name in ("a.tex", "a.md", "a.txt"):
        with suppress(PrSymbolicError):
            for _, chains in chains_of(read_bytes(data, name).formulas):
                for side in (side for chain in chains for side in chain.sides):
                    side.line.place(side.span[0])


def mutated(data, size, seed):
    """Most changes of single bytes only spoil a command, so most changes here are of whole tokens."""
    rng = random.Random(seed)
    if rng.random() < 0.2:
        return atheris.Mutate(data, size)
    tokens = re.findall(r"\\[A-Za-z]+|.", data.decode(errors="ignore"), re.DOTALL)
    at, source = rng.randint(0, len(tokens)), rng.randint(0, len(tokens))
    copied = tokens[source : source + rng.randint(1, 8)] * rng.choice([1, 1, 1, 30])
    tokens[at : at + rng.randint(0, 3)] = rng.choice([[], [rng.choice(PIECES) + " "], copied])
    return "".join(tokens).encode()[:size]


def run(target, data):
    start, finding = time.process_time(), None
    try:
        target(data)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        finding = f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
    if time.process_time() - start > SLOW_SECONDS:
        finding = f"{time.process_time() - start:.0f} seconds"
    if finding and finding not in reported:
        reported.add(finding)
        print(f"FINDING {finding}: {data!r}", flush=True)


if __name__ == "__main__":
    chosen = {"reader": read, "documents": split}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, lambda data: run(chosen, data), custom_mutator=mutated)
    atheris.Fuzz()
