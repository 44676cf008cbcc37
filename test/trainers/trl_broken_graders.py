"""Training with a grader that raises on every call."""

from datasets import Dataset
from trl_scripted import both_adapters
from trl_tiny import SUMS, build


def misspelled_judge(completion):
    return lenght(completion)  # noqa: F821 - the mistake under test


def run_until_error(adapter, judge=misspelled_judge, evaluates=False, **args):
    """Returns the error that ended the run, and the number of steps before it."""
    trainer = build(both_adapters("plain", graders={"judge": judge})[adapter], args=args)
    try:
        trainer.evaluate(Dataset.from_list(SUMS[:1])) if evaluates else trainer.train()
    except ValueError as error:
        return {"error": f"{type(error).__name__}: {error}", "steps": trainer.state.global_step}
    return {"error": None, "steps": trainer.state.global_step}


def broken_graders():
    """Each training step calls the grader four times."""
    return {
        adapter: {
            "long": run_until_error(adapter, max_steps=5, gradient_accumulation_steps=1),
            "short": run_until_error(adapter, max_steps=1, gradient_accumulation_steps=1),
            "evaluation": run_until_error(adapter, evaluates=True),
        }
        for adapter in ("trl", "trl_trainer")
    }
