"""What a page says about a derivation, whatever its format: sentences, displayed lines and boxed results, in order."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, takewhile
from typing import TYPE_CHECKING, NamedTuple

from ..derive.records import Export, Figure, Remark, Result, Step
from ..kernel.verdicts import Counterexample, Verdict
from ..notation.text import write_text
from ..notation.typeset import boxes as b
from ..notation.typeset.markup import markup, sign
from ..notation.typeset.statements import lay_out
from ..notation.values import lay_out_equations, lay_out_value
from ..tree import Definition, Given, Node
from .display import Display
from .givens import lay_out_facts, lay_out_proviso, place, relevant

if TYPE_CHECKING:
    from ..derive.derivation import Derivation

HANDBOOK = "Derivations for Pattern Recognition"
VERDICTS = {
    Verdict.PROVED: "holds for all sizes and values, under the conditions stated",
    Verdict.TESTED: "held at every point tried, but was not proved",
    Verdict.ASSUMED: "a definition, a premise or the starting point",
    Verdict.CITED: "a named theorem",
    Verdict.UNDECIDED: "could not be judged",
    Verdict.WRONG: "fails at a counterexample",
}

LINK = r"\[\[([\w-]+)\]\]"
_INLINE = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$|" + LINK)


class Maths(NamedTuple):
    box: b.Box


class Link(NamedTuple):
    """To a step or a section on the same page. `anchor` holds only ASCII letters, digits and hyphens."""

    anchor: str
    words: str


Prose = tuple[str | Maths | Link, ...]


def spell(
    prose: Prose, *, words: Callable[[str], str], maths: Callable[[b.Box], str], link: Callable[[Link], str]
) -> str:
    return "".join(
        words(span) if isinstance(span, str) else link(span) if isinstance(span, Link) else maths(span.box)
        for span in prose
    )


def as_text(prose: Prose) -> str:
    """With no control characters, which could command a terminal."""
    return "".join(filter(str.isprintable, spell(prose, words=str, maths=write_text, link=lambda link: link.words)))


class Heading(NamedTuple):
    text: Prose


class Note(NamedTuple):
    text: Prose
    display: Display | None = None


class Line(NamedTuple):
    number: int
    anchor: str
    reason: Prose
    verdict: Verdict
    display: Display


class Mistake(NamedTuple):
    text: Prose
    display: Display | None
    evidence: Prose


class Outcome(NamedTuple):
    """Formulas, and the conditions that they share."""

    displays: tuple[Display, ...]
    provided: Prose


class Results(NamedTuple):
    """One box. A rule parts its outcomes, so that no condition seems to cover a formula that does not need it."""

    label: Prose
    outcomes: tuple[Outcome, ...]


Block = Heading | Note | Line | Mistake | Results


@dataclass(frozen=True)
class Section:
    """`number` is empty when the derivation is printed alone. `tally` counts its verdicts, in a sentence."""

    anchor: str
    number: str
    name: str
    title: Prose
    chinese_title: str
    blocks: tuple[Block, ...]
    tally: str
    figures: tuple[tuple[Figure, Prose], ...]
    exports: tuple[Export, ...]


class Chapter(NamedTuple):
    number: int
    title: str
    sections: tuple[Section, ...]


class Outline(NamedTuple):
    """Several derivations make a handbook: chapters, contents, and the generated code under each result."""

    chapters: tuple[Chapter, ...]
    is_handbook: bool
    verdicts: dict[Verdict, str]


def outline(derivations: Derivation | Iterable[Derivation]) -> Outline:
    listed = list(derivations) if isinstance(derivations, Iterable) else [derivations]
    grouped: dict[str, list[Derivation]] = {}
    for derivation in listed:
        grouped.setdefault(derivation.chapter, []).append(derivation)
    handbook = len(listed) > 1
    places = [
        [(f"{chapter}.{at}" if handbook else "", member) for at, member in enumerate(members, 1)]
        for chapter, members in enumerate(grouped.values(), 1)
    ]
    links = {d.name: Link(_anchor(d, number), f"section {number}") for part in places for number, d in part if number}
    chapters = tuple(
        Chapter(at, title or "Derivations", tuple(_Writer(d, number, links).section() for number, d in part))
        for at, (title, part) in enumerate(zip(grouped, places, strict=True), 1)
    )
    used = {step.verdict for derivation in listed for step in derivation.steps}
    return Outline(chapters, handbook, {verdict: text for verdict, text in VERDICTS.items() if verdict in used})


def _anchor(derivation: Derivation, number: str) -> str:
    """A catalogue name is unique. Problems that users pose may share one, so their place tells them apart."""
    name = "-".join(re.findall(r"[A-Za-z0-9]+", derivation.name)) or "derivation"
    return name if derivation.chapter or not number else f"{name}-{number.replace('.', '-')}"


class _Writer:
    def __init__(self, derivation: Derivation, number: str, links: Mapping[str, Link]) -> None:
        self._derivation, self._number, self._anchor = derivation, number, _anchor(derivation, number)
        steps = range(1, len(derivation.steps) + 1)
        self._links = {**links, **{str(at): Link(f"{self._anchor}-step-{at}", f"({at})") for at in steps}}

    def section(self) -> Section:
        derivation = self._derivation
        return Section(
            self._anchor,
            self._number,
            derivation.name,
            self._prose(derivation.title),
            derivation.chinese_title,
            (*self._with_givens(), *self._results()),
            _tally(derivation.steps),
            tuple((figure, self._prose(figure.caption)) for figure in derivation.figures),
            tuple(derivation.exports),
        )

    def _prose(self, text: str) -> Prose:
        parts = _INLINE.split(" ".join(text.split()))
        spans: list[str | Maths | Link] = [parts[0].replace(r"\$", "$")]
        for latex, name, words in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            spans += [Maths(markup(latex)) if latex else self._links.get(name, f"“{name}”"), words.replace(r"\$", "$")]
        return tuple(span for span in spans if span)

    def _with_givens(self) -> Iterator[Block]:
        """Each heading starts a part. Its opening note says what it is about, and so comes before its notation."""
        parts: list[list[Step | Remark]] = [[]]
        for item in self._derivation.items:
            if isinstance(item, Remark) and item.kind == "heading":
                parts.append([])
            parts[-1].append(item)
        body = self._body()
        for part, givens in zip(parts, place(self._derivation.givens, parts), strict=True):
            blocks = list(islice(body, len(part)))
            opening = list(takewhile(lambda block: isinstance(block, Heading | Note), blocks))
            yield from (*opening, *_givens(givens), *blocks[len(opening) :])

    def _body(self) -> Iterator[Block]:
        number, known = 0, set[Node]()
        opening: Node | None = None
        for item in self._derivation.items:
            if isinstance(item, Remark):
                yield self._remark(item)
                continue
            number += 1
            reason = self._prose(item.reason)
            if conditions := [condition for condition in dict.fromkeys(item.conditions) if condition not in known]:
                reason += (" ", *_provided("This holds provided ", conditions))
                known.update(conditions)
            if item.link == "continues" and opening is not None:
                display = Display.continuing(item.statement, opening)
            else:
                opening, display = item.statement, Display.opening(item.statement)
            yield Line(number, f"{self._anchor}-step-{number}", reason, item.verdict, display)

    def _remark(self, remark: Remark) -> Block:
        text = self._prose(remark.text)
        display = None if remark.statement is None else Display.opening(remark.statement)
        if remark.counterexample and remark.statement is not None:
            example = relevant(remark.counterexample, remark.statement, self._derivation.givens)
            return Mistake((*text, " This is false:"), display, _evidence(example))
        if remark.kind == "mistake":
            return Mistake(text, display, ())
        return Heading(text) if remark.kind == "heading" else Note(text, display)

    def _results(self) -> Iterator[Block]:
        """Each label starts a box. In it, conditions are stated once after the results that share them."""
        if count := len(self._derivation.results):
            yield Heading(("Result" + "s" * (count > 1),))
        boxes: list[list[Result]] = []
        for result in self._derivation.results:
            if result.label or not boxes:
                boxes.append([])
            boxes[-1].append(result)
        for results in boxes:
            yield Results(self._prose(results[0].label), tuple(_outcomes(results)))


def _givens(givens: Sequence[Given]) -> Iterator[Note]:
    """Short givens make one sentence. Definitions are displayed."""
    if facts := [given for given in givens if not isinstance(given, Definition)]:
        yield Note(("Given: ", *[span for box in lay_out_facts(facts) for span in ("; ", Maths(box))][1:], "."))
    if definitions := [lay_out(given) for given in givens if isinstance(given, Definition)]:
        yield Note(("We write",), Display(b.joined(b.AND, definitions)))


def _outcomes(results: Sequence[Result]) -> Iterator[Outcome]:
    """Two results that each need only the other are an equivalence."""
    match results:
        case [one, other] if (one.conditions, other.conditions) == ((other.statement,), (one.statement,)):
            yield Outcome((Display(b.row(lay_out(one.statement), sign(r"\iff"), lay_out(other.statement))),), ())
            return
    for conditions, sharing in groupby(results, key=lambda result: result.conditions):
        displays = tuple(Display.opening(result.statement) for result in sharing)
        yield Outcome(displays, _provided("provided ", conditions) if conditions else ())


def _series(boxes: Iterable[b.Box]) -> Prose:
    *leading, last = map(Maths, boxes)
    spans = [span for maths in leading for span in (maths, ", ")]
    return (*spans[:-1], " and ", last) if leading else (last,)


def _provided(opening: str, conditions: Iterable[Node]) -> Prose:
    return (opening, *_series(dict.fromkeys(map(lay_out_proviso, conditions))), ".")


def _evidence(example: Counterexample) -> Prose:
    values = ("With ", *_series(lay_out_equations(example.values)), ", the") if example.values else ("The",)
    left, right = (Maths(lay_out_value(side)) for side in (example.left, example.right))
    notes = "".join(f" {note[:1].upper()}{note[1:].rstrip('.')}." for note in example.notes)
    return (*values, " left side is ", left, " and the right side is ", right, "." + notes)


def _tally(steps: Sequence[Step]) -> str:
    counts = Counter(step.verdict for step in steps)
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    return f"{len(steps)} step{'s' * (len(steps) != 1)}: {parts}." if steps else ""
