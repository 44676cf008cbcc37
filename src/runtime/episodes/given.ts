/** `$given`: primitives that the rollouts set directly. */

import { isAbsent, isObject, own, show, type JsonObject } from "../../base/json.js";
import { didYouMean, quote } from "../../base/wording.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import { canonicalName, rootsOf, type Program } from "../../compiler/program.js";
import type { Level } from "../../parser/syntax.js";
import { BadRecord, stepArraysOf, type Lookup } from "./record.js";

/** What one record says of its batch's `$given`. */
export interface Survey {
  readonly given: ReadonlySet<Node>;
  /** An episode without steps cannot show whether steps give a primitive, nor one without tokens. */
  readonly isConclusive: boolean;
}

const NONE: Survey = { given: new Set(), isConclusive: true };

export class Givens {
  /** Giving a primitive that no output needs changes nothing. */
  private readonly live: ReadonlySet<Node>;
  private readonly levels: ReadonlySet<Level>;

  private readonly stepArrays: readonly Lookup[];

  constructor(private readonly program: Program) {
    this.stepArrays = stepArraysOf(program);
    const primitives = reachable(rootsOf(program)).filter(({ op }) => op === "primitive");
    this.live = new Set(primitives);
    this.levels = new Set(primitives.map(({ level }) => level));
  }

  /** The value that an episode, a step or a token gives for a primitive, under any of its names. */
  find(holder: JsonObject, name: string): unknown {
    const given = own(holder, "$given");
    if (!isObject(given)) return undefined;
    const key = Object.keys(given).find((found) => canonicalName(this.program, found) === name);
    return key === undefined ? undefined : given[key];
  }

  survey(episode: JsonObject): Survey {
    if (this.live.size === 0) return NONE;
    const given = new Set<Node>();
    const listed = own(episode, "steps");
    const isEmpty = ({ find }: Lookup): boolean => {
      const array = find(episode);
      return Array.isArray(array) && array.length === 0;
    };
    const steps: unknown[] = Array.isArray(listed)
      ? listed
      : this.stepArrays.some(isEmpty)
        ? []
        : [episode];
    this.collect(episode, Array.isArray(listed) ? "episode" : undefined, given);

    let hasTokens = false;
    steps.forEach((step, index) => {
      if (!isObject(step)) return;
      if (step !== episode) this.collect(step, "step", given, index);
      const tokens = own(step, "tokens");
      hasTokens ||= Array.isArray(tokens) ? tokens.length > 0 : tokens !== 0;
      if (!Array.isArray(tokens)) return;
      for (const token of tokens) if (isObject(token)) this.collect(token, "token", given, index);
    });
    const lacksSteps = this.levels.has("step") && steps.length === 0;
    return { given, isConclusive: !lacksSteps && (hasTokens || !this.levels.has("token")) };
  }

  /** Without a `level`, the holder is an episode that stands for its step as well. */
  private collect(
    holder: JsonObject,
    level: Level | undefined,
    into: Set<Node>,
    step?: number,
  ): void {
    const given = own(holder, "$given");
    if (isAbsent(given)) return;
    if (!isObject(given)) {
      throw new BadRecord(`\`$given\` is ${show(given)}, but should be an object`, step);
    }

    const { primitives } = this.program;
    for (const key of Object.keys(given)) {
      // The same rollouts may serve other recipes, with other modules.
      const name = canonicalName(this.program, key);
      if (name === undefined) continue;
      const node = primitives.get(name)?.node;
      if (!node) {
        const hint = didYouMean(key, primitives.keys());
        throw new BadRecord(
          `\`$given\` names ${quote(key)}, which is not a primitive${hint ? `; ${hint}` : ""}`,
          step,
        );
      }
      const home = isFiner(node.level, "episode") ? node.level : "episode";
      const standsForSteps =
        level === undefined || (level === "episode" && Array.isArray(given[key]));
      if (home !== (level ?? "episode") && !(home === "step" && standsForSteps)) {
        const where = `${quote(key)} is at ${node.level} level, so \`$given\` sets it on each ${home}`;
        throw new BadRecord(where, step);
      }
      if (this.live.has(node)) into.add(node);
    }
  }
}
