/** Runs the checker on the examples in each rule's description. */

import { describe, expect, test } from "vitest";
import { check, format } from "../../src/api/index.js";
import { RULES } from "../../src/checker/rules/index.js";

test("no two rules share a name", () => {
  expect(new Set(RULES.map(({ name }) => name)).size).toBe(RULES.length);
});

describe.each(RULES)("$name", ({ name, severity, bad, good }) => {
  test("its bad example raises it, with a hint", async () => {
    expect((await check(bad)).diagnostics).toContainEqual(
      expect.objectContaining({ rule: name, severity, hint: expect.any(String) }),
    );
  });

  test("its good example raises nothing", async () => {
    expect((await check(good)).diagnostics).toEqual([]);
  });

  test("both are formatted", async () => {
    expect([await format(bad), await format(good)]).toEqual([bad, good]);
  });
});
