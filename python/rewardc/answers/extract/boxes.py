r"""Finds the last `\boxed{…}` commands of a text, scanning backward in linear time."""

import re
from itertools import pairwise
from typing import NamedTuple

from ..javascript import js_regex, js_trim
from .braces import closing_brace
from .labels import label_after, labelled_separator, other_money_after


class AnswerBox(NamedTuple):
    # The index of the command's backslash.
    start: int
    # The index after the closing brace.
    end: int
    content: str


# These patterns match at the letters "box", where the backward search stops.
BOXED_COMMAND = js_regex(r"(?<=\\)boxed ?\{")
ANY_BOX_COMMAND = js_regex(r"(?:(?<=\\)boxed|(?<=\\f)box|(?<=\\frame)box) ?\{")

# The content of a box that the text only mentions, as in "put it in \boxed{}".
BLANK_BOX = js_regex(r"(?:[\s.…]|\\[ ,;]|\\q?quad|\\[lc]?dots|\\text\{ ?\}){0,8}")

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
    r"""The last complete box's content, the text after it, and whether a later box is cut off.

    Blank boxes are skipped. Several boxes in a row are one list, so `\boxed{1} or \boxed{2}` is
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


def labelled_row_of_boxes(text: str, boxes: list[AnswerBox]) -> str | None:
    r"""Reads `\boxed{7} ducks and \boxed{12} goats` as a list with its labels."""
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
    """The list separator that the text between two boxes stands for, if they are in one row."""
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
