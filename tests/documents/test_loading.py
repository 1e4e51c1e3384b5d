"""Files become formulas, and positions lead back into the user's own text."""

import json
import time
from contextlib import suppress

import pytest

from pr_symbolic.checking.documents import DocumentError, documents_in, read_bytes, read_file


def lines(text, name="notes.md", **options):
    formulas = read_bytes(text.encode(), name, **options).formulas
    return [" ".join(line.text.split()) for formula in formulas for line in formula.lines]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", r"So $a$, $$b$$, \(c\) and \[d = 1\].", ["a", "b", "c", "d = 1"]),
        ("a.md", "It costs $5 and $10, or $5-$7, but $2x$ is maths.", ["2x"]),
        ("a.md", r"An escaped \$x\$ and a citation \[1\], then $y$.", ["y"]),
        ("a.md", "`$a$`\n\n```python\n$b$\n```\n\n    $c$\n\n<!-- $d$ -->\n<pre>$e$</pre> $f$", ["f"]),
        ("a.md", "```math\na = b\n```\nand $`c`$", ["a = b", "c"]),
        ("a.md", "> $$\n> a\n> > b\n> $$", ["a b"]),
        ("a.md", "$$\na\n- b\n=\nc\n$$, then\n\n```\n$x$\n```", ["a - b = c"]),
        ("a.md", "So\n\n    $$a = b$$", ["a = b"]),
        ("a.md", "$a$$b$", ["a", "b"]),
        ("a.md", r"$\text{if $x$ is even}$", [r"\text{if $x$ is even}"]),
        ("a.tex", "$a$ % $b$\n50\\% $c$ \\verb|$d$|\n\\begin{verbatim}$e$\\end{verbatim}", ["a", "c"]),
        ("a.tex", "\\iffalse $a$ \\fi $b$ \\end{document} $c$", ["b"]),
        ("a.tex", r"line\\[2pt] $a$", ["a"]),
        ("a.txt", "均值 $m$：\n\nb = \\bar y - a \\bar x\n\n其中 a = 1 是斜率", ["m", r"b = \bar y - a \bar x"]),
    ],
)
def test_what_is_mathematics(name, text, expected):
    assert lines(text, name) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\begin{align*} a &= b \\[2pt] &= c \\ \end{align*}", ["a &= b", "= c"]),
        (r"\begin{eqnarray} a &=& b \\ &=& c \end{eqnarray}", ["a &=& b", "=& c"]),
        (r"\begin{equation}\begin{split} a &= b \\ &\quad + c \end{split}\end{equation}", [r"a &= b \\ &\quad + c"]),
        (r"\begin{alignat}{2} a &= b + \\ & c \end{alignat}", [r"a &= b + \\ & c"]),
        (r"\[ a = (b \\ c) \\ = d \]", [r"a = (b \\ c)", "= d"]),
        (r"\[ \begin{array}{rl} a &= b \\ &= c \end{array} \]", ["a &= b", "= c"]),
        (r"\[ a = \left\langle b \right. \\ \left. c \right\rangle \]", None),
        (r"\begin{align} a &= b \intertext{so {\em that}} c &= d \end{align}", ["a &= b", "c &= d"]),
        (r"\[ a = \boxed{b = c} \]", ["a = b = c"]),
        (r"\[ a \boxed{\sum_{i=1}^n b_i} \]", None),
        (r"\[ a = b \\ \vdots \\ + c \]", None),
        (r"\[ a = b \\ \vdots \\ c = d \]", ["a = b", "c = d"]),
        (r"\[ a = 1 \\ -a = -1 \]", ["a = 1", "-a = -1"]),
        (r"\[ \sum_{\substack{i \\ j}} \begin{pmatrix} 1 \\ 2 \end{pmatrix} \]", None),
        (r"\[ \left\{ \begin{aligned} a = 1 \\ b = 2 \end{aligned} \right. \]", None),
    ],
)
def test_rows(formula, expected):
    assert lines(formula, "a.tex") == (expected or [formula[2:-2].strip()])


