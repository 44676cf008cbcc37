"""Everything that one process of the real TRL can show. trl.test.ts judges the results."""

import asyncio
import functools
import pickle
import runpy
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

import cloudpickle
import trl
from datasets import Dataset
from transformers.trainer_callback import PrinterCallback
from trl_tiny import (
    FOLDER,
    SUMS,
    build,
    chat_tokenizer,
    config,
    digits_tokenizer,
    report,
    tiny_model,
    written,
)
from trl_watching import DROPPED, gaps_from_never_sampling, one_update, watch


async def judge(completion):
    await asyncio.sleep(0)
    if completion.startswith("0"):
        raise TimeoutError("no verdict")
    return len(completion) % 2


def plain_function():
    function = written("plain").trl(
        params={"brevity": 0.05}, graders={"judge": judge}, columns={"answer": "gold.text"}
    )
    rows = [{"prompt": row["prompt"], "gold": {"text": row["answer"]}} for row in SUMS]
    args = {"log_completions": True, "num_completions_to_print": 0}
    trainer = build(trl.GRPOTrainer, reward_funcs=function, rows=rows, args=args)
    watched = watch(trainer)
    return watched | {"log": f"{trainer.args.output_dir}/completions"}


def normalized_first():
    function = written("plain").trl(graders={"judge": judge})
    args = {"multi_objective_aggregation": "normalize_then_sum", "max_steps": 2}
    return watch(build(trl.GRPOTrainer, reward_funcs=[function], args=args))


def subclass():
    args = {"num_generations_eval": 2, "log_completions": True, "num_completions_to_print": 0}
    trainer = build(written("unsure").trl_trainer, params={"curiosity": 0.3}, args=args)
    return watch(trainer, evaluates=True)


def token_advantage():
    """The logits come a few rows at a time, and a batch serves two optimizer steps."""
    module = written("tokens")
    module.TRL_LOGITS_AT_ONCE = 50
    args = {"num_iterations": 2, "gradient_checkpointing": True, "pad_to_multiple_of": 4}
    with mock.patch.object(module, "summarize_tensor", wraps=module.summarize_tensor) as spy:
        watched = watch(build(module.trl_trainer, args=args), evaluates=True)
    return watched | {"most_logits": max(call.args[0].numel() for call in spy.call_args_list)}


def other_heads():
    """Capped logits, scaled logits, and absolute positions with dropout."""
    kinds = {
        "gemma2": {"final_logit_softcapping": 1.0},
        "granite": {"logits_scaling": 2.0},
        "gpt2": {"resid_pdrop": 0.5},
    }
    make, args = written("tokens").trl_trainer, {"max_steps": 1}
    return {
        kind: watch(build(make, model=tiny_model(digits_tokenizer(), kind, **options), args=args))
        for kind, options in kinds.items()
    }


def packed_states():
    with mock.patch.object(trl.trainer.utils, "_use_triton", lambda _: True):
        return watch(build(written("tokens").trl_trainer, args={"max_steps": 1}))


class Shop:
    def reset(self, **_):
        self.asked = 0

    def price(self, item: str) -> str:
        """Looks up a price.

        Args:
            item: What to look up.
        """
        self.asked += 1
        return f"{item} costs 7"


def shopping(make, **options):
    """TRL's own loop of tool calls, around a policy whose turns are scripted."""
    call = '<tool_call>\n{"name": "price", "arguments": {"item": "tea"}}\n</tool_call>'
    script = iter([[call, "It is 3.", call, call], ["It is 7.", call, "No idea."], ["7"]])
    tokenizer = chat_tokenizer()
    trainer = build(
        make,
        tokenizer=tokenizer,
        rows=[{"prompt": [{"role": "user", "content": "Tea?"}], "reply": "a column: 7"}],
        environment_factory=Shop,
        args={"max_steps": 1, "gradient_accumulation_steps": 1, "max_completion_length": 400},
        **options,
    )

    def turn(*_, **__):
        return tokenizer([text + "<|im_end|>" for text in next(script)])["input_ids"], None, None

    trainer._generate_single_turn = turn
    return trainer


def tool_turns():
    return watch(shopping(written("turns").trl_trainer, columns={"asked": "environments.asked"}))


def own_rollouts():
    """The environment's tokens hold the answer. They are the feedback, and not the action."""
    tokenizer = digits_tokenizer()
    texts = ["1=22+0<eos>", "2=00+2<eos>", "3=22+2<eos>", "0=11+1<eos>"]

    def rollout(prompts, _):
        return {
            "prompt_ids": tokenizer(prompts)["input_ids"],
            "completion_ids": tokenizer(texts)["input_ids"],
            "logprobs": None,
            "env_mask": [[1, 1, 0, 0, 1, 1, 1]] * 4,
            "value": [[0.5, 0.25]] * 4,
        }

    args = {"max_steps": 1, "gradient_accumulation_steps": 1}
    return watch(build(written("critic").trl_trainer, rollout_func=rollout, args=args))


def dropping():
    kinds = ["dapo", "cispo", "vespo", "grpo", "sapo", "dr_grpo", "luspo", "bnpo"]
    gaps = {
        kind: gaps_from_never_sampling(FOLDER / "saved", kind, [(4, 2), (8, 1)]) for kind in kinds
    }
    make = written("wanted").trl_trainer
    nothing = one_update(make, [DROPPED], FOLDER / "saved", gradient_accumulation_steps=1)
    return {"gaps": gaps, "with_nothing_kept": float(nothing.abs().max())}


