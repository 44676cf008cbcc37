/** The tokenizer's tables of LaTeX commands and signs. */

import { synonyms, wordSet } from "../vocabulary.js";

/** Maps each spelling of a symbol to the canonical one, which is first on its line. */
export const SYMBOLS = synonyms(String.raw`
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
`);

/** Greek letters, which are variables, apart from π. */
export const GREEK = synonyms(String.raw`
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
`);

/** Spacing, sizing, fonts and delimiters of formulas: none changes a value. */
export const IGNORED = wordSet(String.raw`
  \left \right \middle \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr
  \displaystyle \textstyle \limits \quad \qquad \, \; \: \! \ ~ \rm \bf \it \large \Large
  \boxed \mathbf \mathit \boldsymbol \bm \underline \vec \overrightarrow
  $ \( \) \[ \]
`);

/** Maps each currency sign to its unit. `£` is `lb`, since the word "pounds" stands for both. */
export const CURRENCIES: ReadonlyMap<string, string> = new Map([
  ["\\$", "usd"],
  ["¢", "cent"],
  ["€", "eur"],
  ["£", "lb"],
  ["¥", "yen"],
  ["₹", "inr"],
]);

export function isCurrency({ kind, text }: { kind: string; text: string }): boolean {
  return kind === "symbol" && CURRENCIES.has(text);
}

/** Commands whose argument is words. */
export const TEXT_COMMANDS = wordSet(String.raw`
  \text \textbf \textit \textrm \textsf \texttt \textnormal \textup \emph
  \mathrm \mathsf \mathtt \mbox \hbox \fbox \operatorname
`);

export const MATRICES = wordSet("matrix pmatrix bmatrix smallmatrix array");
