"""Picks the device for torch. Run as a program, it prints a description of the device as JSON."""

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
    # Older torch reports neither. The memory transfers data twice per clock cycle.
    kilohertz, bits = getattr(card, "memory_clock_rate", 0), getattr(card, "memory_bus_width", 0)
    bytes_per_second = 2 * 1000 * kilohertz * bits / 8
    return {**versions, "name": card.name, "rated": bytes_per_second or None}


if __name__ == "__main__":
    print(json.dumps(describe()))
