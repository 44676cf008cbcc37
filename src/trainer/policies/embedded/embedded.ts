/** A small policy that reads only text and scores each command, so that it plays any environment. */

import { refuse } from "../../../base/diagnostic.js";
import {
  POLICY_INPUTS,
  type Lesson,
  type Policy,
  type Request,
  type Transcript,
  type UpdateSettings,
} from "../../policy.js";
import { groundVerdicts } from "./grounding.js";
import { Heads, JUDGEMENTS, VERDICTS, type Move } from "./heads.js";
import { lossesOf, type Losses } from "./loss.js";
import { Memory } from "./memory.js";
import { Reader } from "./reading.js";
import { loadWeights, saveWeights } from "./saving.js";
import { Weights, type Bag } from "./weights.js";

/** Beyond this many texts the reader starts afresh. */
const MOST_CACHED = 200_000;

export class EmbeddedPolicy implements Policy<Move> {
  readonly abilities = [...POLICY_INPUTS, "forecast"] as const;
  weights!: Weights;
  heads!: Heads;
  private reader!: Reader;

  constructor(private readonly seed: number) {
    this.start();
  }

  act(transcripts: readonly Transcript<Move>[], request: Request): Move[] {
    return transcripts.map((transcript) => this.decide(transcript, request));
  }

  judge(transcripts: readonly Transcript<Move>[], { random }: Request): number[][] {
    return transcripts.map((transcript) =>
      this.inHindsight(transcript).map((bags, turn) => {
        const drawn = this.heads.hindsight.choose(bags).draw(random);
        transcript.turns[turn]!.decision.hindsight = { bags, drawn };
        return JUDGEMENTS[drawn.index]!;
      }),
    );
  }

  ground(transcripts: readonly Transcript<Move>[], progress: readonly number[][]): void {
    const labelled = transcripts.map((transcript, episode) =>
      this.inHindsight(transcript).map((inHindsight, turn) => ({
        move: transcript.turns[turn]!.decision,
        inHindsight,
        hasHelped: progress[episode]![turn]! > 0,
      })),
    );
    groundVerdicts(this.weights, this.heads, labelled);
  }

  update(lessons: readonly Lesson<Move>[], settings: UpdateSettings): Losses {
    const parts = Math.min(settings.minibatches, lessons.length);
    const startOf = (part: number): number => Math.floor((part * lessons.length) / parts);
    const losses = { policy: 0, kl: 0, value: 0, forecast: 0 };
    for (let update = 0; update < settings.epochs * parts; update++) {
      const part = update % parts;
      const found = lossesOf(this.heads, lessons.slice(startOf(part), startOf(part + 1)), settings);
      this.weights.descend(settings.learningRate);
      for (const name of Object.keys(losses) as (keyof Losses)[]) {
        losses[name] += found[name] / (settings.epochs * parts);
      }
    }
    if (this.reader.size > MOST_CACHED) this.reader = new Reader(this.weights);
    return losses;
  }

  save(): Uint8Array {
    return saveWeights(this.weights);
  }

  load(saved: Uint8Array): void {
    this.start();
    loadWeights(this.weights, saved);
  }

  private start(): void {
    this.weights = new Weights(this.seed);
    this.heads = new Heads(this.weights);
    this.reader = new Reader(this.weights);
  }

  private decide(transcript: Transcript<Move>, { wants, random }: Request): Move {
    const { heads } = this;
    const { turns, instruction, commands } = transcript;
    if (commands.length === 0) {
      refuse(
        "environment",
        "it offers no `commands`, and the embedded policy only picks among those",
        {
          hint: "a language model writes its own, as with `--policy hf:NAME`",
        },
      );
    }
    const memory = turns.at(-1)?.decision.memory ?? new Memory(this.reader, instruction);
    const position = memory.look(transcript);
    heads.layer.forward(position.context);

    const verdict = wants.has("assessment")
      ? heads.verdict.choose(position.context).draw(random)
      : undefined;
    const value = wants.has("value")
      ? heads.layer.choose(heads.critic, undefined).logits[0]
      : undefined;
    const choice = heads.layer.choose(position.options, heads.cueOf(verdict));
    const drawn = choice.draw(random);
    const action = commands[drawn.index]!;
    memory.note(action);
    return {
      action,
      assessment: verdict && VERDICTS[verdict.index],
      logits: wants.has("logits") ? [choice.logits.slice(0, choice.count)] : undefined,
      logprob: wants.has("logprob") ? [Math.log(drawn.probability)] : undefined,
      value,
      memory,
      position,
      drawn,
      verdict,
      taken: memory.last!,
      isRepeat: memory.isRepeating,
      hindsight: undefined,
    };
  }

  /** For each turn: the position that it led to, and how the episode ended. */
  private inHindsight({ turns, observation }: Transcript<Move>): Bag[][] {
    const ending = this.reader.ending(observation, turns.length);
    return turns.map(({ decision: { memory, taken }, feedback }, turn) => {
      const next = turns[turn + 1]?.decision.position.context ?? [
        memory.task.bag,
        this.reader.observation(feedback),
        taken,
      ];
      return [...next, ending];
    });
  }
}