@pytest.mark.parametrize(
    ("definitions", "use", "expected"),
    [
        (r"\newcommand{\x}{\vec{x}} \renewcommand{\vec}[1]{\mathbf{#1}}", r"$\x$", r"\mathbf{x}"),
        (r"\newcommand\abs[1]{|#1|}", r"$\abs x + \abs{\abs{y}}$", "|x| + ||y||"),
        (r"\newcommand{\s}[2][n]{#2_#1}", r"$\s{a} \s[k]{b}$", "a_n b_k"),
        (r"\def\diff#1#2{\frac{d#2}{d#1}}", r"$\diff{x}{f}$", r"\frac{df}{dx}"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"$\tr A$", r"\operatorname{tr} A"),
        (r"\let\old\sum \renewcommand{\sum}{\old\limits}", r"$\sum_i$", r"\sum \limits _i"),
        (r"\newcommand{\v}[1]{\bm{#1}} \newcommand{\w}{\v}", r"$\w{a}$", r"\bm{a}"),
        (r"\newcommand{\m}[1]{\mu#1}", r"$\m{x}$", r"\mu x"),
        (r"\newcommand{\a}{1} \providecommand{\a}{2}", r"$\a$", "1"),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}}", r"\begin{eq} a = b \end{eq}", "a = b"),
        (
            r"\newenvironment{m}[1]{#1\begin{matrix}}{\end{matrix}}",
            r"$\begin{m}{2}a\end{m}$",
            r"2\begin{matrix}a\end{matrix}",
        ),
        (r"\NewDocumentCommand{\s}{O{n} m}{#2_#1}", r"$\s{a} \s[k]{b}$", "a_n b_k"),
        (r"\def\def\def \def\a{1}", r"$\a$", "1"),
        (r"\def\bx{\bar x}", r"$\bx$", r"\bar x"),
        (r"\def\beq{\begin{equation}} \def\eeq{\end{equation}}", r"\beq a = b \eeq", "a = b"),
    ],
)
def test_macros(definitions, use, expected):
    assert lines(f"{definitions}\n{use}", "a.tex") == [expected]


def test_an_undefined_macro_is_guessed_only_where_its_name_says_what_it_is():
    document = read_bytes(rb"$\bX\btheta\beta\calD\half$ and $\bX$", "a.tex")
    assert document.formulas[0].lines[0].text == r"\boldsymbol{X} \boldsymbol{\theta} \beta\mathcal{D} \half"
    assert len(document.problems) == 3
    assert document.problems[0] == r"a.tex: \bX is not defined, and was read as \boldsymbol{X}"


def test_a_stray_control_character_does_not_make_a_file_binary():
    assert lines("words " * 30 + "\b$a$") == ["a"]


def test_positions_are_those_of_the_file():
    text = "\\newcommand{\\sq}[1]{#1^2}\r\n中文 $a =\r\n  \\sq{b}$"
    (line,) = read_bytes(text.encode("gbk"), "a.tex").formulas[0].lines
    assert [tuple(line.place(line.text.index(part))[1:3]) for part in "ab^"] == [(2, 5), (3, 7), (3, 3)]


def test_a_notebook_counts_every_cell_and_reads_only_markdown():
    cells = [{"cell_type": "code", "source": ["'$x$'"]}, {"cell_type": "markdown", "source": ["text\n", "$y$"]}]
    (formula,) = read_bytes(json.dumps({"cells": cells}).encode(), "a.ipynb").formulas
    assert str(formula.lines[0].place()) == "a.ipynb:cell 2:2:2"


