"""The event loop on which all async graders run."""

from __future__ import annotations

import asyncio
import os
import sys
import threading
from types import ModuleType


def grader_loop() -> asyncio.AbstractEventLoop:
    """
    Returns the process's one loop, because a grader's async clients are bound to the loop that they
    first ran on. The loop is kept in `sys.modules`, since this file's globals have to be picklable.
    """
    state = vars(sys.modules.setdefault("rewardc_loops", ModuleType("rewardc_loops")))
    key = f"loop_{os.getpid()}"
    with state.setdefault(f"lock_{os.getpid()}", threading.Lock()):
        if key not in state:
            state[key] = asyncio.new_event_loop()
            threading.Thread(target=state[key].run_forever, daemon=True).start()
    return state[key]
