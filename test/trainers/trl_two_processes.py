"""One of two processes. Each has six completions of a batch, so a group of four is split."""

import os

import torch
import trl
from trl_failing import misspelled_judge, stop_of
from trl_tiny import FOLDER, build, report, written
from trl_watching import gaps_from_never_sampling, watch

RANK = int(os.environ["RANK"])
LAYOUT = {
    "per_device_train_batch_size": 3,
    "gradient_accumulation_steps": 2,
    "per_device_eval_batch_size": 6,
}


def groups():
    return watch(build(written("unsure").trl_trainer, args=LAYOUT), evaluates=True)


def whole_batch():
    return watch(build(written("tokens").trl_trainer, args=LAYOUT))


def grading():
    calls = []

    def judge(completion):
        calls.append(completion)
        return None if completion.startswith("0") else len(completion) % 2

    trainer = build(written("plain").trl_trainer, graders={"judge": judge}, args=LAYOUT)
    return watch(trainer) | {"calls": len(calls)}


def dropping():
    """The second process has nothing but dropped episodes."""
    folder = FOLDER / "saved-by-two"
    return {kind: gaps_from_never_sampling(folder, kind, [(4, 1)], 2) for kind in ("dapo", "grpo")}


def broken_grader():
    """It fails only in the second process, which grades four completions of each batch."""
    judge = misspelled_judge if RANK else len
    return [stop_of("trl_trainer", judge, max_steps=steps, **LAYOUT) for steps in (5, 1)]


torch.distributed.init_process_group("gloo", (FOLDER / "meeting").as_uri(), rank=RANK, world_size=2)
report(f"rank-{RANK}", [groups, whole_batch, grading, dropping, broken_grader])

# With `trl()` only the second process raises. Its exit has to end the first one too.
function = written("plain").trl(graders={"judge": misspelled_judge if RANK else len})
build(trl.GRPOTrainer, reward_funcs=function, args=LAYOUT).train()
