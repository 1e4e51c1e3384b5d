"""Every LaTeX command that the printers may pass on from a user, with its Unicode. Nothing else gets through."""

from .precedence import Level


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + pair[:-1]: pair[-1] for pair in pairs.split()}


GREEK = _table(
    "alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ varkappaϰ lambdaλ muμ "
    "nuν xiξ piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω "
    "GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ"
)

ORDINARY = GREEK | _table(
    "ellℓ hbarℏ imathı jmathȷ partial∂ nabla∇ infty∞ emptyset∅ varnothing∅ forall∀ exists∃ neg¬ top⊤ perp⊥ prime′ "
    "ast* star⋆ dagger† circ∘ bullet• dots… ldots… cdots⋯ vdots⋮ ddots⋱ angle∠ triangle△ backslash\\ "
    "{{ }} |‖ %% ## && __ $$ langle⟨ rangle⟩ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ lvert| rvert| vert| lVert‖ rVert‖ Vert‖"
)

LARGE = _table("sum∑ prod∏ int∫ iint∬ bigcup⋃ bigcap⋂")

LIMITS_BELOW = frozenset({"∑", "∏", "⋃", "⋂", "max", "min", "argmax", "argmin", "lim"})

SIGNS: dict[str, tuple[str, Level]] = {
    **{sign: (sign, Level.SUM) for sign in "+-"},
    **{sign: (sign, Level.RELATION) for sign in ("=", "<", ">", ":=")},
    **{name: (text, Level.SUM) for name, text in _table("pm± mp∓ cup∪ cap∩ setminus∖ oplus⊕ land∧ lor∨").items()},
    **{name: (text, Level.PRODUCT) for name, text in _table("cdot· times× div÷ odot⊙ otimes⊗").items()},
    **{
        name: (text, Level.RELATION)
        for name, text in _table(
            "ne≠ neq≠ le≤ leq≤ ge≥ geq≥ ll≪ gg≫ approx≈ sim∼ simeq≃ equiv≡ propto∝ succ≻ succeq⪰ prec≺ preceq⪯ in∈ "
            "notin∉ subset⊂ subseteq⊆ mid| parallel∥ to→ rightarrow→ leftarrow← gets← mapsto↦ Rightarrow⇒ Leftarrow⇐ "
            "Leftrightarrow⇔ implies⟹ iff⟺ gtrless≷ lessgtr≶"
        ).items()
    },
}

SPACES = {r"\,": " ", r"\;": " ", r"\:": " ", "\\ ": " ", r"\!": "", r"\quad": "  ", r"\qquad": "    "}

OPERATOR_NAMES = frozenset(
    "arccos arcsin arctan arg cos cosh cot coth csc det dim exp gcd inf ker lg lim ln log max min Pr sec sin sinh sup "  # noqa: SIM905
    "tan tanh".split()
)

ACCENTS = {
    r"\bar": "\u0304", r"\overline": "\u0304", r"\hat": "\u0302", r"\widehat": "\u0302", r"\tilde": "\u0303",
    r"\widetilde": "\u0303", r"\dot": "\u0307", r"\ddot": "\u0308", r"\check": "\u030c", r"\breve": "\u0306",
    r"\vec": "\u20d7", r"\underline": "\u0332",
}  # fmt: skip

FONTS = frozenset(
    {r"\mathbf", r"\boldsymbol", r"\mathrm", r"\mathit", r"\mathsf", r"\mathtt", r"\mathcal", r"\mathbb", r"\mathfrak"}
)

MARKS = FONTS | ACCENTS.keys()

SYNONYMS = {
    r"\bm": r"\boldsymbol", r"\pmb": r"\boldsymbol", r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\mathscr": r"\mathcal",
    r"\dfrac": r"\frac", r"\tfrac": r"\frac", r"\intercal": r"\top", r"\coloneqq": ":=", r"\lt": "<", r"\gt": ">",
    r"\textrm": r"\text", r"\textbf": r"\text", r"\textit": r"\text", r"\mbox": r"\text", "~": "\\ ",
}  # fmt: skip

_ESCAPES = {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    **{character: "\\" + character for character in "{}$&#%_"},
}  # fmt: skip


def escape(words: str) -> str:
    """Words for LaTeX's text mode, where they can only be words."""
    return "".join(_ESCAPES.get(character, character) for character in words)
