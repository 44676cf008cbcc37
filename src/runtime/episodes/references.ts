/** Notices references that no reply can match, since their zeros look like those of wrong replies. */

import { isAbsent, own, type JsonObject } from "../../base/json.js";
import { counted, quote } from "../../base/wording.js";
import { trim } from "../../builtins/text/words.js";
import type { Program } from "../../compiler/program.js";
import { referencesOf, type Reference } from "../../compiler/references.js";
import { listStoredIn } from "../../compiler/types/stored-lists.js";
import { refuseAt, type Locate } from "../columns/places.js";

type Flaw = "empty" | "list";

interface Tally {
  readonly reference: Reference;
  episodes: number;
  readonly flaws: Map<Flaw, { readonly first: number; count: number }>;
}

const FLAWS: Readonly<Record<Flaw, { is: string; hint: string }>> = {
  empty: {
    is: "is empty",
    hint: "check which field holds the references; if a task may have none, end the type in `?`",
  },
  list: {
    is: "holds a list of texts",
    hint: "declare it as a `list`, and compare the reply with each item",
  },
};

const knownReferences = new WeakMap<Program, Reference[]>();
/** Those that have been sound in some call. A later call that has only odd rows does not stop a run. */
const proven = new WeakSet<Reference>();

export class ReferenceCheck {
  private readonly tallies: readonly Tally[];

  constructor(private readonly program: Program) {
    if (!knownReferences.has(program)) knownReferences.set(program, referencesOf(program));
    const references = knownReferences.get(program)!;
    this.tallies = references.map((reference) => ({ reference, episodes: 0, flaws: new Map() }));
  }

  /** Gives the episode back, with the one item of a stored list as a reference of `math_equal`. */
  read(episode: JsonObject, index: number): JsonObject {
    for (const tally of this.tallies) {
      const { name, isList, isMath } = tally.reference;
      const raw = own(episode, name);
      if (isAbsent(raw)) continue;
      let value = (typeof raw === "string" && listStoredIn(raw)) || raw;
      if (isMath && !isList && value !== raw && (value as string[]).length === 1) {
        [value] = value as string[];
        episode = { ...episode, [name]: value };
      }
      const flaw = flawOf(value, isList);
      if (!flaw || !isHarmless(episode)) count(tally, flaw, index);
    }
    return episode;
  }

  /** Refuses the input if no reference has ever been sound. Any other flaw gives a warning. */
  finish(locate: Locate): string[] {
    const hasSoundOne = this.tallies.some(({ reference }) => proven.has(reference));
    return this.tallies.flatMap(({ reference, episodes, flaws }) => {
      const { name, isMath, isAlwaysNeeded } = reference;
      return [...flaws].flatMap(([flaw, { first, count }]) => {
        // Outside `math_equal`, a reply may have to spell the list itself.
        const isCertain = isAlwaysNeeded && (flaw === "empty" || isMath);
        if (!isCertain && proven.has(reference)) return [];
        const { is, hint } = FLAWS[flaw];
        const share = `${count} of ${counted(episodes, "episode")}`;
        const place = locate(first);
        const message = `the reference ${quote(name)} ${is}, as in ${share}`;
        if (!isCertain || hasSoundOne) return `${place.name}: ${message}; ${hint}`;
        const { span } = this.program.inputs.get(name)!;
        return refuseAt(place, "input", `${message}, so no reply can be right`, { span, hint });
      });
    });
  }
}

/** An empty reply is wrong in any case. An episode with `$given` is made up, as witnesses are. */
function isHarmless({ completion, $given }: JsonObject): boolean {
  return isBlank(completion) || !isAbsent($given);
}

function count(tally: Tally, flaw: Flaw | undefined, index: number): void {
  tally.episodes++;
  if (!flaw) proven.add(tally.reference);
  else if (tally.flaws.has(flaw)) tally.flaws.get(flaw)!.count++;
  else tally.flaws.set(flaw, { first: index, count: 1 });
}

function flawOf(value: unknown, isList: boolean): Flaw | undefined {
  if (isList || !Array.isArray(value)) return isBlank(value) ? "empty" : undefined;
  // `[]` may well be the answer itself.
  return value.length > 0 ? "list" : undefined;
}

/** Whether a text, or each text of a list, holds nothing but space. */
export function isBlank(value: unknown): boolean {
  if (Array.isArray(value)) return value.every((item) => !Array.isArray(item) && isBlank(item));
  return typeof value === "string" && trim(value) === "";
}
