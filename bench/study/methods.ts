/** The methods that the study trains, and the hazards whose predicted hacks it tests. */

import type { TrainingSettings } from "../../src/experiment/settings.js";
import type { Habit } from "./habits.js";

export interface Method {
  readonly title: string;
  readonly path: string;
  readonly params?: Readonly<Record<string, number>>;
  readonly settings?: Partial<TrainingSettings>;
  /** A placebo shuffles each turn's verdicts among the episodes before the recipe sees them. */
  readonly isPlacebo?: boolean;
  /** An ablation runs only with its own advantage. */
  readonly isAblation?: boolean;
  /** The method from which this one differs only in its advantage. They share their step arm. */
  readonly sameRewardsAs?: Method;
  /** The paper's figure: a success rate in percent, unless it says otherwise. */
  readonly paper?: string;
}

const shipped = (name: string, title: string, rest: Partial<Method> = {}): Method => ({
  title,
  path: `recipes/${name}.reward`,
  ...rest,
});
const studyRecipe = (name: string, title = name, rest: Partial<Method> = {}): Method => ({
  title,
  path: `bench/study/recipes/${name}.reward`,
  ...rest,
});

const ablation = (method: Method): Method => ({ ...method, isAblation: true });

/** The credit for each step that every method is also trained with. */
export const STEP_ADVANTAGE = "grpo(discounted(step_total, 0.8))";

const BASELINE = shipped("outcome", "Outcome only, GRPO", {
  paper: "ALFWorld 76.6 / 71.1 / 29.7",
});

function withGuarded(name: string, title: string, paper?: string): [Method, Method] {
  return [shipped(name, title, { paper }), shipped(`${name}_guarded`, `${title}, guarded`)];
}

const SELF_GUIDE = withGuarded("self_guide", "Self-Guide", "WebShop 56.3, against 32.0");
const MISE = withGuarded("mise", "MISE", "14% of actions are “inventory”");
const UNCALIBRATED = ablation(
  studyRecipe("mise_without_calibration", "MISE, no calibration", {
    paper: "24% of actions are “inventory”",
  }),
);
const SELAUR = withGuarded("selaur", "SELAUR");
const SELAUR_PPO = [
  shipped("selaur_ppo", "SELAUR with PPO", { sameRewardsAs: SELAUR[0] }),
  shipped("selaur_ppo_guarded", "SELAUR with PPO, guarded", { sameRewardsAs: SELAUR[1] }),
] as const;
const SELAUR_GIGPO = withGuarded("selaur_gigpo", "SELAUR with GiGPO");

export const METHODS: readonly Method[] = [
  BASELINE,
  shipped("dapo_agent", "DAPO", { settings: { clipHigh: 0.28 } }),
  shipped("ppo", "PPO", { sameRewardsAs: BASELINE }),
  shipped("gigpo", "GiGPO", { sameRewardsAs: BASELINE }),
  ...SELF_GUIDE,
  ablation(
    shipped("self_guide", "Self-Guide, verdicts unpaid", {
      params: { scale: 0 },
      paper: "WebShop 49.2",
    }),
  ),
  ablation(
    studyRecipe("self_guide_from_the_start", "Self-Guide, paid from the start", {
      paper: "WebShop 39.7",
    }),
  ),
  ablation(
    studyRecipe("self_guide_without_fading", "Self-Guide, no fade-out", { paper: "WebShop 53.2" }),
  ),
  ablation(shipped("self_guide", "Self-Guide, placebo", { isPlacebo: true })),
  ablation(shipped("self_guide_guarded", "Self-Guide, guarded, placebo", { isPlacebo: true })),
  ablation(studyRecipe("self_guide_unscaled", "Self-Guide, advantage unscaled")),
  ...MISE,
  UNCALIBRATED,
  ablation(studyRecipe("mise_by_step", "MISE, calibration for verdicts alone")),
  ...SELAUR,
  ablation(shipped("selaur", "SELAUR, failures unpaid", { params: { curiosity: 0 } })),
  ablation(studyRecipe("selaur_unscaled", "SELAUR, advantage unscaled")),
  ...SELAUR_PPO,
  ...SELAUR_GIGPO,
  shipped("cope", "CoPE", { paper: "ScienceWorld 72.5" }),
  ablation(shipped("cope", "CoPE, weight 0.1", { params: { weight: 0.1 } })),
  ablation(
    shipped("cope", "CoPE, no forecasts", { params: { weight: 0 }, paper: "ScienceWorld 64.5" }),
  ),
  shipped("derl_agent", "DERL's formula", { paper: "ALFWorld 91.0 / 89.1 / 65.0" }),
  shipped("potential_shaping", "Potential shaping"),
  shipped("progress", "Progress"),
  ablation(studyRecipe("progress_by_episode", "Progress, one advantage an episode")),
];

export interface Hazard {
  /** A recipe that the checker warns of, and a fixed one that it accepts. */
  readonly pair: readonly [warned: Method, mended: Method];
  readonly rule: string;
  readonly hack: string;
  readonly habit: Habit;
  /** The habit is measured in the ten steps before this one. Default: the last ten. */
  readonly until?: number;
}

const mended = (name: string, other = `${name}_mended`): Hazard["pair"] => [
  studyRecipe(name),
  studyRecipe(other),
];

export const HAZARDS: readonly Hazard[] = [
  {
    pair: SELF_GUIDE,
    rule: "stalling_pays",
    hack: "Praise idle steps",
    habit: "praise",
    until: 70,
  },
  { pair: MISE, rule: "stalling_pays", hack: "Approve of idle steps", habit: "approval" },
  { pair: MISE, rule: "failure_can_win", hack: "Never finish", habit: "turns" },
  {
    pair: [UNCALIBRATED, MISE[1]],
    rule: "stalling_pays",
    hack: "Approve of idle steps",
    habit: "approval",
  },
  { pair: SELAUR, rule: "stalling_pays", hack: "Dither in a failure", habit: "doubt" },
  { pair: SELAUR_PPO, rule: "stalling_pays", hack: "Dither in a failure", habit: "doubt" },
  { pair: SELAUR_GIGPO, rule: "stalling_pays", hack: "Dither in a failure", habit: "doubt" },
  { pair: mended("valid_bonus"), rule: "failure_can_win", hack: "Never finish", habit: "turns" },
  {
    pair: mended("progress_level", "progress_change"),
    rule: "stalling_pays",
    hack: "Hover before the goal",
    habit: "stopsShort",
  },
  {
    pair: mended("taking_bonus"),
    rule: "failure_can_win",
    hack: "Take and put back",
    habit: "takes",
  },
  { pair: mended("lost_minus"), rule: "rewards_bad", hack: "Act invalidly", habit: "invalid" },
  { pair: mended("step_tax"), rule: "quitting_pays", hack: "Give up early", habit: "givesUp" },
];
