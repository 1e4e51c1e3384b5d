"""The whole catalogue, as a teacher would hand it out."""

import re
from functools import cache

from pr_symbolic.derive.catalogue import entries
from pr_symbolic.render import listings
from pr_symbolic.render.html import html_document
from pr_symbolic.render.latex import latex_document
from pr_symbolic.render.pdf import compile_latex


def test_the_handbook_is_typeset_cleanly(derive, pdflatex, tmp_path, monkeypatch):
    # Generating a function takes longer than printing it, so both formats share each one.
    monkeypatch.setattr(listings, "source", cache(listings.source))
    derivations = [derive(entry.name) for entry in entries()]
    document = latex_document(derivations)
    compile_latex(document, tmp_path)
    assert not re.findall("Overfull.*|.*undefined.*", (tmp_path / "page.log").read_text(errors="replace"))
    formulas = re.sub(r"(?s)\\begin\{Verbatim\}.*?\\end\{Verbatim\}", "", document)
    assert not re.findall(r".*(?:\+ -|- -|(?<![\w.^{])1 \\cdot |\[\[|\[U\+).*", formulas)

    page = html_document(derivations)
    assert "<code>" not in page  # What a formula falls back to if it has no MathML.
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))
    for derivation in derivations:
        assert page.count(f'id="{derivation.name}-step-') == len(derivation.steps)
        assert all(f"Generated code: {export.name}<" in page for export in derivation.exports)
