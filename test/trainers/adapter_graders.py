"""The twin of the graders in adapters.ts."""

import asyncio


def judge_now(reply):
    if len(reply) % 5 == 0:
        raise RuntimeError("the judge is away")
    return len(reply) % 3


async def judge(reply):
    await asyncio.sleep(0)
    return judge_now(reply)
