"""A worker: an environment or a language model, which answers calls from Node.

`docs/reference/workers.md` has the protocol, and `src/trainer/workers/worker.ts` is the other end.
"""

from rewardc_worker.protocol import serve

if __name__ == "__main__":
    serve()
