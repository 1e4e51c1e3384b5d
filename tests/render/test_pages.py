"""Each format, on a short page, on formulas that are too wide, and on text that tries to be code."""

import html
import json
import re
import subprocess
from html.parser import HTMLParser

import pytest
from rich.cells import cell_len

import pr_symbolic as pr
from pr_symbolic.render import figures
from pr_symbolic.render.html import html_document
from pr_symbolic.render.json import json_records
from pr_symbolic.render.latex import latex_document
from pr_symbolic.render.listings import abridged
from pr_symbolic.render.markdown import markdown
from pr_symbolic.render.mathml import mathml
from pr_symbolic.render.pdf import compile_latex, pdf_document
from pr_symbolic.render.terminal import plain_text
from pr_symbolic.tree import PrSymbolicError

TEXT = """\
A square
────────

Given: a > 0.

(1)  Start from L.                                   assumed
       L = (a + 1)²

(2)  Expand (1).                                      proved
         = a² + 2a + 1

     Common mistake. Squaring each term. This is false:
       (a + 1)² = a² + 1
     With a = 1, the left side is 4 and the right side is 2.

Result

     ╭─────────────────╮
     │ Expanded:       │
     │ L = a² + 2a + 1 │
     │ provided a ≠ 0. │
     ╰─────────────────╯

2 steps: 1 proved, 1 assumed.
"""


def test_text_aligns_a_chain_and_boxes_the_result(short):
    assert plain_text(short, width=60) == TEXT


@pytest.mark.parametrize("width", [40, 80, 100])
def test_text_stays_inside_its_width_and_loses_no_term(long, width):
    page = plain_text(long, width=width)
    assert max(map(cell_len, page.splitlines())) <= width
    assert page.count("Σ⁻¹") == plain_text(long, width=1000).count("Σ⁻¹")


def _notebook():
    return pr.Derivation("page", "A page")


def test_a_given_is_stated_in_the_part_that_first_needs_it():
    d = _notebook()
    d.given("a, b > 0", r"v \in \mathbb{R}^D", "s := a + b")
    d.start("(a + b)^2").expand()
    d.heading("Later")
    d.given("c > 0")
    d.start("(s + c)^2").expand()
    d.given("a < 9")
    early, late = plain_text(d).split("Later")
    assert re.findall("Given.*|.*:=.*", early) == ["Given: a, b > 0."]
    assert re.findall(r"Given.*|\S* :=.*", late) == ["Given: c > 0.", "s := a + b"]


def test_a_condition_is_parted_from_the_results_that_do_not_need_it():
    d = _notebook()
    d.result(d.start("(a + 1)^2").expand(), d.assume("(a - b) x = 1", "Let").solve("x"))
    lines = [line.strip("│ ") for line in plain_text(d).splitlines()]
    at = lines.index("(a + 1)² = a² + 2a + 1", lines.index("Results"))
    assert (lines[at + 1][0], lines[at + 3]) == ("├", "provided a ≠ b.")


def test_results_that_need_only_each_other_are_an_equivalence():
    d = _notebook()
    d.result(d.suppose("2 a > 2", "If").follows("a > 1", "then"), d.suppose("a > 1", "If").follows("2 a > 2", "then"))
    assert "│ a > 1 ⟺ 2a > 2 │" in plain_text(d)


def test_a_chain_does_not_continue_from_the_bar_of_a_probability():
    d = _notebook()
    d.start(r"p(A \mid B) (a + 1)").expand().rewrite(r"(1 + a) p(A \mid B)", "Factor.")
    assert plain_text(d).split("(2)")[1].splitlines()[1].strip() == "= (1 + a) p(A | B)"


def test_printed_code_keeps_the_formula_and_loses_the_checks():
    code = """
@checked
def ratio(x: ArrayLike) -> Array:
    sizes = Sizes()
    x = sizes.array("x", x, "N")
    N = sizes["N"]
    require(x > 0, "x: x > 0 must hold")
    return np.asarray(N / nonzero(x - 1, "x: it is 1"), float)
"""
    assert abridged(code) == "def ratio(x):\n    N = sizes['N']\n    return N / (x - 1)"


def test_text_is_not_markup_and_commands_no_terminal(hostile):
    page = plain_text(hostile)
    assert "[bold]c[/]" in page
    assert "\x1b" not in page


def test_a_cited_derivation_is_a_link_only_when_it_is_on_the_page(short, long):
    assert "As in [section 1.1](#square), but wider." in markdown([short, long])
    assert "As in “square”, but wider." in markdown(long)


def test_markdown_shows_each_step_with_its_verdict(short):
    page = markdown(short)
    assert "**(2)** Expand (1). *(proved)*\n\n$$\nL = a^2 + 2 a + 1\n$$" in page
    assert "$$\n\\boxed{L = a^2 + 2 a + 1}\n$$\n\nprovided $a \\ne 0$." in page


