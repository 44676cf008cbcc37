/** The environments and policies that have a name. */

import { refuse } from "../base/diagnostic.js";
import { didYouMean, listOf, quote } from "../base/wording.js";
import type { Party } from "./blame.js";
import { household } from "./environments/household/household.js";
import { mathProblems } from "./environments/math.js";
import { RemoteEnvironment } from "./environments/python/remote.js";
import { isPython, namingOf, withDefaults, type Naming } from "./naming.js";
import { EmbeddedPolicy } from "./policies/embedded/embedded.js";
import { LanguagePolicy } from "./policies/language/language.js";
import { EXTRAS, type Extra } from "./workers/python.js";

type Opener = (naming: Naming, seed: number) => unknown;

/** For a part that takes neither a name nor options. */
const plain =
  (party: Party, make: (seed: number) => unknown): Opener =>
  ({ kind, name, options }, seed) => {
    if (name !== undefined) refuse(party, `${quote(kind)} takes no name after a colon`);
    withDefaults(party, options, {});
    return make(seed);
  };

const inWorker: Opener = ({ kind, name, options }) =>
  RemoteEnvironment.open(kind, { ...options, ...(name && { name }) }, kind as Extra);

const SHIPPED: Readonly<Record<Party, Readonly<Record<string, Opener>>>> = {
  environment: {
    household: plain("environment", household),
    "textworld-express": inWorker,
    textworld: inWorker,
    scienceworld: inWorker,
    alfworld: inWorker,
    math: ({ name, options }) => {
      withDefaults("environment", options, {});
      return mathProblems(name || refuse("environment", "name the problems, as in math:FILE"));
    },
  },
  policy: {
    embedded: plain("policy", (seed) => new EmbeddedPolicy(seed)),
    hf: ({ name, options }, seed) =>
      LanguagePolicy.open(name || refuse("policy", "name the model, as in hf:NAME"), options, seed),
  },
};

/** Each that does has an extra of its name. */
export function needsWorker(given: string): boolean {
  return isPython(given) || EXTRAS.some((extra) => extra === namingOf(given).kind);
}

export function openNamed(party: Party, given: string, seed: number): unknown {
  const [naming, names] = [namingOf(given), Object.keys(SHIPPED[party])];
  const { kind, options } = naming;
  if (party === "environment" && isPython(given)) return RemoteEnvironment.open(kind, options);
  if (names.includes(kind)) return SHIPPED[party][kind]!(naming, seed);
  refuse(party, `there is no ${party} ${quote(kind)}`, {
    hint:
      didYouMean(kind, names) ??
      `name ${listOf(names.map(quote), "or")}, or a module, as in ./mine.js`,
  });
}
