"""Reads pairs of texts as JSON, and prints what the Python grader makes of each."""

import json
import math
import struct
import sys

from rewardc.answers.api import boxed, final_answer, math_equal, to_number
from rewardc.answers.compare.equivalence import same_value
from rewardc.answers.javascript import to_code_units
from rewardc.answers.limits import MAX_ANSWER_LENGTH, MathBudget, NoMathValue
from rewardc.answers.syntax.tokens import tokenize_answer
from rewardc.answers.syntax.trees import nest_tokens
from rewardc.answers.values.read import read_answer

# What `api.py` says is enough.
STACK_FRAMES = 700


def operations_left(*answers):
    budget = MathBudget()
    texts = [to_code_units(answer)[:MAX_ANSWER_LENGTH] for answer in answers]
    try:
        same_value(*[read_answer(nest_tokens(tokenize_answer(t)), budget) for t in texts], budget)
    except NoMathValue:
        pass
    return budget.left


def results(reply, reference):
    number = to_number(reply)
    answers = [final_answer(reply), final_answer(reference)]
    return {
        "boxed": boxed(reply),
        "answers": answers,
        "number": None if math.isnan(number) else struct.pack(">d", number).hex(),
        "equal": math_equal(reply, reference),
        "correct": math_equal(*answers),
        "operationsLeft": operations_left(*answers),
    }


sys.setrecursionlimit(STACK_FRAMES)
sys.set_int_max_str_digits(640)
print(json.dumps([results(*pair) for pair in json.load(sys.stdin.buffer)]))
