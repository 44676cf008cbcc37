/** The registry of the environments and policies that ship with rewardc. */

import { refuse } from "../base/diagnostic.js";
import { didYouMean, listOf, quote } from "../base/wording.js";
import {
  isPythonModule,
  parsePluginSpec,
  withDefaults,
  type PluginSpec,
} from "../experiment/plugin-spec.js";
import { EXTRAS, type Extra } from "../workers/python.js";
import { household } from "./environments/household/household.js";
import { mathProblems } from "./environments/math.js";
import { RemoteEnvironment } from "./environments/python/remote.js";
import { EmbeddedPolicy } from "./policies/embedded/embedded.js";
import { LanguagePolicy } from "./policies/language/language.js";
import type { PluginKind } from "./user-code.js";

type Opener = (spec: PluginSpec, seed: number) => unknown;

/** The opener of a plugin that takes neither a name nor options. */
const withoutOptions =
  (pluginKind: PluginKind, make: (seed: number) => unknown): Opener =>
  ({ kind, name, options }, seed) => {
    if (name !== undefined) refuse(pluginKind, `${quote(kind)} takes no name after a colon`);
    withDefaults(pluginKind, options, {});
    return make(seed);
  };

const inWorker: Opener = ({ kind, name, options }) =>
  RemoteEnvironment.open(kind, { ...options, ...(name && { name }) }, kind as Extra);

const SHIPPED: Readonly<Record<PluginKind, Readonly<Record<string, Opener>>>> = {
  environment: {
    household: withoutOptions("environment", household),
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
    embedded: withoutOptions("policy", (seed) => new EmbeddedPolicy(seed)),
    hf: ({ name, options }, seed) =>
      LanguagePolicy.open(name || refuse("policy", "name the model, as in hf:NAME"), options, seed),
  },
};

/** Whether a plugin runs in Python. Each shipped one that does has a pip extra of the same name. */
export function needsWorker(text: string): boolean {
  return isPythonModule(text) || EXTRAS.some((extra) => extra === parsePluginSpec(text).kind);
}

export function openShipped(pluginKind: PluginKind, text: string, seed: number): unknown {
  const [spec, names] = [parsePluginSpec(text), Object.keys(SHIPPED[pluginKind])];
  const { kind, options } = spec;
  if (pluginKind === "environment" && isPythonModule(text)) {
    return RemoteEnvironment.open(kind, options);
  }
  if (names.includes(kind)) return SHIPPED[pluginKind][kind]!(spec, seed);
  refuse(pluginKind, `there is no ${pluginKind} ${quote(kind)}`, {
    hint:
      didYouMean(kind, names) ??
      `name ${listOf(names.map(quote), "or")}, or a module, as in ./mine.js`,
  });
}
