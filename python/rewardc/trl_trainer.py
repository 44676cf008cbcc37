"""A `GRPOTrainer` that trains on the recipe's own advantage. TRL is imported only for this."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

from .batches import Graders, Settings
from .demands import demands_of, expect_honoured
from .episodes import Row
from .errors import refuse
from .recipe import RECIPE
from .settings import CONCURRENCY, settings_for
from .trl_columns import TrlColumns, trl_rows
from .trl_internals import expect_trl_internals, refuse_trl_version, replaced_in_trl
from .trl_logs import log_to_trl, mean_for_trl
from .trl_loss import drop_from_trl_batch, trl_advantages, trl_loss_weight
from .trl_processes import score_across_trl_processes
from .trl_rollouts import TrlRollout, TrlSample, trl_rollouts
from .trl_setup import TRL_IMAGES, expect_trl_options, expect_trl_sources

__all__ = ["trl_trainer"]


def trl_trainer(
    model: Any,
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = CONCURRENCY,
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
    settings = settings_for(RECIPE, None, params, graders, concurrency)
    sources = TrlColumns(columns)
    sources.expect_supplied(None, settings.graders)
    expect_trl_internals(reads_logits=bool(sources.logits))
    if options.get("args"):
        expect_trl_options(options["args"])

    trainer = define_trl_trainer()(model, TrlScorer(settings, sources), **options)
    expect_trl_sources(trainer, sources, settings.graders)
    return trainer


class TrlScorer:
    """The trainer's reward function. It gives TRL the totals, and holds the rest for the loss."""

    def __init__(self, settings: Settings, columns: TrlColumns) -> None:
        self.__name__ = RECIPE.name
        self.settings = settings
        self.columns = columns
        self.trainer: Any = None
        self.sample: TrlSample | None = None
        # This process's rollouts and their rows, and the rows of all processes.
        self.scored: tuple[list[TrlRollout], list[Row], list[Row]] | None = None

    def note(self, generated: Any) -> None:
        """Takes from the result of `_generate` what no reward function is told."""
        if len(generated) != 9:
            refuse_trl_version("`_generate` has other results")
        prompt_ids, completion_ids, masks, *_, images, _ = generated
        if self.columns.logits and any(images or ()):
            refuse(TRL_IMAGES)
        masks = masks or [[1] * len(ids) for ids in completion_ids]
        self.sample = TrlSample(prompt_ids, completion_ids, masks)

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
        sample, self.sample = self.sample, None
        if sample is None or sample.completion_ids != completion_ids:
            refuse_trl_version("the completions do not come from `_generate`")
        examples = trl_rows(prompts, completions, dataset)
        self.columns.expect_supplied(examples[0].keys(), self.settings.graders)
        rollouts = trl_rollouts(self.trainer, self.columns, examples, sample)
        settings = self.settings._replace(step=trainer_state.global_step)
        scores = score_across_trl_processes(self.trainer, rollouts, self.columns.logits, settings)

        start = self.trainer.accelerator.process_index * len(rollouts)
        rows = scores.rows[start : start + len(rollouts)]
        log_to_trl(rows, scores.missing, log_metric, log_extra)
        self.scored = rollouts, rows, scores.rows
        return [row["total"] for row in rows]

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

        def _generate(self, prompts: list[Any]) -> Any:
            generated = super()._generate(prompts)
            self.scorer.note(generated)
            return generated

        def _generate_and_score_completions(self, inputs: list[Any]) -> dict[str, Any]:
            return self.scorer.amend(super()._generate_and_score_completions(inputs))

        def _compute_loss(self, model: Any, inputs: dict[str, Any]) -> Any:
            # TRL trims each micro-batch to its longest completion, but not its advantages.
            if inputs["advantages"].dim() == 2:
                width = inputs["completion_ids"].shape[1]
                inputs = inputs | {"advantages": inputs["advantages"][:, :width]}
            weight = trl_loss_weight(inputs, self.loss_type)
            # The loss that balances a mixture of experts is no mean over episodes.
            with replaced_in_trl(self, "router_aux_loss_coef", self.router_aux_loss_coef / weight):
                return weight * super()._compute_loss(model, inputs)

    return RecipeTrainer
