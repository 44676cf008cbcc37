"""Has verl load and call the written files. verl.test.ts judges the results."""

import os
import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from adapter_runs import (
    BROKEN_GRADERS_FILE,
    FILES,
    GIVEN,
    GRADERS_FILE,
    REPLIES,
    called_elsewhere,
    imported,
    logged_by,
    printed_by,
    refusal,
    report,
)
from verl_stage import EXAMPLE, USUAL, Stage, configured

# isort: split
from hydra import compose, initialize_config_dir
from ray import cloudpickle
from verl.trainer.ppo.reward import get_custom_reward_fn, load_reward_manager
from verl.utils.tracking import FileLogger

SETTINGS = {"params": {"bonus": 0.3}, "graders": GRADERS_FILE}


def as_function(name, **settings):
    function = {"path": FILES[name], "name": "compute_score", "reward_kwargs": SETTINGS | settings}
    changes = {"reward.custom_reward_function": function, "algorithm.adv_estimator": "grpo"}
    return configured(USUAL, changes)


def as_sampler(name, settings=SETTINGS, changes=None):
    """The example's configuration, for another file."""
    own = {
        "reward.reward_manager.module.path": FILES[name],
        "trainer.v1.sampler.custom_sampler.path": FILES[name],
        "trainer.v1.sampler.sampler_kwargs": settings,
    }
    return configured(EXAMPLE, own | (changes or {}))


def loaded(name, **settings):
    return get_custom_reward_fn(as_function(name, **settings))


def arguments_of(reply):
    return "sums", reply["completion"], reply["answer"], {"level": reply["level"]}


def function():
    stage = Stage(as_function("schedule"))
    return {"train": stage.train(REPLIES, 8), "validation": stage.validate(REPLIES, 8)}


def sampler():
    stage = Stage(as_sampler("whole"))
    return {
        "train": stage.train(REPLIES, 8),
        "validation": stage.validate(REPLIES, 8),
        "agreed": stage.train(GIVEN["agreed"], 9),
        "fault": refusal(stage.train, [REPLIES[0] | {"level": "high"}], 10),
    }


def turns():
    stage = Stage(as_sampler("turns", {}, {"trainer.v1.trainer_mode": "colocate_async"}))
    uneven = GIVEN["turns"][0] | {"parts": [["one turn"]]}
    return {"train": stage.train(GIVEN["turns"], 1), "uneven": refusal(stage.train, [uneven], 2)}


def tools():
    """The same rollouts of a tool loop, through either adapter."""
    stages = {"function": as_function("tools", params={}), "sampler": as_sampler("tools", {})}
    return {name: Stage(config).train(GIVEN["tools"], 1) for name, config in stages.items()}


def logprobs():
    without = {"actor_rollout_ref.rollout.calculate_log_probs": False}
    return {
        "train": Stage(as_sampler("logprobs", {})).train(GIVEN["logprobs"], 1),
        "off": refusal(load_reward_manager, as_sampler("logprobs", {}, without), None),
        "function": refusal(loaded, "logprobs"),
    }


def dumps():
    """The start of a run: a validation, two steps, and another validation."""
    folders = {"trainer.rollout_data_dir": "rollouts", "trainer.validation_data_dir": "validation"}
    stage = Stage(configured(as_function("dumped", params={}), folders))
    stage.validate(GIVEN["dumped"], 0)
    steps = [stage.train(GIVEN["dumped"], step) for step in (1, 2)]
    stage.validate(GIVEN["dumped"], 2)
    stage.trainer._shutdown_dump_executor()
    return [sample for step in steps for sample in step["samples"]]


def broken():
    """As by default, a validation comes before the first step."""
    function = Stage(as_function("plain", graders=BROKEN_GRADERS_FILE))
    with logged_by("verl.trainer.ppo.v1.agent_loop_tq") as lines:
        refusal(function.validate, REPLIES, 0)
        stop = refusal(function.train, REPLIES, 1)
    sampler = Stage(as_sampler("plain", {"graders": BROKEN_GRADERS_FILE, "grader_timeout": 60}))
    return {"function": stop, "log": lines[-1], "sampler": refusal(sampler.train, REPLIES, 1)}


def travels():
    compute_score = loaded("plain")
    with ThreadPoolExecutor(8) as pool:
        threads = list(pool.map(lambda reply: compute_score(*arguments_of(reply)), REPLIES * 4))
    first = arguments_of(REPLIES[0])
    by_value = cloudpickle.dumps(compute_score.args[0])
    return {
        "threads": threads,
        "pickle": pickle.loads(pickle.dumps(imported("plain").compute_score))(*first, **SETTINGS),
        "cloudpickle": cloudpickle.loads(cloudpickle.dumps(compute_score))(*first),
        "elsewhere": called_elsewhere(by_value, *first[:3], {"level": 1, "verdict": 2}),
    }


def fields():
    source, completion, answer, _ = arguments_of(REPLIES[0])
    renamed = loaded("plain", columns={"answer": "ground_truth.target", "level": "meta.rank"})
    return {
        "renamed": renamed(source, completion, {"target": answer}, {"meta": {"rank": 0}}),
        "dict": loaded("plain")(source, completion, {"answer": answer, "level": 0}),
        "lost": refusal(renamed, source, completion, {"targets": answer}),
        "graders": refusal(loaded("plain", graders="none.py"), *arguments_of(REPLIES[0])),
        "timeout": refusal(loaded("plain", grader_timeout=0), *arguments_of(REPLIES[0])),
        "missing": refusal(loaded("plain"), source, completion, answer),
        "stepless": refusal(loaded("schedule"), *arguments_of(REPLIES[0])),
        "param": refusal(loaded("plain", params={"bonos": 1}), *arguments_of(REPLIES[0])),
    }


def refusals():
    def manager(changes):
        return refusal(load_reward_manager, as_sampler("whole", changes=changes), None)

    episode = REPLIES[0] | {"verdict": 1}
    return {
        "function": {name: refusal(loaded, name) for name in GIVEN["refused"]},
        "score": imported("keep").score([episode, episode])[0]["keep"],
        "logits": refusal(Stage, as_sampler("logits")),
        "setting": refusal(Stage, as_sampler("whole", {"param": {}})),
        "param": refusal(Stage, as_sampler("whole", {"params": {"bonus": 2}})),
        "manager": {key: manager({key: value}) for key, value in GIVEN["conflicts"].items()},
    }


def example():
    return printed_by("dry_run.py")


def trial():
    """The example for a search, around one real validation."""
    script = runpy.run_path("trial.py")
    given = {"OUT": os.getcwd(), "SEED": "7", "STEPS": "3", "SPLIT": "test"}
    variables = {f"REWARDC_{name}": value for name, value in given.items()}
    with initialize_config_dir(os.getcwd(), version_base=None):
        config = compose("config", script["overrides"](variables | {"TEST_FILES": "a b.parquet"}))
    os.environ["VERL_FILE_LOGGER_PATH"] = "metrics.jsonl"
    FileLogger("", "").log(Stage(configured(config, {})).validate(REPLIES, 3), 3)
    return [config.data.seed, config.data.val_files, script["accuracy_in"](Path("metrics.jsonl"))]


report(
    function,
    sampler,
    turns,
    tools,
    logprobs,
    dumps,
    travels,
    fields,
    refusals,
    example,
    trial,
    broken,
)
