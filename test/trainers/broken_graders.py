"""Graders that never answer."""

import threading


def mistyped_judge(reply):
    return len(reply) * undefined_weight  # noqa: F821 - the mistake under test


def hung_judge(_reply):
    threading.Event().wait()


judge = mistyped_judge
