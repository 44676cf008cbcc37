/** A language model as a policy. Each turn is a prompt of its own, and only its answer is trained. */

import { meanOrZero } from "../../metrics.js";
import { withDefaults, type Options } from "../../naming.js";
import {
  POLICY_INPUTS,
  type Decision,
  type Lesson,
  type Policy,
  type Request,
  type Transcript,
  type UpdateSettings,
} from "../../policy.js";
import {
  LanguageModel,
  MODEL_OPTIONS,
  type Imitation,
  type Losses,
  type Practice,
  type Written,
} from "./model.js";
import { actionScript, APPROVAL, forecastOf, hindsightScript, SCRIPT_OPTIONS } from "./scripts.js";

interface Utterance extends Decision {
  readonly sample: unknown;
  readonly logits: readonly object[];
}

export class LanguagePolicy implements Policy<Utterance> {
  readonly abilities = [...POLICY_INPUTS, "forecast"] as const;
  private readonly judgements = new WeakMap<Transcript, Written>();

  static async open(name: string, given: Options, seed: number): Promise<LanguagePolicy> {
    const options = withDefaults("policy", given, { ...MODEL_OPTIONS, ...SCRIPT_OPTIONS }, [
      "history",
      "reason",
      "think",
    ]);
    return new LanguagePolicy(await LanguageModel.open("policy", name, options, seed), options);
  }

  private constructor(
    private readonly model: LanguageModel,
    private readonly options: typeof SCRIPT_OPTIONS,
  ) {}

  async act(transcripts: readonly Transcript[], { wants, random }: Request): Promise<Utterance[]> {
    const assesses = wants.has("assessment");
    const scripts = transcripts.map((transcript) =>
      actionScript(transcript, assesses, this.options),
    );
    const written = await this.model.write(scripts, random);
    return written.map(({ texts, sample, logits, logprob, value }) => {
      const assessment = texts
        .slice(0, this.options.reason > 0 ? 2 : 1)
        .join("")
        .trim();
      return {
        action: texts.at(-1)!.trim(),
        assessment: assesses ? assessment : undefined,
        logits,
        logprob,
        value,
        sample,
      };
    });
  }

  async judge(transcripts: readonly Transcript[], { random }: Request): Promise<number[][]> {
    const written = await this.model.write(transcripts.map(hindsightScript), random);
    written.forEach((found, at) => this.judgements.set(transcripts[at]!, found));
    return written.map(({ texts }) => texts.map((text) => (text === APPROVAL ? 1 : -1)));
  }

  async update(lessons: readonly Lesson<Utterance>[], settings: UpdateSettings): Promise<Losses> {
    const parts = Math.min(settings.minibatches, lessons.length);
    const startOf = (part: number): number => Math.floor((part * lessons.length) / parts);
    const losses: Losses = { policy: 0, kl: 0, value: 0, forecast: 0 };
    for (let update = 0; update < settings.epochs * parts; update++) {
      const part = lessons.slice(startOf(update % parts), startOf((update % parts) + 1));
      const found = await this.model.learn(
        part.flatMap((lesson) => this.practiceOf(lesson)),
        this.forecastsOf(part),
        settings,
      );
      for (const name of Object.keys(losses) as (keyof Losses)[]) {
        losses[name] += found[name] / (settings.epochs * parts);
      }
    }
    return losses;
  }

  save(): Promise<Uint8Array> {
    return this.model.save();
  }

  load(saved: Uint8Array): Promise<void> {
    return this.model.load(saved);
  }

  close(): void {
    this.model.close();
  }

  /** A verdict in hindsight has the advantage of the turn that it judges. */
  private practiceOf({ transcript, advantages, returns }: Lesson<Utterance>): Practice[] {
    const ofTokens = transcript.turns.map(({ decision }, turn) => {
      const given = advantages[turn]!;
      return typeof given === "number" ? decision.logits.map(() => given) : given;
    });
    const practice = transcript.turns.map(({ decision }, turn): Practice => {
      return { sample: decision.sample, advantages: ofTokens[turn]!, target: returns?.[turn] };
    });
    const judgement = this.judgements.get(transcript);
    if (!judgement) return practice;
    return [
      ...practice,
      { sample: judgement.sample, advantages: ofTokens.map((own) => meanOrZero(own)) },
    ];
  }

  /** The loss is a mean over all turns, of which those without a weight add nothing. */
  private forecastsOf(lessons: readonly Lesson[]): Imitation[] {
    const turns = lessons.reduce((sum, { transcript }) => sum + transcript.turns.length, 0);
    return lessons.flatMap(({ transcript, forecast }) =>
      (forecast?.weights ?? []).flatMap((weight, turn) =>
        weight === 0
          ? []
          : {
              ...forecastOf(transcript, turn, forecast!.chunk, this.options),
              weight: weight / turns,
            },
      ),
    );
  }
}
