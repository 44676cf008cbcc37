"""Parses arithmetic by recursive descent, and gives up on anything else.

sum     = product (("+" | "-") product)*
product = signed (("*" | "/") signed | factor)*
signed  = ("+" | "-") signed | factor
factor  = atom ("^" exponent | "!" | "%" | "°")*
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ..javascript import js_big_int, js_regex
from ..limits import MAX_ANSWER_DEPTH, NoMathValue
from .trees import NO_TREE, TokenTree, Trees, spell_trees, split_trees, trees_contain


class MathExpression(NamedTuple):
    kind: Literal["numeral", "name", "sum", "product", "call"]
    # The numeral's digits, the variable's name, or the name of the operation.
    text: str
    operands: Sequence[MathExpression] = ()


POSTFIX_OPERATIONS = {"!": "factorial", "%": "percent", "°": "degrees"}

INVERSE_FUNCTIONS = {"sin": "arcsin", "cos": "arccos", "tan": "arctan"}

ROUNDING_BRACKETS = {"⌊⌋": "floor", "⌈⌉": "ceil"}

INFIX_COMMANDS = (r"\over", r"\choose")

# Letters that seldom name a function's argument, so that `b(h)` and `l(w)` are products.
FACTOR_LETTER = js_regex(r"[a-hlmpqvw]")

LONE_ARGUMENT = js_regex(r"-?(?:[\d./]+|\\frac[\d ]+|[A-Za-zα-ω](?:_\w)?)")
INDEX_ARGUMENT = js_regex(r"[kmnt][-+/]\d+|\d+[kmnt]")


def parse_math_expression(trees: Trees, depth: int = 0) -> MathExpression:
    if len(trees) == 1 and trees[0].kind == "numeral":
        return numeral_expression(trees[0].text)
    parser = ArithmeticParser(list(reversed(trees)), depth)
    expression = parser.sum()
    if parser.rest:
        raise NoMathValue
    return expression


def numeral_expression(text: str) -> MathExpression:
    return MathExpression("numeral", text)


def call_expression(name: str, *operands: MathExpression) -> MathExpression:
    return MathExpression("call", name, operands)


def chain_expression(
    kind: Literal["sum", "product"], operands: list[MathExpression]
) -> MathExpression:
    return operands[0] if len(operands) == 1 else MathExpression(kind, "", operands)


def quotient_expression(top: MathExpression, bottom: MathExpression) -> MathExpression:
    return chain_expression("product", [top, call_expression("invert", bottom)])


def whole_numeral(tree: TokenTree) -> str | None:
    spelling = spell_trees([tree])
    return spelling if spelling.isascii() and spelling.isdigit() else None


def is_applied(letter: str, brackets: TokenTree) -> bool:
    """`f(x + 1)`, `N(0)` and `T(n - 1)` are values of functions. `n(n - 1)` is a product."""
    if brackets.kind != "group" or brackets.text != "()":
        return False
    if letter in ("f", "g"):
        return True
    if letter in ("π", "e", "i") or trees_contain(brackets.items, [letter]):
        return False
    inside = spell_trees(brackets.items)
    if len(letter) == 1 and "A" <= letter <= "Z":
        return bool(LONE_ARGUMENT.fullmatch(inside) or INDEX_ARGUMENT.fullmatch(inside))
    return bool(LONE_ARGUMENT.fullmatch(inside)) and not FACTOR_LETTER.fullmatch(inside)


class ArithmeticParser:
    __slots__ = ("depth", "in_bars", "rest")

    def __init__(self, rest: list[TokenTree], depth: int, in_bars: bool = False) -> None:
        # The unread trees as a stack, with the next one last.
        self.rest = rest
        self.depth = depth
        # Between bars, the next `|` closes them and does not start a factor.
        self.in_bars = in_bars

    def peek(self, ahead: int = 0) -> TokenTree:
        return self.rest[-1 - ahead] if ahead < len(self.rest) else NO_TREE

    def next(self) -> TokenTree:
        if not self.rest:
            raise NoMathValue
        return self.rest.pop()

    def accept(self, text: str) -> bool:
        if not self.rest or self.rest[-1].text != text:
            return False
        self.rest.pop()
        return True

    def nested(self, parse: Callable[[], MathExpression]) -> MathExpression:
        """Parses one level deeper.

        All recursion passes through here, which bounds the expression's depth.
        """
        self.depth += 1
        if self.depth > MAX_ANSWER_DEPTH:
            raise NoMathValue
        expression = parse()
        self.depth -= 1
        return expression

    def sum(self) -> MathExpression:
        terms = [self.product()]
        while True:
            if self.accept("+"):
                terms.append(self.product())
            elif self.accept("-"):
                terms.append(call_expression("negate", self.product()))
            else:
                return chain_expression("sum", terms)

    def product(self) -> MathExpression:
        factors = [self.signed()]
        while True:
            if self.accept("*"):
                factors.append(self.signed())
            elif self.accept("/"):
                factors.append(call_expression("invert", self.signed()))
            elif self.starts_factor():
                factors.append(self.factor())
            else:
                return chain_expression("product", factors)

    def starts_factor(self) -> bool:
        """A numeral is never an implied factor: `1 2` and `x2` are not products."""
        tree = self.peek()
        if tree.kind != "symbol":
            return tree.kind not in ("nothing", "numeral")
        return not self.in_bars if tree.text == "|" else tree.text in (r"\frac", r"\binom")

    def signed(self) -> MathExpression:
        if self.accept("-"):
            return call_expression("negate", self.nested(self.signed))
        return self.nested(self.signed) if self.accept("+") else self.factor()

    def factor(self) -> MathExpression:
        result = self.mixed_number() or self.nested(self.atom)
        if self.peek().text == "!" and self.peek(1).text == "!":
            del self.rest[-2:]
            result = call_expression("double_factorial", result)
        if self.peek().text in POSTFIX_OPERATIONS:
            result = call_expression(POSTFIX_OPERATIONS[self.next().text], result)
        return self.raised(result)

    def raised(self, base: MathExpression) -> MathExpression:
        if self.accept("^"):
            return call_expression("power", base, self.nested(self.exponent))
        return base

    def exponent(self) -> MathExpression:
        if self.accept("-"):
            return call_expression("negate", self.nested(self.exponent))
        return self.raised(self.operand())

    def mixed_number(self) -> MathExpression | None:
        r"""`2\frac{1}{4}` and `2 1/4` are sums if the fraction is a proper one of whole numbers."""
        if self.peek().kind != "numeral":
            return None
        if self.peek(1).text != r"\frac" and self.peek(1).kind != "numeral":
            return None
        ahead = ArithmeticParser(self.rest[-4:], self.depth)
        whole = whole_numeral(ahead.next())
        is_command = ahead.accept(r"\frac")
        take_part = ahead.argument if is_command else ahead.next
        top = whole_numeral(take_part())
        if not is_command and not ahead.accept("/"):
            return None
        bottom = whole_numeral(take_part())
        if not whole or not top or not bottom or js_big_int(top) >= js_big_int(bottom):
            return None
        self.rest[-4:] = ahead.rest
        fraction = quotient_expression(numeral_expression(top), numeral_expression(bottom))
        return chain_expression("sum", [numeral_expression(whole), fraction])

    def argument(self) -> TokenTree:
        r"""Takes a command's argument.

        Without braces, an argument is one digit, as in `\frac12`.
        """
        tree = self.next()
        if tree.kind != "numeral" or len(tree.text) == 1 or not tree.text.isdigit():
            return tree
        self.rest.append(TokenTree("numeral", tree.text[1:]))
        return TokenTree("numeral", tree.text[0])

    def parsed_argument(self) -> MathExpression:
        return parse_math_expression([self.argument()], self.depth)

    def operand(self) -> MathExpression:
        """Parses an exponent or a radicand.

        A letter here is never a function of what follows it.
        """
        if self.peek().kind != "letter":
            return self.nested(self.atom)
        return MathExpression("name", self.next().text)

    def atom(self) -> MathExpression:
        tree = self.next()
        match tree.kind:
            case "numeral":
                return numeral_expression(tree.text)
            case "letter":
                return self.variable(tree.text)
            case "function":
                return self.application(tree.text)
            case "group":
                return self.bracketed(tree)
            case "symbol":
                return self.command_or_bars(tree.text)
            case _:
                raise NoMathValue

    def variable(self, letter: str) -> MathExpression:
        name = letter + ("_" + spell_trees([self.next()]) if self.accept("_") else "")
        if not is_applied(letter, self.peek()):
            return MathExpression("name", name)
        return call_expression("unknown", self.operand(), MathExpression("name", f"{name}()"))

    def bracketed(self, group: TokenTree) -> MathExpression:
        if trees_contain(group.items, INFIX_COMMANDS):
            parts = split_trees(group.items, INFIX_COMMANDS)
            if len(parts) > 2:
                raise NoMathValue
            top = parse_math_expression(parts[0], self.depth)
            bottom = parse_math_expression(parts[1], self.depth)
            if trees_contain(group.items, [r"\over"]):
                return quotient_expression(top, bottom)
            return call_expression("binomial", top, bottom)
        inner = parse_math_expression(group.items, self.depth)
        if group.text in ROUNDING_BRACKETS:
            return call_expression(ROUNDING_BRACKETS[group.text], inner)
        if group.text not in ("()", "[]", "{}", r"\{\}"):
            raise NoMathValue
        return inner

    def command_or_bars(self, symbol: str) -> MathExpression:
        if symbol == r"\frac":
            return quotient_expression(self.parsed_argument(), self.parsed_argument())
        if symbol == r"\binom":
            return call_expression("binomial", self.parsed_argument(), self.parsed_argument())
        if symbol != "|":
            raise NoMathValue
        inner = ArithmeticParser(self.rest, self.depth, in_bars=True).sum()
        if not self.accept("|"):
            raise NoMathValue
        return call_expression("abs", inner)

    def application(self, name: str) -> MathExpression:
        r"""Parses a call such as `\sqrt[3]{x}`, `\log_2 8`, `\sin^2 x` or `\tan^{-1}(x)`."""
        if name == "sqrt" and self.peek().text == "[]":
            index = self.operand()
            return call_expression("power", self.operand(), call_expression("invert", index))
        if name in ("sqrt", "cbrt"):
            return call_expression(name, self.radicand())
        if name == "log" and self.accept("_"):
            base = self.operand()
            return call_expression("log_base", self.function_argument(), base)
        if not self.accept("^"):
            return call_expression(name, self.function_argument())
        power = [self.next()]
        if spell_trees(power) != "{-1}":
            applied = call_expression(name, self.function_argument())
            return call_expression("power", applied, parse_math_expression(power, self.depth))
        if name not in INVERSE_FUNCTIONS:
            raise NoMathValue
        return call_expression(INVERSE_FUNCTIONS[name], self.function_argument())

    def radicand(self) -> MathExpression:
        return call_expression("negate", self.operand()) if self.accept("-") else self.operand()

    def function_argument(self) -> MathExpression:
        r"""An unbracketed argument runs to the next operator or function: `\sin 2x \cos x`."""
        if self.peek().text == "()":
            return self.operand()
        factors = [self.signed()]
        while self.peek().kind == "letter":
            factors.append(self.factor())
        return chain_expression("product", factors)
