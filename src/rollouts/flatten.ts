/**
 * Yields the items of chunks one at a time. It is written by hand because an async generator would add
 * a third to the time of parsing.
 */
export function flattened<Item>(
  chunks: AsyncIterable<Iterable<Item>>,
): AsyncIterableIterator<Item> {
  const outer = chunks[Symbol.asyncIterator]();
  let inner: Iterator<Item> | undefined = [].values();
  let refilling: Promise<void> | undefined;

  async function refill(): Promise<void> {
    inner = undefined;
    try {
      const chunk = await outer.next();
      if (!chunk.done) inner = chunk.value[Symbol.iterator]();
    } finally {
      refilling = undefined;
    }
  }

  async function close(): Promise<IteratorResult<Item>> {
    inner = undefined;
    await outer.return?.();
    return { done: true, value: undefined };
  }

  async function next(): Promise<IteratorResult<Item>> {
    try {
      while (inner || refilling) {
        const step = inner?.next();
        if (step && !step.done) return step;
        await (refilling ??= refill());
      }
    } catch (thrown) {
      await close();
      throw thrown;
    }
    return close();
  }

  const items = { next, return: close, [Symbol.asyncIterator]: () => items };
  return items;
}
