"""Serves calls to the functions of one script. Each request and each reply is a line of JSON."""

import importlib
import json
import sys
import traceback

script = importlib.import_module(sys.argv[1])
for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        reply = json.dumps({"result": getattr(script, name)(*arguments)}, allow_nan=False)
    except Exception as error:  # noqa: BLE001
        kind = type(error).__name__
        message = str(error) if kind == "RewardError" else traceback.format_exc()
        reply = json.dumps({"error": {"name": kind, "message": message}})
    print(reply, flush=True)
