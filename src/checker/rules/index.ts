import type { Specification } from "../../compiler/lower/specification.js";
import type { RuleDoc, Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { advantageOpposes } from "./advantage-opposes.js";
import { cancelsInGroup } from "./cancels-in-group.js";
import { droppedInBaseline } from "./dropped-in-baseline.js";
import { failureCanWin } from "./failure-can-win.js";
import { goalIgnored } from "./goal-ignored.js";
import { goalPenalized } from "./goal-penalized.js";
import { noGoal } from "./no-goal.js";
import { notFinite } from "./not-finite.js";
import { paidEveryStep } from "./paid-every-step.js";
import { penalizesGood } from "./penalizes-good.js";
import { quittingPays } from "./quitting-pays.js";
import { requireFailed } from "./require-failed.js";
import { rewardsBad } from "./rewards-bad.js";
import { stallingPays } from "./stalling-pays.js";
import { unbounded } from "./unbounded.js";
import { undecided } from "./undecided.js";
import { unused } from "./unused.js";
import { veto } from "./veto.js";

/** These settle the structure. Each may rely on those before it. */
export const STRUCTURAL_RULES: readonly Rule<Subject>[] = [
  notFinite,
  goalPenalized,
  goalIgnored,
  unbounded,
  veto,
];

/** These run after them, with `undecided` last. */
export const FURTHER_RULES: readonly Rule<Subject>[] = [
  requireFailed,
  failureCanWin,
  stallingPays,
  quittingPays,
  penalizesGood,
  rewardsBad,
  advantageOpposes,
  undecided,
];

/** These need no proof. */
export const PLAIN_RULES: readonly Rule<Specification>[] = [
  cancelsInGroup,
  droppedInBaseline,
  paidEveryStep,
  noGoal,
  unused,
];

export const RULES: readonly RuleDoc[] = [...STRUCTURAL_RULES, ...FURTHER_RULES, ...PLAIN_RULES];
