"""Holds the two halves of the kernel against each other, and against plain floating point, on random formulas.

python benchmarks/soundness.py [COUNT]
"""

import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from pr_symbolic import tree as t
from pr_symbolic.kernel import Kernel
from tests.kernel.formulas import GIVENS, Formulas, differs, keeps_value, mutated, shuffled

BATCH = 200
MUTATED_EVERY = 10  # a search for a proof that does not exist is slow


def faults(seed: int, kernel: Kernel) -> list[str]:
    """What one formula shows. A capital letter marks a fault."""
    rng, node = random.Random(seed), Formulas(seed).any(3)
    kept = keeps_value(seed, 3)
    found = [{True: "normal form keeps the value", False: "Normal form changes the value", None: "no value"}[kept]]
    same = shuffled(node, rng)
    if kernel.refuter.search(kernel.unfold(t.Relation("=", node, same))).point is not None:
        found.append("True rearrangement refuted")
    if seed % MUTATED_EVERY:
        return found
    other = mutated(same, rng)
    claim = kernel.unfold(t.Relation("=", node, other))
    if not kernel.prover.proves(claim):
        return [*found, "mutation not proved"]
    # A proof is for where the conditions hold, and only a real power's go beyond being defined.
    where = tuple(each.statement for each in kernel.prover.conditions(claim) if each.narrows)
    if where:
        return [*found, "mutation proved for a positive base"]
    if kernel.refuter.search(claim, thorough=True).point is not None or differs(node, other, seed):
        return [*found, "Proved and refuted"]
    return [*found, "mutation proved, and not refuted"]


def batch(start: int) -> Counter[str]:
    kernel, counts = Kernel(GIVENS), Counter[str]()
    for seed in range(start, start + BATCH):
        for outcome in faults(seed, kernel):
            counts[outcome] += 1
            if outcome[0].isupper():
                print(f"seed {seed}: {outcome}", flush=True)
    return counts


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with ProcessPoolExecutor() as pool:
        totals = sum(pool.map(batch, range(0, count, BATCH)), Counter[str]())
    print("| Outcome | Formulas |\n|---|---|")
    print(*(f"| {outcome} | {number:,} |" for outcome, number in sorted(totals.items())), sep="\n")
    sys.exit(any(outcome[0].isupper() for outcome in totals))
