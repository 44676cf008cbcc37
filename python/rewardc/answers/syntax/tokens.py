r"""Splits LaTeX or plain text into tokens. A command such as `\text{…}` leaves only its words."""

import re

from ..javascript import js_regex, js_trim
from ..vocabulary import FUNCTION_WORDS, NOTATION_WORDS, SCALE_WORDS, UNIT_WORDS, looks_like_word
from .notation import normalize_notation
from .symbols import (
    GREEK_LETTERS,
    IGNORED_SIGNS,
    MATRIX_ENVIRONMENTS,
    SYMBOL_SPELLINGS,
    TEXT_COMMANDS,
)
from .trees import TokenTree, TreeKind, Trees, tree_at

# The first pattern that matches wins. The last one takes any character.
ANSWER_TOKEN = js_regex(
    r"(?P<numeral>(?:\d*\.\d*\(\d+\)|\d*\.\d+|\d+)(?:[eE][+-]?\d+)?)"
    r"|(?P<letters>[A-Za-z]+(?:['’][a-z]{1,5})?)"
    r"|(?P<space>[\s\u200b]+)"
    r"|(?P<environment>\\(?:begin|end) ?\{[A-Za-z]+\*?\})"
    r"|(?P<sign>\\(?:quad|[A-Za-z]+|.)|\*\*|[<>=:]=|=>|\+\/-|.)",
    re.DOTALL,
)

GROUPED_NUMERAL = js_regex(r"(?<!,)[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!,?\d)")
OPENING_BRACE = js_regex(r" *\{")
FUNCTION_ARGUMENT = js_regex(r"\}? *[^ }.,]")

# These letters are units when they stand alone in `\text{…}` after a value. Any other letter is a
# variable.
UNIT_LETTERS = "aghlmsACFJKLNVW"

ALIGNING_ENVIRONMENTS = ("align", "gather", "equation", "eqnarray", "split")


def tokenize_answer(text: str) -> Trees:
    return AnswerScanner(normalize_notation(text)).scan()


class AnswerScanner:
    __slots__ = ("at", "braces", "brackets", "source", "tokens")

    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens: list[TokenTree] = []
        # For each open brace, whether it belongs to a text command.
        self.braces: list[bool] = []
        # How many round and square brackets and set braces are open.
        self.brackets = 0
        self.at = 0

    def scan(self) -> Trees:
        while token := ANSWER_TOKEN.match(self.source, self.at):
            self.at = token.end()
            match token.lastgroup:
                case "sign":
                    self.scan_sign(token[0])
                case "numeral":
                    self.emit("numeral", self.take_grouped(token.start()) or token[0])
                case "letters":
                    self.scan_letters(token[0])
                case "environment":
                    self.scan_environment(token[0])
        return self.tokens

    def emit(self, kind: TreeKind, text: str) -> None:
        self.tokens.append(TokenTree(kind, text))

    def take_grouped(self, start: int) -> str | None:
        """A bare comma groups digits in `1,200` and `(1,000)`, not in `(1,200)` or `5,12,130`."""
        grouped = GROUPED_NUMERAL.match(self.source, start)
        if grouped is None or (self.brackets > 0 and ",0" not in grouped[0]):
            return None
        self.at = grouped.end()
        return grouped[0].replace(",", "")

    def scan_letters(self, letters: str) -> None:
        lower = letters.lower()
        if notation := NOTATION_WORDS.get(lower) or self.scale_after_value(lower):
            self.tokens += AnswerScanner(notation).scan()
        elif lower in ("and", "or"):
            self.emit("symbol", lower)
        elif lower == "mod":
            self.emit("symbol", r"\mod")
        elif self.is_function(lower):
            self.emit("function", lower)
        elif self.is_word(letters):
            self.emit("word", lower)
        elif letters == letters.upper():
            self.emit("letter", letters)
        else:
            for letter in letters:
                self.emit("letter", letter)

    def scale_after_value(self, word: str) -> str | None:
        return SCALE_WORDS.get(word) if self.tokens and self.tokens[-1].kind != "word" else None

    def is_function(self, name: str) -> bool:
        """With no argument, `sec` is seconds and `floor` is a word."""
        if name not in FUNCTION_WORDS:
            return False
        return bool(FUNCTION_ARGUMENT.match(self.source, self.at, self.at + 4))

    def is_word(self, letters: str) -> bool:
        """Whether the letters just read are a word, and not a product of variables."""
        start = self.at - len(letters)
        glued = start > 0 and self.source[start - 1] in "0123456789"
        if any(self.braces) and not glued:
            return len(letters) > 1 or (letters in UNIT_LETTERS and self.follows_value())
        if len(letters) == 1:
            return False
        if letters.lower() not in UNIT_WORDS and letters != "sq":
            return not glued and looks_like_word(letters)
        in_sum = self.source.startswith(("+", "-", " +", " -"), self.at)
        return len(letters) > 2 or (self.follows_value() and not in_sum)

    def follows_value(self) -> bool:
        r"""Whether the current word follows a value.

        In `2 \frac{\text{m}}{\text{s}}`, the numerator's word follows the 2.
        """
        on_top = any(self.braces) and [token.text for token in self.tokens[-2:]] == [r"\frac", "{"]
        previous = tree_at(self.tokens, -3 if on_top else -1)
        return previous.text in "})°" if previous.kind == "symbol" else previous.kind != "nothing"

    def scan_environment(self, command: str) -> None:
        """Environments that only align their lines leave no token."""
        name = command[command.index("{") + 1 : -1]
        if name in MATRIX_ENVIRONMENTS:
            self.emit("symbol", r"\begin" if command.startswith(r"\begin") else r"\end")
        elif not name.startswith(ALIGNING_ENVIRONMENTS):
            self.emit("symbol", command)

    def scan_sign(self, spelling: str) -> None:
        sign = SYMBOL_SPELLINGS.get(spelling, spelling)
        if js_trim(sign) in IGNORED_SIGNS:
            return
        if sign in GREEK_LETTERS:
            self.emit("letter", GREEK_LETTERS[sign])
        elif sign[0] == "\\" and sign[1:] in FUNCTION_WORDS:
            self.emit("function", sign[1:])
        elif sign in TEXT_COMMANDS:
            self.open_text()
        else:
            self.scan_symbol(sign)

    def open_text(self) -> None:
        if brace := OPENING_BRACE.match(self.source, self.at):
            self.at = brace.end()
            self.braces.append(True)

    def scan_symbol(self, sign: str) -> None:
        if sign == "{":
            self.braces.append(False)
        elif sign == "}" and self.braces and self.braces.pop():
            return
        elif sign in ("(", "[", "⟨", r"\{"):
            self.brackets += 1
        elif sign in (")", "]", "⟩", r"\}"):
            self.brackets -= 1
        self.emit("symbol", sign)
