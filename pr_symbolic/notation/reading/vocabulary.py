"""Every spelling that the lexer knows, as the kind of token that it is and its one canonical text."""

Entry = tuple[str, str]


def _same(kind: str, spellings: str) -> dict[str, Entry]:
    return {spelling: (kind, spelling) for spelling in spellings.split()}


def _aliases(kind: str, table: dict[str, str]) -> dict[str, Entry]:
    return {spelling: (kind, text) for text, spellings in table.items() for spelling in spellings.split()}


def _commands(words: str) -> str:
    return " ".join("\\" + word for word in words.split())


_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varepsilon vartheta varphi varrho varsigma ell "
    "omicron varkappa varpi"
)
GREEK = tuple(_GREEK.split())
_GREEK_GLYPHS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"

TRIGONOMETRIC = frozenset("sin cos tan cot sec csc sinh cosh tanh coth sech csch".split())  # noqa: SIM905

LONG_TAIL = frozenset(prefix + name for name in TRIGONOMETRIC - {"sin", "cos", "tan"} for prefix in ("arc", "ar"))
"""Spellings that `longtail` is asked about."""

FUNCTIONS: dict[str, Entry] = {
    **_same("function", " ".join(sorted(TRIGONOMETRIC))),
    **_same("function", "exp abs floor erf digamma factorial gcd lcm norm lg log2 log10 sqrt cbrt binom"),
    **_same("function", "vec dim ker"),
    **_same("function", "asin acos atan acot asec acsc asinh acosh atanh"),
    **_aliases("function", {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}),
    **_same("function", " ".join(sorted(LONG_TAIL))),
    **_aliases(
        "function",
        {
            "log": "log ln Log",
            "exp": "Exp",
            "csc": "cosec",
            "csch": "cosech",
            "sign": "sign sgn signum",
            "ceil": "ceil ceiling",
            "tr": "tr Tr trace Trace",
            "det": "det Det",
            "diag": "diag Diag",
            "var": "var Var",
            "cov": "cov Cov",
            "Pr": "Pr Prob",
        },
    ),
    **_same("big", "sup inf lim limsup liminf plim arg"),
    **_aliases("big", {"max": "max maximize maximise", "min": "min minimize minimise"}),
    **_aliases("big", {"argmax": "argmax Argmax argMax", "argmin": "argmin Argmin argMin"}),
}
"""Words that name a function, with or without a backslash."""

EMBEDDED = "arcsin|arccos|arctan|sinh|cosh|tanh|sqrt|sin|cos|tan|log|exp|det|^ln|ln$"
"""Functions that are still recognised inside a run of letters, as in `xlogx`."""

NEED_BRACKET = frozenset(
    {"tr", "Tr", "lg", "abs", "sup", "arg", "Pr", "sec", "cot", "var", "cov", "KL", "vec", "dim", "ker"}
)
"""Without a backslash, these are a product of letters unless an argument plainly follows."""

WORDS: dict[str, Entry] = {
    **FUNCTIONS,
    **{word: ("big", word) for word in ("sum", "prod", "int")},
    **{word: ("letter", "\\" + word) for word in GREEK if len(word) > 2 or word == "pi"},
    **_same("letter", "softmax sigmoid relu ReLU logit rank"),
    **_same("letter", "dist loss Loss cost Cost error precision Precision recall Recall accuracy Accuracy specificity"),
    **_same("letter", "KL RSS TSS SSE SSR SST MSE RMSE EPE ELBO AUC TPR FPR"),
    **_aliases("constant", {"infinity": "infinity infty inf oo", "const": "const constant Const cst 常数"}),
    **_aliases("logic", {"or": "or 或 或者", "and": "and 且 并且"}),
    **_aliases("keyword", {"if": "if when 若 当 如果", "for": "for"}),
    **_aliases("keyword", {"otherwise": "otherwise Otherwise else elsewhere others 其他 其它 否则 其他情况 其它情况"}),
    **_same("prose", "is are iid symmetric orthogonal orthonormal invertible positive definite semidefinite diagonal"),
    **_same("prose", "not true false True False"),
    **_same("prose", "thus Thus hence Hence therefore Therefore then Then where since Since because with Define"),
    "mod": ("times", "mod"),
    "iff": ("arrow", "iff"),
    "implies": ("arrow", "implies"),
}
"""Whole runs of letters, and the contents of `\\text`."""

