"""Calls a written file as its users do."""

import importlib.util
import warnings

warnings.filterwarnings("ignore", "the advantage compares")


def load(path):
    """Loads the file as trainers do, without adding it to `sys.modules`."""
    spec = importlib.util.spec_from_file_location("reward", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def score(path, episodes, options):
    return load(path).score(episodes, **options)


def score_as_tensors(path, episodes, options):
    from as_tensors import score_through_tensors

    return score_through_tensors(load(path), episodes, options)


def run(path, program):
    """Runs a program that sees the file as `reward`, and returns the program's `result`."""
    names = {"reward": load(path)}
    exec(program, names)  # noqa: S102
    return names.get("result")