def test_prose_around_a_formula():
    first, second = read_bytes(b"Let $a$ be odd.\n\n# Next\n\nSo $$b$$ holds.", "a.md").formulas
    assert (first.before, second.after.strip(), second.display) == ("Let ", "holds.", True)
    assert (first.after, first.opens_section, second.opens_section) == (second.before, False, True)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("a + a\n\n% why\n= 2a", True),
        (r"\begin{pmatrix} a \\ b \end{pmatrix}", True),
        ("# Title\n\nThis page has no formulas at all.", False),
        ("$a + a$\n= 2a", False),
    ],
)
def test_a_file_without_delimiters_is_lines_of_working(text, plain):
    assert read_bytes(text.encode(), "a.md").plain is plain


def test_directives():
    text = (
        "% pr-symbolic: given x > 0\n$a$\n% pr-symbolic: skip\n$b$\n$c$ % pr-symbolic: skip\n$d$\n"
        "% pr-symbolic: off\n$e$ $f$\n% pr-symbolic: on\n$g$"
    )
    assert lines(text, "a.tex") == ["a", "d", "g"]
    assert lines(text, "a.tex", directives=False) == list("abcdefg")
    assert read_bytes(text.encode(), "a.tex").formulas[0].givens == ("x > 0",)
    assert lines("<!-- pr-symbolic: skip -->\n$a$ and $b$") == ["b"]


def test_includes_stay_inside_the_folder(tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (tmp_path / "outside.tex").write_text(r"\def\half{\frac12} $secret$")
    (folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    (folder / "mine.sty").write_text(r"\newcommand{\two}{2}")
    (folder / "part.tex").write_text(r"$\two$ \input{main}")
    (folder / "main.tex").write_text(r"\usepackage{amsmath,mine} \input{../outside} \input link \include{part} $\half$")
    document = read_file(folder / "main.tex")
    found = [(line.text.strip(), line.place().file) for formula in document.formulas for line in formula.lines]
    assert found == [("2", str(folder / "part.tex")), (r"\half", str(folder / "main.tex"))]
    assert sum("not in the document's folder" in problem for problem in document.problems) == 2
    assert read_file(folder / "main.tex", [tmp_path / "outside.tex"]).formulas[-1].lines[0].text == r"\frac12"
    assert [path.name for path in documents_in(folder)] == ["main.tex", "part.tex"]


@pytest.mark.parametrize("macro", [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\a{\b{x}} \def\b#1{\b{#1#1}}"])
def test_a_macro_that_never_ends_costs_only_its_formula(macro):
    document = read_bytes(rf"{macro} $\a$ $y$".encode(), "a.tex")
    assert [formula.lines[0].text for formula in document.formulas] == [r"\a", "y"]
    assert "grows past" in document.problems[0]


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (bytes(range(256)) * 4, "a.md", "not a text file"),
        (b"%PDF-1.4\n\x00\x01\x02", "a.pdf", "not a text file"),
        (b"{", "a.ipynb", "not a Jupyter notebook"),
        (b'{"cells": [1]}', "a.ipynb", "not a Jupyter notebook"),
        (b"[" * 100_000, "a.ipynb", "not a Jupyter notebook"),
        (b"x" * 5_000_001, "a.tex", "longer than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_checked_is_refused(data, name, message):
    with pytest.raises(DocumentError, match=message):
        read_bytes(data, name)


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.txt"])
@pytest.mark.parametrize(
    "unit", ["$", "$a\n\n", r"\[", r"\\(", r"\begin{align}", "{", "`", "<!--", r"\def\a{", r"\def\a{\a}\a", "> ", "="]
)
def test_markup_that_never_closes_takes_linear_time(unit, name):
    start = time.process_time()
    with suppress(DocumentError):
        read_bytes(("$x$ " + unit * (30_000 // len(unit))).encode(), name)
    assert time.process_time() - start < 2


@pytest.mark.parametrize("text", ["a × b = b × a", "v≠0", "−2XT(y−Xw)+2λw=0", "(2XTX+λI)w=2XTy"])
def test_unicode_mathematics_is_not_taken_for_another_encoding(text):
    assert lines(text, "work.txt") == [text]
