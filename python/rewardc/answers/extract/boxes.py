"""Finds the last boxes of a text, reading each character a bounded number of times."""

import re
from itertools import pairwise
from typing import NamedTuple

from ..javascript import js_regex, js_trim
from .labels import label_after, labelled_separator, other_money_after


class AnswerBox(NamedTuple):
    # Where the command's backslash stands.
    start: int
    # Just past the closing brace.
    end: int
    content: str


# Commands, each matched at its letters "box".
BOXED_COMMAND = js_regex(r"(?<=\\)boxed ?\{")
ANY_BOX_COMMAND = js_regex(r"(?:(?<=\\)boxed|(?<=\\f)box|(?<=\\frame)box) ?\{")

# What a box holds when the text only mentions it.
BLANK_BOX = js_regex(r"(?:[\s.…]|\\[ ,;]|\\q?quad|\\[lc]?dots|\\text\{ ?\}){0,8}")

BRACE_OR_ESCAPE = js_regex(r"\\.|[{}]", re.DOTALL)

BOXED_AMOUNT = js_regex(r"[\d.,]+")

MAX_BOXES_IN_ROW = 64
MAX_BOX_GAP = 80

BOX_GAP_MARKUP = js_regex(r"\\(?:[A-Za-z]+|.)|[${}]", re.DOTALL)
BOX_GAP_WORD = js_regex(r"[a-z]{2,}")
BOX_GAP_STOP = js_regex(r"\.\s")
BOX_GAP_OF_LIST = js_regex(r"\s*(?:[,;]|$)")


def last_box_content(text: str) -> str:
    boxes, _ = last_boxes(text, BOXED_COMMAND, 1)
    return boxes[0].content if boxes else ""


def boxed_answer(text: str) -> tuple[str | None, str, bool]:
    r"""The last box if one is complete, the text after it, and whether a cut-off box ends that.

    Blank boxes are passed over. Several in a row are one list, so `\boxed{1} or \boxed{2}` is
    neither 1 nor 2.
    """
    boxes, cut = last_boxes(text, ANY_BOX_COMMAND, MAX_BOXES_IN_ROW)
    if not boxes:
        return None, text[:cut], cut < len(text)
    boxes = [box for box in boxes if not BLANK_BOX.fullmatch(box.content)] or boxes
    answer = labelled_row_of_boxes(text, boxes) or with_money(
        row_of_boxes(text, boxes), text, boxes[0]
    )
    return answer, text[boxes[0].end : cut], cut < len(text)


def last_boxes(text: str, command: re.Pattern[str], count: int) -> tuple[list[AnswerBox], int]:
    """The complete boxes, last first, and where the incomplete ones after them begin.

    A box is searched only up to the next one, so of two nested boxes the inner counts.
    """
    boxes: list[AnswerBox] = []
    at = limit = cut = len(text)
    while len(boxes) < count and (at := text.rfind("box", 0, at)) >= 0:
        opening = command.match(text, at)
        if opening is None:
            continue
        close = closing_brace(text, opening.end(), limit)
        start = text.rfind("\\", 0, at)
        if close >= 0:
            boxes.append(AnswerBox(start, close + 1, text[opening.end() : close]))
        elif not boxes:
            cut = start
        limit = start
    return boxes, cut


def closing_brace(text: str, start: int, limit: int) -> int:
    r"""The brace that closes one opened just before `start`, or -1. `\{` and `\}` do not count."""
    depth = 1
    for found in BRACE_OR_ESCAPE.finditer(text, start, limit):
        if found[0] == "{":
            depth += 1
        elif found[0] == "}":
            depth -= 1
            if depth == 0:
                return found.start()
    return -1


def labelled_row_of_boxes(text: str, boxes: list[AnswerBox]) -> str | None:
    r"""`\boxed{7} ducks and \boxed{12} goats`, with the labels."""
    row = boxes[:1]
    for later, box in pairwise(boxes):
        if not labelled_separator(text, box.end, (later.start, later.end)):
            break
        row.insert(0, box)
    if len(row) == 1:
        return None
    return ", ".join(
        rf"{js_trim(box.content)} \text{{{label_after(text, box.end)}}}" for box in row
    )


def with_money(answer: str, text: str, box: AnswerBox) -> str:
    r"""`\boxed{5} cents` keeps its unit, so that it is not $5. Other units are left out."""
    money = other_money_after(text, box.end)
    return rf"{answer} \text{{ {money}}}" if money and BOXED_AMOUNT.fullmatch(answer) else answer


def row_of_boxes(text: str, boxes: list[AnswerBox]) -> str:
    answer = js_trim(boxes[0].content)
    seen = {answer}
    for later, box in pairwise(boxes):
        joiner = joiner_of_boxes(text[box.end : later.start])
        if joiner is None:
            break
        content = js_trim(box.content)
        if content not in seen:
            answer = content + joiner + answer
        seen.add(content)
    return answer


def joiner_of_boxes(gap: str) -> str | None:
    """What joins two boxes with this between them, if they belong to one row."""
    if len(gap) > MAX_BOX_GAP:
        return None
    plain = BOX_GAP_MARKUP.sub(" ", gap)
    words = BOX_GAP_WORD.findall(plain.lower())
    if "or" in words and len(words) <= 3:
        return " or "
    if BOX_GAP_STOP.search(plain):
        return None
    if words:
        return ", " if words[-1] == "and" and len(words) <= 4 else None
    return ", " if BOX_GAP_OF_LIST.match(plain) else None
