"""A worker process, which serves an environment or a language model to Node.

`docs/reference/workers.md` has the protocol, and `src/workers/worker.ts` is the other end.
"""

from rewardc_worker.protocol import serve

if __name__ == "__main__":
    serve()
