"""Has verl 0.6 load and call the written file. verl-old.test.ts checks the results."""

from adapter_runs import (
    BROKEN_GRADERS_FILE,
    FILES,
    GRADERS_FILE,
    REPLIES,
    byte_tokenizer,
    error_of,
    report,
)

# isort: split
import sys

import torch
from hydra import compose, initialize_config_module
from verl import DataProto
from verl.trainer.ppo.reward import compute_reward, load_reward_manager

TOKENIZER = byte_tokenizer()


def batch_of(replies):
    def encoded(field, side):
        texts = [reply[field] for reply in replies]
        return TOKENIZER(texts, padding=True, padding_side=side, return_tensors="pt")

    prompts, responses = encoded("prompt", "left"), encoded("completion", "right")
    tensors = {
        "prompts": prompts.input_ids,
        "responses": responses.input_ids,
        "attention_mask": torch.cat([prompts.attention_mask, responses.attention_mask], dim=1),
    }
    columns = {
        "data_source": ["sums"] * len(replies),
        "reward_model": [{"ground_truth": reply["answer"]} for reply in replies],
        "extra_info": [{"level": reply["level"]} for reply in replies],
    }
    return DataProto.from_dict(tensors, columns)


def rewarded(name, graders=GRADERS_FILE):
    """Computes a batch's rewards as verl's trainer does, with the flags from the manual."""
    flags = [
        f"custom_reward_function.path={FILES[name]}",
        "+custom_reward_function.reward_kwargs.params.bonus=0.3",
        f"+custom_reward_function.reward_kwargs.graders={graders}",
    ]
    # verl would take the file that it loaded last.
    sys.modules.pop("custom_module", None)
    with initialize_config_module("verl.trainer.config", version_base=None):
        manager = load_reward_manager(compose("ppo_trainer", flags), TOKENIZER, num_examine=0)
    rewards, logs = compute_reward(batch_of(REPLIES), manager)
    return {"rewards": rewards.sum(dim=1).tolist(), "logs": logs}


def plain():
    return rewarded("plain")


def refusals():
    return {name: error_of(rewarded, name) for name in ("keep", "schedule")}


def broken():
    return error_of(rewarded, "plain", BROKEN_GRADERS_FILE)


report(plain, refusals, broken)
