"""OpenRLHF's samples generator and executor in one process. Written replies stand in for vLLM."""

import asyncio
import importlib.util
import re
import sys
from ast import literal_eval
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

from adapter_runs import byte_tokenizer

# In this mock of Ray, an object ref is a function that returns its value.
sys.modules["ray"] = MagicMock(
    get=lambda refs: [ref() for ref in refs] if isinstance(refs, list) else refs(),
    wait=lambda refs, **_: (refs[:1], refs[1:]),
)
sys.modules["vllm"] = sys.modules["openrlhf.trainer.ray.vllm_engine"] = MagicMock()

from openrlhf.trainer.ppo_utils.samples_generator import SamplesGenerator  # noqa: E402

TOKENIZER = byte_tokenizer()
FLAGS = Path(importlib.util.find_spec("openrlhf.cli.train_ppo_ray").origin).read_text()
DEFAULT_RANGE = literal_eval(re.search(r'filtering_range", .*default=(\(.*?\))', FLAGS)[1])


def execute_reply(executor, prompt, completion, label, max_prompt_tokens=1000):
    """Runs one reply through the executor. A prompt that is too long is truncated."""

    async def generate(*_, **__):
        tokens = TOKENIZER.encode(completion + "<|im_end|>")
        return SimpleNamespace(outputs=[SimpleNamespace(token_ids=tokens, finish_reason="stop")])

    sampling = SimpleNamespace(max_tokens=1000, logprobs=None)
    engine = SimpleNamespace(generate=generate)
    return asyncio.run(
        executor.execute(prompt, label, sampling, 1000 + max_prompt_tokens, TOKENIZER, engine)
    )


def kept_by_filter(executor, groups):
    """
    Returns the prompts that the filter keeps. `groups` maps each to (completion, label) pairs.
    """

    def respond(prompt, **_):
        return lambda: [execute_reply(executor, prompt, *reply) for reply in groups[prompt]]

    engine = SimpleNamespace(
        get_num_unfinished_requests=SimpleNamespace(remote=lambda: lambda: 0),
        generate_responses=SimpleNamespace(remote=respond),
    )
    args = MagicMock()
    args.vllm.enable_sleep = False
    args.algo.dynamic_filtering_enable, args.algo.dynamic_filtering_range = True, DEFAULT_RANGE
    args.rollout.batch_size = args.rollout.vllm_generate_batch_size = len(groups)
    args.rollout.n_samples_per_prompt = max(map(len, groups.values()))
    prompts = [(None, [prompt], [None], [None]) for prompt in groups]
    generator = SamplesGenerator(SimpleNamespace(args=args), prompts, None, TOKENIZER, [engine])
    samples, *_ = generator.generate_samples()
    return [*dict.fromkeys(sample.prompts[0] for sample in samples)]