def test_markdown_has_nothing_that_github_misreads(long, hostile):
    page = markdown([long, hostile])
    assert not re.search(r"\\operatorname|phantom|<script|(?<!\\)\*b\*", page)
    assert not any(re.search(r"\\[\\|{},;]|[<>*]", formula) for formula in re.findall(r"\$\$\n(.*)\n\$\$", page))


def test_json_keeps_the_contract(short):
    (record,) = json.loads(json_records([short]))
    assert (record["name"], record["title"], record["results"]) == ("square", "A square", ["L = a^2 + 2 a + 1"])
    assert [(step["latex"], step["reason"], step["verdict"]) for step in record["steps"]] == [
        ("L = (a + 1)^2", "Start from $L$.", "assumed"),
        ("L = a^2 + 2 a + 1", "Expand (1).", "proved"),
    ]


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_html_is_one_file_whose_links_all_land(short, long, hostile):
    page = html_document([short, long, hostile])
    tags = Tags(page).found
    anchors = [attributes["id"] for _, attributes in tags if "id" in attributes]
    assert len(set(anchors)) == len(anchors)
    assert {attributes["href"] for _, attributes in tags if "href" in attributes} <= {f"#{name}" for name in anchors}
    assert [attributes["src"][:18] for _, attributes in tags if "src" in attributes] == ["data:image/svg+xml"]
    assert {"script", "link", "code"}.isdisjoint(tag for tag, _ in tags)
    assert '<span lang="zh">离差</span>' in page


def test_html_is_the_same_every_time(short):
    assert html_document(short) == html_document(short)


def test_figures_are_left_out_without_matplotlib(short, monkeypatch):
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    assert "<figure>" not in html_document(short)


@pytest.mark.parametrize(
    ("latex", "part"),
    [
        (r"\text{a <b> \& c}", "<mtext>a\xa0&lt;b&gt;\xa0&amp;\xa0c</mtext>"),
        (r"\boldsymbol{\mu}", "<mi>𝝁</mi>"),
        (r"a \ln x", '<mo lspace="0.17em" rspace="0.17em">ln</mo>'),
        ("a := -b", '<mo>≔</mo><mo form="prefix">−</mo>'),
        (r"A \succeq 0", "<mo>⪰</mo>"),
    ],
)
def test_mathml_is_what_a_browser_needs(latex, part):
    assert part in mathml(latex)


def test_no_formula_that_can_break_overflows_in_a_browser(short, long, chromium, chromium_flags, tmp_path):
    page = html.escape(html_document([short, long]))
    measure = (
        "const all = [this.contentDocument.documentElement, ...this.contentDocument.querySelectorAll('.formula')];"
        "this.dataset.overflow = all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.parentNode.id).join()"
    )
    # Chromium has no window as narrow as a phone, so the page goes in frames.
    frames = [f'<iframe width="{width}" srcdoc="{page}" onload="{measure}"></iframe>' for width in (375, 1000)]
    (file := tmp_path / "frames.html").write_text('<meta charset="utf-8">' + "".join(frames), encoding="utf-8")
    command = [chromium, *chromium_flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", file.as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert re.findall('data-overflow="(.*?)"', shown) == ["wide-step-6"] * 2  # Cases do not break, and scroll.


def test_latex_compiles_with_no_overfull_line_and_no_lost_link(short, long, hostile, pdflatex, tmp_path):
    (tmp_path / "secret.tex").write_text(r"\errmessage{read}")
    assert compile_latex(latex_document([short, long, hostile]), tmp_path).startswith(b"%PDF")
    log = (tmp_path / "page.log").read_text(errors="replace")
    assert not re.search("Overfull|undefined|multiply.defined|secret.tex", log)


def test_tex_runs_with_shell_escape_off(pdflatex, tmp_path):
    compile_latex(
        r"\documentclass{article}\begin{document}\typeout{shell=\the\pdfshellescape}a\end{document}", tmp_path
    )
    assert "shell=0" in (tmp_path / "page.log").read_text()


def test_a_pdf_holds_its_figures(short, pdflatex):
    assert b"figure-1.pdf" in pdf_document(short)


def test_a_tex_error_is_quoted(pdflatex, tmp_path):
    with pytest.raises(PrSymbolicError, match=r"absent\.sty' not found.*texlive-latex-recommended"):
        compile_latex(r"\documentclass{article}\usepackage{absent}\begin{document}a\end{document}", tmp_path)


def test_without_tex_the_error_says_what_to_install(long, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(PrSymbolicError, match="texlive-latex-recommended"):
        pdf_document(long)


def test_only_characters_with_no_glyph_in_tex_are_shown_by_number(hostile):
    assert re.findall(r"\[U\+(\w+)\]", latex_document(hostile)) == ["4E2D", "6587"]
