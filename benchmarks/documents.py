"""Measures the checker on whole documents: how much it reads and judges, and how many planted slips it catches.

    python benchmarks/documents.py FOLDER_OR_FILE... [--slips SEED] [--scaling]

Every `wrong` is printed, since only a reader can tell a real error from a false alarm.
"""

import argparse
import random
import re
import time
import tracemalloc
from collections import Counter
from dataclasses import replace
from pathlib import Path

from pr_symbolic.checking.documents import check_document, documents_in, read_bytes, read_file
from pr_symbolic.checking.documents.chains import chains_of

JUDGED = ("proved", "tested", "wrong")
SLIPS = {
    "sign": [(r"(?<![_^{])\+", "-"), (r"(?<=[\w)}\]])\s*-(?=\s*[\w\\(])", "+")],
    "factor": [(r"(?<![\w_^{.])2(?![\d.])", "3"), (r"\\frac\{1\}\{2\}", ""), (r"(?<=\\frac\{)1(?=\})", "2")],
    "exponent": [(r"\^(?:2|\{2\})", "^3"), (r"\^\{-1\}", "")],
    "transpose": [(r"\^(?:T|\\top|\{\s*(?:T|\\top|\\mathrm\{T\})\s*\})", " ")],
}


def load(paths):
    found = [read_file(file) for path in paths for file in (documents_in(path) if path.is_dir() else [path])]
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
        if finding.link.verdict in ("wrong", "unreadable"):
            print(f"{finding.place}: {finding.link.verdict}: {' '.join(finding.excerpt.text.split())[:200]}")


def plant(document, checked, rng):
    """One slip in each chain that has a link that passed. Gives the new document and where the slips are."""
    changed, planted = {}, []
    for chain, links in links_by_side(document, checked):
        options = {}
        for side, link in zip(chain.sides, links, strict=True):
            if link and link.verdict.passed and side.sign == "=" and id(side.line) not in changed:
                for kind, rules in SLIPS.items():
                    found = [(side, each, new) for old, new in rules for each in re.finditer(old, side.text)]
                    options.setdefault(kind, []).extend(found)
        if kinds := [kind for kind in options if options[kind]]:
            side, found, new = rng.choice(options[kind := rng.choice(kinds)])
            line, start, end = side.line, side.span[0] + found.start(), side.span[0] + found.end()
            changed[id(line)] = slipped = line.joined([line[:start], line.written(new, start), line[end:]])
            planted.append((kind, slipped, side.span[0], side.span[1] + len(new)))
    formulas = (replace(f, lines=tuple(changed.get(id(line), line) for line in f.lines)) for f in document.formulas)
    return replace(document, formulas=tuple(formulas)), planted


def count_caught(document, planted, totals):
    """A slip in a line that the kernel still proves, such as a sign inside a square, changed nothing."""
    reports = {id(line.excerpt): line.report for line in check_document(document).lines}
    for kind, line, start, end in planted:
        links = [link for link in reports[id(line)].links if start <= link.span[1] and link.span[0] <= end]
        verdict = (
            "wrong" if any(link.verdict == "wrong" for link in links) else links[0].verdict.value if links else "lost"
        )
        totals["slips " + {"wrong": "caught", "proved": "harmless", "tested": "harmless"}.get(verdict, "missed")] += 1
        if verdict != "wrong":
            said = links[0].message if links else ""
            print(f"{line.place(start)}: {kind} slip is {verdict} ({said}): {' '.join(line.text.split())[:200]}")


def scaling(path):
    data = path.read_bytes()
    check_document(read_bytes(data, path.name))
    for copies in (1, 10):
        tracemalloc.start()
        start = time.process_time()
        check_document(read_bytes(b"\n\n".join([data] * copies), path.name))
        print(
            f"{copies:>2} copies: {time.process_time() - start:.1f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB"
        )
        tracemalloc.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--slips", type=int, metavar="SEED", help="also plant slips, which doubles the time")
    parser.add_argument("--scaling", action="store_true", help="time one file against ten copies of it")
    options = parser.parse_args()
    if options.scaling:
        return scaling(options.paths[0])
    totals = Counter()
    for document in load(options.paths):
        start = time.process_time()
        checked = check_document(document)
        totals["milliseconds"] += round(1000 * (time.process_time() - start))
        measure(document, checked, totals)
        if options.slips is not None:
            count_caught(*plant(document, checked, random.Random(options.slips)), totals)
    return print(", ".join(f"{name}: {count}" for name, count in sorted(totals.items())))


if __name__ == "__main__":
    main()
