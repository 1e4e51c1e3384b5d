"""Measures the checker on whole documents: how much it reads and judges, and how many planted slips it catches.

    python benchmarks/documents.py FOLDER_OR_FILE... [--slips SEED] [--scaling]

Every `wrong` is printed, since only a reader can tell a real error from a false alarm.
"""

import argparse
import random
import re
import resource
import time
from collections import Counter
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from pr_symbolic.checking.documents import check_document, checker, documents_in, read_bytes, read_file
from pr_symbolic.checking.documents.chains import chains_of
from pr_symbolic.checking.documents.passages import INTERNAL, Passage

JUDGED = ("proved", "tested", "wrong")
TERM = r"(?:[^-+(){}\[\]]|\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\))+"
SLIPS = {
    "sign": [(r"(?<![_^{])\+", "-"), (r"(?<=[\w)}\]])\s*-(?=\s*[\w\\(])", "+")],
    "factor": [(r"(?<![\w_^{.])2(?![\d.])", "3"), (r"\\frac\{1\}\{2\}", ""), (r"(?<=\\frac\{)1(?=\})", "2")],
    "exponent": [(r"\^(?:2|\{2\})", "^3"), (r"\^\{-1\}", "")],
    "transpose": [(r"\^(?:T|\\top|\{\s*(?:T|\\top|\\mathrm\{T\})\s*\})", " ")],
    "term": [(rf"(?<=[\w)}}\]\s])[-+]{TERM}(?=[-+]|$)", "")],
    "index": [(r"(?<=_)i|(?<=_\{)i(?=\})|(?<=\^\{\()i(?=\))", "j"), (r"(?<=_)[jk]|(?<=_\{)[jk](?=\})", "i")],
}


def load(paths):
    """A file named `_preamble.tex` gives its macros to the documents in and below its folder."""
    files = [file for path in paths for file in (documents_in(path) if path.is_dir() else [path])]
    found = [read_file(file, [each for up in file.parents for each in up.glob("_preamble.tex")]) for file in files]
    included = {file for document in found for file in document.files}
    return [document for document in found if not document.plain and Path(document.name).resolve() not in included]


def links_by_side(document, checked):
    """Each chain of the document, with the link that ends at each of its sides."""
    found = {(id(each.excerpt), each.link.span): each.link for each in checked.findings}
    for _, chains in list(chains_of(document.formulas)):
        for chain in chains:
            yield chain, [found.get((id(side.line), side.span)) for side in chain.sides]


def measure(document, checked, totals):
    unread = {
        id(each.excerpt) for each in checked.findings if each.link.statement is None and each.link.verdict != "assumed"
    }
    for formula in document.formulas:
        totals["displays"] += formula.display
        totals["displays read"] += formula.display and unread.isdisjoint(map(id, formula.lines))
    for _, links in links_by_side(document, checked):
        claims = [link for link in links[1:] if len(links) > 2 and not (link and link.verdict == "assumed")]
        totals["links"] += len(claims)
        totals["links judged"] += sum(bool(link and link.verdict in JUDGED) for link in claims)
    for finding in checked.findings:
        totals[finding.link.verdict.value] += 1
        if finding.link.verdict in ("wrong", "unreadable") or finding.link.message.startswith(INTERNAL):
            print(f"{finding.place}: {finding.link.verdict}: {finding.link.message}: {squeezed(finding.excerpt.text)}")


def slipped(chain, links, rng):
    """The chain with one token changed in a side that passed, the kind of the slip, and the number of that side."""
    options = {}
    for at, (side, link) in enumerate(zip(chain.sides, links, strict=True)):
        if link and link.verdict.passed and side.sign == "=":
            for kind, rules in SLIPS.items():
                found = [(at, each, new) for old, new in rules for each in re.finditer(old, side.text)]
                options[kind] = options.get(kind, []) + found
    if not (kinds := [kind for kind in options if options[kind]]):
        return None
    at, found, new = rng.choice(options[kind := rng.choice(kinds)])
    line, offset = chain.sides[at].line, chain.sides[at].span[0]
    start, end = offset + found.start(), offset + found.end()
    changed = line.joined([line[:start], line.written(new, start), line[end:]])

    def moved(position):
        return position + len(new) - (end - start) if position >= end else position

    sides = [
        side._replace(line=changed, span=tuple(map(moved, side.span)), start=moved(side.start))
        if side.line is line
        else side
        for side in chain.sides
    ]
    return replace(chain, sides=sides), kind, at


def planting(rng, totals):
    """Checks each chain twice: as it is, and with a slip, each time against the document as it was written.

    A slip after which the kernel still proves the step, such as a sign inside a square, is counted apart.
    """

    class Planting(Passage):
        def follow(self):
            before, judged = deepcopy(self.scope), list(super().follow())
            links = {id(each.side): each.link for each in judged}
            if planted := slipped(self.chain, [links.get(id(side)) for side in self.chain.sides], rng):
                chain, kind, at = planted
                near = [
                    each.link
                    for each in Passage(chain, self.ahead, before).follow()
                    if any(each.side is side for side in chain.sides[at : at + 2])
                ]
                caught = any(link.verdict == "wrong" for link in near)
                outcome = "caught" if caught else "still passed" if near[0].verdict.passed else "missed"
                totals[f"slips {outcome} ({kind})"] += 1
                if not caught:
                    side = chain.sides[at]
                    print(
                        f"{side.line.place()}: {kind} slip is {near[0].verdict}:", near[0].message, squeezed(side.text)
                    )
            return judged

    return patch.object(checker, "Passage", Planting)


def squeezed(text):
    return " ".join(text.split())[:200]


def scaling(path):
    data = path.read_bytes()
    check_document(read_bytes(data, path.name))
    for copies in (1, 10):
        start = time.process_time()
        check_document(read_bytes(b"\n\n".join([data] * copies), path.name))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{copies:>2} copies: {time.process_time() - start:.1f} s, {peak:.0f} MB at the peak")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--slips", type=int, metavar="SEED", help="also plant slips")
    parser.add_argument("--scaling", action="store_true", help="time one file against ten copies of it")
    options = parser.parse_args()
    if options.scaling:
        return scaling(options.paths[0])
    totals = Counter()
    for document in load(options.paths):
        with nullcontext() if options.slips is None else planting(random.Random(options.slips), totals):
            measure(document, check_document(document), totals)
    totals["seconds"] = round(time.process_time())
    return print(", ".join(f"{name}: {count}" for name, count in sorted(totals.items())))


if __name__ == "__main__":
    main()
