"""Training with a grader that raises on every call."""

from datasets import Dataset
from trl_scripted import both_adapters
from trl_tiny import SUMS, build


def misspelled_judge(completion):
    return lenght(completion)  # noqa: F821 - the mistake under test


def stop_of(adapter, judge=misspelled_judge, evaluates=False, **args):
    """The error that ended the run, and how many steps it had taken."""
    trainer = build(both_adapters("plain", graders={"judge": judge})[adapter], args=args)
    try:
        trainer.evaluate(Dataset.from_list(SUMS[:1])) if evaluates else trainer.train()
    except ValueError as error:
        return {"error": f"{type(error).__name__}: {error}", "steps": trainer.state.global_step}
    return {"error": None, "steps": trainer.state.global_step}


def broken_graders():
    """A step makes four calls."""
    return {
        adapter: {
            "long": stop_of(adapter, max_steps=5, gradient_accumulation_steps=1),
            "short": stop_of(adapter, max_steps=1, gradient_accumulation_steps=1),
            "evaluation": stop_of(adapter, evaluates=True),
        }
        for adapter in ("trl", "trl_trainer")
    }
