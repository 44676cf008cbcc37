"""The tokenizer's tables of LaTeX commands and signs."""

from ..vocabulary import synonym_table, word_set
from .trees import TokenTree

# Maps each spelling of a symbol to the canonical one, which is first on its line.
SYMBOL_SPELLINGS = synonym_table(r"""
    - − – — ‐ ‑
    * × · ⋅ ∗ \cdot \times \ast
    / ÷ ⁄ ∕ \div
    ^ **
    ± \pm +/-
    ∓ \mp
    % \%
    \$ \textdollar
    ¢ \textcent
    € \euro
    £ \pounds \textsterling
    ¥ \yen
    ∀ \forall
    ⊤ \top \intercal
    ° º ˚ \degree \circ \textdegree
    = == \equiv ≡ :=
    ≈ \approx \simeq
    ≠ \ne \neq
    < \lt
    > \gt
    ≤ <= ⩽ \le \leq \leqslant
    ≥ >= ⩾ \ge \geq \geqslant
    ∈ \in
    ⇒ ⟹ => \Rightarrow \implies \Longrightarrow \iff \Leftrightarrow \therefore
    ∪ \cup \bigcup
    ∩ \cap
    ∖ \setminus \backslash \smallsetminus
    ∅ \emptyset \varnothing
    ∞ \infty
    | \vert \lvert \rvert \mid \|
    : \colon ∶
    , 、
    [ \lbrack
    ] \rbrack
    \{ \lbrace
    \} \rbrace
    ⟨ \langle
    ⟩ \rangle
    ⌊ \lfloor
    ⌋ \rfloor
    ⌈ \lceil
    ⌉ \rceil
    \frac \dfrac \tfrac \cfrac \nicefrac \sfrac
    \binom \dbinom \tbinom
    \mod \pmod \bmod
    \sqrt √
    \cbrt ∛
    \log \lg
    or \lor \vee
    and \land \wedge
""")

# Greek letters, which are variables, apart from π.
GREEK_LETTERS = synonym_table(r"""
    α \alpha
    β \beta
    γ \gamma
    δ \delta
    ε \epsilon \varepsilon
    ζ \zeta
    θ \theta \vartheta
    λ \lambda
    μ \mu
    π \pi
    ρ \rho
    σ \sigma
    τ \tau
    φ \phi \varphi ϕ
    ψ \psi
    ω \omega
    Δ \Delta
    ℓ \ell
""")

# Spacing, sizing, fonts and delimiters of formulas: none changes a value.
IGNORED_SIGNS = word_set(r"""
    \left \right \middle \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr
    \displaystyle \textstyle \limits \quad \qquad \, \; \: \! \ ~ \rm \bf \it \large \Large
    \boxed \mathbf \mathit \boldsymbol \bm \underline \vec \overrightarrow
    $ \( \) \[ \]
""")

# Maps each currency sign to its unit. `£` is `lb`, since the word "pounds" stands for both.
CURRENCY_UNITS = {r"\$": "usd", "¢": "cent", "€": "eur", "£": "lb", "¥": "yen", "₹": "inr"}


def is_currency(token: TokenTree) -> bool:
    return token.kind == "symbol" and token.text in CURRENCY_UNITS


# Commands whose argument is words.
TEXT_COMMANDS = word_set(r"""
    \text \textbf \textit \textrm \textsf \texttt \textnormal \textup \emph
    \mathrm \mathsf \mathtt \mbox \hbox \fbox \operatorname
""")

MATRIX_ENVIRONMENTS = word_set("matrix pmatrix bmatrix smallmatrix array")
