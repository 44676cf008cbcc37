"""A `GRPOTrainer` that trains on the recipe's own advantage. TRL is imported only for this."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

from .batches import Graders, Settings
from .demands import demands_of, expect_honoured
from .episodes import Row
from .errors import refuse
from .grader_health import expect_graders_worked
from .recipe import RECIPE
from .settings import CONCURRENCY, TIMEOUT, settings_for
from .trl_columns import TrlColumns, trl_rows
from .trl_graders import check_when_trl_ends
from .trl_internals import TRL_BATCH_METHOD, expect_trl_internals, refuse_trl_version
from .trl_logits import TRL_IMAGES, holds_trl_image, read_trl_policy
from .trl_logs import log_to_trl, log_trl_inputs, mean_for_trl
from .trl_loss import (
    drop_from_trl_batch,
    trl_advantages,
    trl_balancing_loss_divided,
    trl_loss_weight,
)
from .trl_processes import gather_from_trl_processes, score_across_trl_processes
from .trl_rollouts import TrlRollout, trl_rollouts
from .trl_samples import find_trl_generation
from .trl_setup import expect_trl_options, expect_trl_sources

__all__ = ["trl_trainer"]


def trl_trainer(
    model: Any,
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = CONCURRENCY,
    grader_timeout: float = TIMEOUT,
    **options: Any,
) -> Any:
    """
    A `GRPOTrainer` that honours `advantage`, `keep`, tokens, logits, and whole groups and batches.

    It takes the options of `trl()`, and those of `GRPOTrainer` but for `reward_funcs`.
    """
    honoured = demands_of(RECIPE).keys() - {"forecast"}
    expect_honoured(RECIPE, "`trl_trainer()`", honoured, "no trainer of TRL has that loss")
    if "reward_funcs" in options:
        refuse(
            "`trl_trainer()` takes no `reward_funcs`, since the recipe is the whole reward",
            hint="give the recipe an input `from` a grader, and pass the function in `graders`",
        )
    settings = settings_for(RECIPE, None, params, graders, concurrency, grader_timeout)
    sources = TrlColumns(columns)
    sources.expect_supplied(None, settings.graders)
    expect_trl_internals()
    if options.get("args"):
        expect_trl_options(options["args"])

    scorer = TrlScorer(settings, sources)
    trainer = define_trl_trainer()(model, scorer, **options)
    expect_trl_sources(trainer, sources, settings.graders)
    check_when_trl_ends(trainer, scorer, scorer.check_graders)
    return trainer


class TrlScorer:
    """The trainer's reward function. It gives TRL the totals, and holds the rest for the loss."""

    def __init__(self, settings: Settings, columns: TrlColumns) -> None:
        self.__name__ = RECIPE.name
        self.settings = settings
        self.columns = columns
        self.trainer: Any = None
        # This process's rollouts and their rows, and the rows of all processes.
        self.scored: tuple[list[TrlRollout], list[Row], list[Row]] | None = None

    def __call__(
        self,
        prompts: list[Any],
        completions: list[Any],
        completion_ids: list[list[int]],
        trainer_state: Any,
        log_metric: Any,
        log_extra: Any,
        **dataset: Any,
    ) -> list[float]:
        examples = trl_rows(prompts, completions, dataset)
        self.columns.expect_supplied(examples[0].keys(), self.settings.graders)
        rollouts = self.rollouts_of(examples, completions, completion_ids)
        settings = self.settings._replace(step=trainer_state.global_step)
        token_inputs = self.columns.token_inputs
        scores = score_across_trl_processes(self.trainer, rollouts, token_inputs, settings)

        start = self.trainer.accelerator.process_index * len(rollouts)
        rows = scores.rows[start : start + len(rollouts)]
        log_to_trl(rows, scores.missing, log_metric, log_extra)
        log_trl_inputs([rollout.text for rollout in rollouts], settings.step, log_extra)
        self.scored = rollouts, rows, scores.rows
        return [row["total"] for row in rows]

    def rollouts_of(
        self, examples: list[Any], completions: list[Any], completion_ids: list[list[int]]
    ) -> list[TrlRollout]:
        generation = find_trl_generation(completions, completion_ids)
        if generation is None:
            refuse_trl_version(f"the completions do not come from `{TRL_BATCH_METHOD}`")
        rollouts = trl_rollouts(self.columns, examples, generation)
        wanted = set(self.columns.token_inputs.values())
        if not wanted:
            return rollouts
        if any(holds_trl_image(row[part]) for row in examples for part in ("prompt", "completion")):
            refuse(TRL_IMAGES)
        pairs = zip(
            rollouts, read_trl_policy(self.trainer, generation.samples, wanted), strict=True
        )
        return [rollout._replace(readings=readings) for rollout, readings in pairs]

    def check_graders(self) -> None:
        gather_from_trl_processes(lambda: expect_graders_worked(self.settings.graders))

    def amend(self, batch: dict[str, Any]) -> dict[str, Any]:
        """Replaces TRL's advantages, in the batch and in the table of completions."""
        if self.scored is None:
            refuse_trl_version("a batch is made without calling the reward function")
        (rollouts, rows, all_rows), self.scored = self.scored, None
        batch["advantages"] = trl_advantages(batch, rows, rollouts)
        if "keep" in RECIPE.declares:
            drop_from_trl_batch(batch, rows, self.trainer.accelerator)

        logged = self.trainer._logs["advantages"]
        for back in range(1, min(len(logged), len(all_rows)) + 1):
            logged[-back] = mean_for_trl(all_rows[-back]["advantage"])
        return batch


def define_trl_trainer() -> Any:
    base: Any = importlib.import_module("trl").GRPOTrainer

    class RecipeTrainer(base):
        def __init__(self, model: Any, scorer: TrlScorer, **options: Any) -> None:
            super().__init__(model, reward_funcs=scorer, **options)
            self.scorer = scorer
            scorer.trainer = self

        def _generate_and_score_completions(self, inputs: list[Any]) -> dict[str, Any]:
            return self.scorer.amend(super()._generate_and_score_completions(inputs))

        def compute_loss(self, model: Any, inputs: dict[str, Any], *rest: Any, **named: Any) -> Any:
            # TRL may trim a micro-batch to its longest completion, but not its advantages.
            if inputs["advantages"].dim() == 2:
                width = inputs["completion_ids"].shape[1]
                inputs = inputs | {"advantages": inputs["advantages"][:, :width]}
            weight = trl_loss_weight(inputs, self.args.loss_type)
            if weight == 1:
                return super().compute_loss(model, inputs, *rest, **named)
            with trl_balancing_loss_divided(self, weight):
                return weight * super().compute_loss(model, inputs, *rest, **named)

    return RecipeTrainer