CALL = {
    "prompts": ["1+1=", [{"role": "user", "content": "1+2="}]],
    "completions": ["2", [{"role": "assistant", "content": "41"}]],
    "completion_ids": [[4, 1], [6, 3, 1]],
    "answer": ["2", "3"],
    "trainer_state": SimpleNamespace(global_step=1),
}


def travelling():
    module = written("plain")
    function = module.trl(params={"brevity": 0.25}, graders={"judge": judge})
    copies = [function, pickle.loads(pickle.dumps(function))]
    # A file that was loaded by its path is pickled whole.
    del sys.modules[module.__name__]
    copies.append(pickle.loads(cloudpickle.dumps(function)))
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda copy: copy(**CALL), copies * 8))


def renaming():
    """The second completion has the answer only in its reasoning."""
    function = written("plain").trl(
        params={"brevity": 0}, graders={"judge": lambda _: 0}, columns={"completion": "reply"}
    )
    thinking = [{"role": "assistant", "reasoning_content": "3", "content": "4"}]
    return function(**CALL | {"completions": ["2", thinking]})


def guide():
    """The steps that each script of docs/trl.md takes."""
    tokenizer = digits_tokenizer()
    for part in (tokenizer, tiny_model(tokenizer)):
        part.save_pretrained(FOLDER / "model")
    rows = [{"prompt": row["prompt"], "solution": row["answer"]} for row in SUMS]
    given = {"model": str(FOLDER / "model"), "dataset": Dataset.from_list(rows)}
    sys.path.append(str(FOLDER))

    def steps_of(script):
        with mock.patch.object(PrinterCallback, "on_log", return_value=None) as printing:
            runpy.run_path(FOLDER / script, given | {"args": config(max_steps=1)})
        return printing.call_args.args[1].global_step

    return [steps_of("with_function.py"), steps_of("with_trainer.py")]


def complaints():
    """What each mistake raises or warns of."""

    def function(name="plain", without=None, graders=None, **options):
        made = written(name).trl(graders=graders or {"judge": judge}, **options)
        return made(**{name: found for name, found in CALL.items() if name != without})

    def trainer(name, **options):
        return build(written(name).trl_trainer, **options)

    def patched(holder, name, replacement):
        with mock.patch.object(holder, name, replacement):
            trainer("unsure")

    class Paying(Shop):
        def get_reward(self):
            return 1.0

    def paying():
        rows = [{"prompt": [{"role": "user", "content": "Tea?"}], "wanted": True}]
        trainer("wanted", rows=rows, tokenizer=chat_tokenizer(), environment_factory=Paying)

    def tool_tokens():
        counted = written("counted").trl()
        shopping(functools.partial(trl.GRPOTrainer, reward_funcs=counted)).train()

    mistakes = {
        **{
            f"function of {name}": lambda name=name: written(name).trl()
            for name in ("unsure", "tokens", "wanted", "ranked", "forecast", "step_tokens")
        },
        "no state": lambda: function(without="trainer_state"),
        "no ids": lambda: function(without="completion_ids"),
        "no column": lambda: function(without="answer"),
        "no grader": lambda: function(graders={"jugde": judge}),
        "no logs": function,
        "unknown input": lambda: function(columns={"anser": "answer"}),
        "two meanings": lambda: written("optional").trl(columns={"hint": "reply"})(
            **CALL, reply=[1, 2]
        ),
        "unknown param": lambda: function(params={"brevty": 0}),
        "tool tokens": tool_tokens,
        "forecast": lambda: trainer("forecast"),
        "value": lambda: trainer("critic"),
        "teacher": lambda: trainer("teacher"),
        "teacher as policy": lambda: trainer("teacher", columns={"teacher": "logits"}),
        "optional": lambda: trainer("optional"),
        "evaluation column": lambda: trainer(
            "unsure", eval_dataset=Dataset.from_list([{"prompt": "0="}])
        ),
        "removed columns": lambda: trainer("unsure", args={"remove_unused_columns": True}),
        "images": lambda: trainer("unsure", rows=[SUMS[0] | {"image": "cat.png"}]),
        "more functions": lambda: trainer("unsure", reward_funcs=[judge]),
        "paying environment": paying,
        "scale_rewards": lambda: trainer("unsure", args={"scale_rewards": "none"}),
        "unknown loss": lambda: trainer("unsure", args={"loss_type": "new"}),
        "entropy bonus": lambda: trainer("unsure", args={"entropy_coef": 0.1}),
        "other method": lambda: patched(trl.GRPOTrainer, "_generate", lambda self, texts: None),
        "other head": lambda: patched(trl.trainer.utils, "_ChunkedLogProbFunction", None),
        "other version": lambda: patched(trl, "__version__", "9.0.0"),
    }
    return {name: complaint_of(mistake) for name, mistake in mistakes.items()}


def complaint_of(mistake):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            mistake()
        except ValueError as error:
            return f"{type(error).__name__}: {error}"
    return "".join(f"warning: {found.message}" for found in caught if found.category is UserWarning)


report(
    "one",
    [
        plain_function,
        normalized_first,
        subclass,
        token_advantage,
        other_heads,
        packed_states,
        tool_turns,
        own_rollouts,
        dropping,
        travelling,
        renaming,
        guide,
        complaints,
    ],
)
