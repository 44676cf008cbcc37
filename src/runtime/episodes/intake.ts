/** Sorts episodes into batches, groups and the tables of their variants, as they come. */

import { isObject, show } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import { chatNeedsOf, type ChatNeeds } from "../../compiler/chat.js";
import type { Node } from "../../compiler/graph.js";
import { nameOf } from "../../compiler/plan/describe.js";
import { expandMessages } from "../chat/messages.js";
import { inside, refuseAt, type Locate } from "../columns/places.js";
import type { Scoring } from "../scoring/scoring.js";
import { Givens } from "./given.js";
import { Groups, runAndStepOf, trainStepOf } from "./grouping.js";
import { OptionalInputs } from "./optional-inputs.js";
import type { Entry } from "./reader.js";
import { BadRecord } from "./record.js";
import { ReferenceCheck } from "./references.js";
import type { Specialization } from "./specialization.js";
import { Table, type Rows } from "./table.js";

interface OpenBatch {
  readonly number: number;
  /** There is none until an episode has shown what the batch gives. Those before it wait. */
  table: Table | undefined;
  readonly waiting: Entry[];
  readonly given: Set<Node>;
}

export class Intake {
  readonly groups = new Groups();
  /** For each batch. */
  readonly trainSteps: (number | undefined)[] = [];
  count = 0;
  /** About the input as a whole. `finish` adds them. */
  readonly warnings: string[] = [];

  private readonly givens: Givens;
  private readonly chatNeeds: ChatNeeds;
  private readonly references: ReferenceCheck;
  private readonly optionalInputs: OptionalInputs;
  private readonly batches = new Map<string | number | undefined, OpenBatch>();
  private readonly tables = new Map<Specialization, Table>();

  constructor(
    private readonly scoring: Scoring,
    private readonly specializationFor: (given: ReadonlySet<Node>) => Specialization,
    private readonly locate: Locate,
  ) {
    this.givens = new Givens(scoring.program);
    this.chatNeeds = chatNeedsOf(scoring.program);
    this.references = new ReferenceCheck(scoring.program);
    this.optionalInputs = new OptionalInputs(scoring.program);
  }

  /** Gives a promise only where there is work to wait for, since most episodes bring none. */
  add(episode: unknown): Promise<void> | undefined {
    const index = this.count++;
    const table = this.placing(index, () => {
      if (!isObject(episode)) {
        throw new BadRecord(`an episode is an object, and this is ${show(episode)}`);
      }
      const fields = this.references.read(expandMessages(episode, this.chatNeeds), index);
      this.optionalInputs.see(fields);
      const trainStep = trainStepOf(fields);
      const batch = this.batchOf(trainStep, runAndStepOf(episode));
      const { given, isConclusive } = this.givens.survey(fields);
      for (const node of given) {
        if (!batch.table) batch.given.add(node);
        else if (!batch.given.has(node)) throw new BadRecord(givenByFew(node));
      }
      batch.waiting.push({
        fields,
        index,
        trainStep,
        batch: batch.number,
        group: this.groups.groupOf(episode, batch.number),
      });
      return batch.table || isConclusive ? this.settle(batch) : undefined;
    });
    return table?.catchUp();
  }

  async finish(): Promise<Rows[]> {
    for (const batch of this.batches.values()) this.settle(batch);
    this.warnings.push(...this.references.finish(this.locate), ...this.optionalInputs.warnings());
    return Promise.all([...this.tables.values()].map((table) => table.finish()));
  }

  private batchOf(trainStep: number | undefined, run: string): OpenBatch {
    const key = run === "" ? trainStep : `${trainStep} ${run}`;
    if (!this.batches.has(key)) {
      const number = this.trainSteps.push(trainStep) - 1;
      this.batches.set(key, { number, table: undefined, waiting: [], given: new Set() });
    }
    return this.batches.get(key)!;
  }

  private settle(batch: OpenBatch): Table {
    const table = (batch.table ??= this.tableOf(this.specializationFor(batch.given)));
    for (const entry of batch.waiting) this.placing(entry.index, () => table.add(entry));
    batch.waiting.length = 0;
    return table;
  }

  private tableOf(variant: Specialization): Table {
    if (!this.tables.has(variant)) {
      this.tables.set(variant, new Table(variant, this.scoring, this.givens, this.locate));
    }
    return this.tables.get(variant)!;
  }

  private placing<Result>(index: number, read: () => Result): Result {
    try {
      return read();
    } catch (thrown) {
      if (!(thrown instanceof BadRecord)) throw thrown;
      refuseAt(inside(this.locate(index), thrown.step), "input", thrown.message);
    }
  }
}

function givenByFew(node: Node): string {
  const rule = "where one record of a batch gives a primitive, all must";
  return `\`$given\` sets ${quote(nameOf(node))}, which earlier episodes of the batch do not; ${rule}`;
}
