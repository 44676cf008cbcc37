"""The device that torch computes on. Run as a program, it describes that in JSON."""

import importlib
import json

import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def triton_version() -> str | None:
    try:
        return importlib.import_module("triton").__version__
    except ImportError:
        return None


def describe() -> dict[str, str | float | None]:
    versions = {"torch": torch.__version__, "triton": triton_version()}
    if DEVICE.type == "cpu":
        return {**versions, "name": None, "rated": None}
    card = torch.cuda.get_device_properties(DEVICE)
    # Older versions of torch tell neither. Memory moves data on both edges of its clock.
    kilohertz, bits = getattr(card, "memory_clock_rate", 0), getattr(card, "memory_bus_width", 0)
    bytes_a_second = 2 * 1000 * kilohertz * bits / 8
    return {**versions, "name": card.name, "rated": bytes_a_second or None}


if __name__ == "__main__":
    print(json.dumps(describe()))