SHORT_GREEK = ("mu", "nu")
"""These are Greek only where their letters are not used apart."""

PHRASES: dict[str, Entry] = {
    **dict.fromkeys(("for all", "for every", "for each", "for any"), ("keyword", "for")),
    **dict.fromkeys(("arg max", "arg\\,max"), ("big", "argmax")),
    **dict.fromkeys(("arg min", "arg\\,min"), ("big", "argmin")),
    **_same("prose", "so So let Let"),
    "if and only if": ("arrow", "iff"),
    **dict.fromkeys(("o.w.", "o/w"), ("keyword", "otherwise")),
}

TOKENS: dict[str, Entry] = {
    **{"\\" + word: entry for word, entry in FUNCTIONS.items()},
    **_same("letter", _commands(_GREEK + " hbar imath jmath top intercal dagger star emptyset varnothing wp aleph")),
    **{f"\\up{word}": ("letter", "\\" + word) for word in GREEK},
    **_aliases("function", {"neg": r"\neg \lnot ¬", "count": r"\#"}),
    **{glyph: ("letter", "\\" + word) for glyph, word in zip(_GREEK_GLYPHS, GREEK, strict=False)},
    **{f"\\var{word}": ("letter", "\\" + word) for word in GREEK if word[0].isupper()},
    **_aliases("letter", {r"\top": r"⊤ \intercal", r"\ell": "ℓ", r"\dagger": "†", r"\Delta": r"∆ \triangle"}),
    **_aliases(
        "blackboard", {"R": r"\R \Re \Reals \reals \RR ℝ", "N": r"\N \NN ℕ", "Z": r"\Z \ZZ ℤ", "E": r"\E \EE 𝔼"}
    ),
    **_aliases("constant", {"infinity": r"\infty \infin ∞", "const": r"\const"}),
    **_aliases("sign", {"+": "+", "-": "- − – — ‐ ‑", "pm": r"\pm ± +/-", "mp": r"\mp ∓"}),
    **_aliases(
        "times",
        {
            "*": r"* \ast ∗",
            "cdot": r"\cdot \cdotp \centerdot \bullet · ⋅ ∙ • @",
            "times": r"\times ×",
            "/": r"/ ∕ ⁄ \slash",
            "div": r"\div ÷",
            "odot": r"\odot \circledcirc ⊙",
            "mod": r"\bmod \mod",
            r"\circ": r"\circ ∘",
            r"\otimes": r"\otimes ⊗",
            r"\cup": r"\cup \uplus \sqcup ∪",
            r"\cap": r"\cap ∩",
            r"\setminus": r"\setminus \smallsetminus \backslash",
            r"\oplus": r"\oplus ⊕",
        },
    ),
    **_aliases(
        "relation",
        {
            "=": r"= == \equiv ≡",
            ":=": r":= \coloneqq \coloneq \Coloneqq \triangleq \defeq \doteq ≜ ≔ ≝",
            "=:": r"=: \eqqcolon",
            "!=": r"\ne \neq ≠ <> /=",
            "<": r"< \lt",
            ">": r"> \gt",
            "<=": r"<= \le \leq \leqslant \leqq ≤ ⩽ ≦",
            ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾ ≧",
            "approx": r"\approx \simeq \cong \approxeq \thickapprox ≈ ≃",
            "propto": r"\propto \varpropto ∝",
            "succ": r"\succ ≻",
            "succeq": r"\succeq \succcurlyeq ⪰ ≽",
            "prec": r"\prec ≺",
            "preceq": r"\preceq \preccurlyeq ⪯ ≼",
            r"\in": r"\in \isin ∈",
            r"\notin": r"\notin ∉",
            r"\sim": r"\sim \thicksim ∼",
            r"\to": r"\to \rightarrow \longrightarrow → ⟶ ->",
            r"\leftarrow": r"\leftarrow \gets \longleftarrow ←",
            r"\subset": r"\subset ⊂",
            r"\subseteq": r"\subseteq ⊆",
            r"\perp": r"\perp \bot \Perp \indep \upmodels ⊥ ⫫",
        },
    ),
    **_same("relation", _commands("mapsto ll gg supset supseteq ni downarrow uparrow lesssim gtrsim gtrless")),
    **_same("relation", _commands("lessgtr asymp subsetneq nsubseteq nleq ngeq nmid searrow nearrow leadsto models")),
    **_aliases("relation", {r"\mapsto": r"\longmapsto ↦", r"\ll": "≪", r"\gg": "≫"}),
    **_aliases(
        "labelled",
        {r"\to": r"\xrightarrow", r"\gets": r"\xleftarrow", "=": r"\xlongequal"}
        | {r"\implies": r"\xRightarrow", r"\iff": r"\xLeftrightarrow"},
    ),
    **_aliases(
        "arrow",
        {
            "implies": r"\Rightarrow \Longrightarrow \implies \therefore \rArr ⇒ ⟹ ∴ => ==>",
            "iff": r"\Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow ⇔ ⟺ ↔ <=> <==>",
            "implied": r"\Leftarrow \Longleftarrow \impliedby ⇐ ⟸",
        },
    ),
    **_aliases("logic", {"or": r"\lor \vee ∨", "and": r"\land \wedge ∧ \&"}),
    **_aliases("keyword", {"for": r"\forall ∀"}),
    **_aliases("comma", {",": ", 、", ";": ";", ":": r": \colon", ".": ". 。 ?"}),
    **_aliases(
        "dots", {r"\dots": _commands("dots ldots cdots hdots dotsb dotsc dotsi dotsm dotso vdots ddots") + " … ⋯ ⋮ ⋱"}
    ),
    **_aliases("postfix", {"!": "!", "%": r"\% %", "degree": r"° \degree"}),
    **_aliases("big", {"sum": r"\sum ∑", "prod": r"\prod ∏", "int": r"\int \intop ∫"}),
    **{"\\" + word: ("big", word) for word in ("iint", "iiint", "oint", "bigcup", "bigcap")},
    **{"\\big" + word: ("big", "big" + word) for word in ("oplus", "otimes", "vee", "wedge", "sqcup")},
    **_aliases("operator", {"partial": r"\pdv", "d": r"\dv \odv"}),
    **_aliases("partial", {"partial": r"\partial \part ∂", "d": r"\dd \diff"}),
    **_aliases("nabla", {"nabla": r"\nabla \grad \triangledown \bigtriangledown ∇"}),
    **_aliases(
        "open",
        {"(": r"( \lparen", "[": r"[ \lbrack 【", "{": "{", r"\{": r"\{ \lbrace", "<": r"\langle \lang ⟨ 〈"}
        | {"floor": r"\lfloor ⌊", "ceil": r"\lceil ⌈"},
    ),
    **_aliases(
        "close",
        {"(": r") \rparen", "[": r"] \rbrack 】", "{": "}", r"\{": r"\} \rbrace", "<": r"\rangle \rang ⟩ 〉"}
        | {"floor": r"\rfloor ⌋", "ceil": r"\rceil ⌉"},
    ),
    **_aliases("bar", {"|": r"| \vert \rvert \mid \arrowvert \shortmid ∣"}),
    **_aliases("bar", {"||": r"\| \Vert \rVert \Arrowvert \parallel ‖ ∥"}),
    **_aliases("left bar", {"|": r"\lvert", "||": r"\lVert"}),
    **_aliases("script", {"^": "^", "_": "_", "**": "**"}),
    **_aliases("prime", {"'": r"' ’ ′ ‘ \prime", "''": "″ ”"}),
    **_aliases("frac", {"frac": _commands("frac dfrac tfrac cfrac nicefrac sfrac flatfrac")}),
    **_aliases("binom", {"binom": _commands("binom dbinom tbinom")}),
    **_aliases("root", {"root": r"\sqrt √"}),
    **_aliases("infix", {"frac": r"\over", "binom": r"\choose"}),
    **_aliases(
        "font",
        {
            r"\mathbf": r"\mathbf \bold \mathbfit \symbf \vb \vectorbold",
            r"\boldsymbol": r"\boldsymbol \bm \pmb",
            r"\vec": r"\vec \overrightarrow \va \vectorarrow",
            r"\mathcal": r"\mathcal \mathscr",
            r"\mathbb": r"\mathbb \Bbb \mathbbm \mathds",
            r"\mathfrak": r"\mathfrak",
            "": r"\mathnormal \boxed \fbox \underline \underbrace \overbrace \cancel \bcancel \mathop \mathrel "
            r"\mathbin \mathord \ensuremath \substack \smash \mathclap \mathllap \mathrlap \lefteqn "
            r"\mathlarger \mathsmaller \xcancel \underbracket \overbracket \shoveleft \shoveright",
        },
    ),
    **_aliases("switch", {r"\mathbf": r"\bf", r"\mathcal": r"\cal"}),
    **_aliases(
        "text",
        {
            r"\mathrm": _commands("mathrm operatorname operatornamewithlimits mathsf mathtt mathit"),
            r"\text": _commands("text textrm textit textsf texttt textnormal textup textsc textsl mbox hbox emph qq"),
            r"\mathbf": r"\textbf",
        },
    ),
    **_aliases(
        "accent",
        {r"\bar": r"\bar \overline", r"\hat": r"\hat \widehat", r"\tilde": r"\tilde \widetilde"}
        | {accent: accent for accent in _commands("dot ddot check breve mathring acute grave").split()},
    ),
    **_aliases("stack", {"^": r"\overset \stackrel", "_": r"\underset"}),
    **_aliases("row", {"row": r"\\ \cr \newline"}),
    **_same("cell", "&"),
    **_same("environment", r"\begin \end"),
    **_same("sizer", _commands("left right middle qty quantity")),
    **_same("sizer", " ".join(f"\\{big}{side}" for big in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm"))),
    **_same("space", r"\, \; \: \> ~ \space \enspace \thinspace \medspace \thickspace"),
    **_same("wide", r"\quad \qquad \hfill"),
    **_same("ignored", r"\! $ \( \) \[ \] \- \/"),
    **_same(
        "ignored",
        _commands("limits nolimits displaylimits displaystyle textstyle scriptstyle nonumber notag hline rm it sf"),
    ),
    **_same("ignored", _commands("small large Large tiny footnotesize normalsize strut allowbreak qed qedhere")),
    **_same("ignored", _commands("checkmark square blacksquare Box negthinspace boldmath pause mathstrut relax")),
    **_same("ignored", _commands("scriptscriptstyle scriptsize LARGE huge Huge displaybreak nobreak protect xspace")),
    **_same("ignored", "\u2061 \u2062 \u2063"),  # Equation editors mark an application or a product invisibly.
    **_same("dropped", _commands("label tag color textcolor colorbox vspace phantom vphantom hphantom")),
    **_same("dropped", _commands("textcircled eqref ref cancelto footnote cite index noalign cline")),
    r"\because": ("prose", "because"),
    **_aliases("keyword", {"exists": r"\exists \exist ∃"}),
    "%e": ("letter", "e"),
    "%pi": ("letter", r"\pi"),
    r"\not": ("not", "not"),
}
"""Commands and punctuation."""

COMBINING = {"\u0304": r"\bar", "\u0305": r"\bar", "\u0302": r"\hat", "\u0303": r"\tilde", "\u0307": r"\dot"}

GRIDS = frozenset({"matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "smallmatrix", "array", "cases", "dcases"})

SHAPE_KEEPING = frozenset({"softmax", "sigmoid", "relu", "logit", "softplus"})
INDEX_LETTERS = frozenset("ijklmn")
BOLD = frozenset({r"\mathbf", r"\boldsymbol", r"\vec"})
FUNCTION_LETTERS = frozenset({*"fghpqFGLJPQ", r"\phi", r"\varphi", r"\psi", r"\ell", r"\sigma"})
INTEGRALS = frozenset({"int", "iint", "iiint", "oint"})
