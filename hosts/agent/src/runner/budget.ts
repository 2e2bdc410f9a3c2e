// What one run may spend, together with all its sub-agents, and the count of what it has spent.
import { isDelta, type AgentEvent } from '#core';

/** The limits of one run. `Infinity` lifts one. */
export interface Budget {
  /** Summaries count too. By default 400, or three times `maxIterations` if that is more. */
  readonly modelCalls?: number;
  /** 5,000 by default. */
  readonly toolCalls?: number;
  /** All that the run adds to the conversation, the results of tools included. 100 MB by default. */
  readonly bytes?: number;
  /** The part of that which models write. 10 MB by default. */
  readonly modelBytes?: number;
  /** In the currency of the model's prices. By default there is no limit. */
  readonly cost?: number;
}

type Amounts = Record<keyof Budget, number>;

/** Ends a run, and all its sub-agents. The message names the limit. */
export class BudgetSpent extends Error {}

/** Fills in the defaults, and throws if a limit could never be kept. */
export function limitsOf(budget: Budget = {}, maxIterations: number): Amounts {
  const {
    modelCalls = Math.max(400, 3 * maxIterations),
    toolCalls = 5000,
    bytes = 100e6,
    modelBytes = 10e6,
    cost = Infinity,
  } = budget;
  const limits = { modelCalls, toolCalls, bytes, modelBytes, cost };
  for (const [name, limit] of Object.entries(limits)) {
    if (!(limit > 0)) throw new RangeError(`budget.${name} must be above 0, not ${limit}.`);
  }
  return limits;
}

const figure = (amount: number): string =>
  amount.toLocaleString('en', { maximumFractionDigits: 6 });

export const counted = (count: number, noun: string): string =>
  `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

const size = (bytes: number): string =>
  bytes >= 1e6 ? `${figure(bytes / 1e6)} MB` : counted(bytes, 'byte');

const encoder = new TextEncoder();

function bytesOf(event: AgentEvent): number {
  const text = isDelta(event) ? event.delta : JSON.stringify(event);
  // Encoding makes a buffer, which is too much to spend on every plain delta.
  return /\P{ASCII}/u.test(text) ? encoder.encode(text).length : text.length;
}

/** Counts a run's spending. Its sub-agents get the same one through their context. */
export class Meter {
  readonly #limits: Amounts;
  readonly #spent: Amounts = { modelCalls: 0, toolCalls: 0, bytes: 0, modelBytes: 0, cost: 0 };
  #currency = '';
  #hasWarned = false;

  constructor(limits: Amounts) {
    this.#limits = limits;
  }

  /** Counts an event that goes into the conversation. */
  countOutput(event: AgentEvent): void {
    this.#spent.bytes += bytesOf(event);
    if (event.type !== 'usage' || !event.cost) return;
    this.#spent.cost += event.cost.amount;
    this.#currency = event.cost.currency;
  }

  /** Counts an event from a model, and throws if its reply must be cut off there. */
  countReply(event: AgentEvent): void {
    this.#spent.modelBytes += bytesOf(event);
    if (event.type === 'tool.start') this.#spent.toolCalls++;
    this.check();
  }

  /** Counts a model call, or throws if there may be none. One that has begun is paid for, and may finish. */
  beginModelCall(): void {
    this.check();
    const { modelCalls, cost } = this.#limits;
    if (this.#spent.cost >= cost) this.#stop(`${figure(cost)} ${this.#currency}`);
    if (++this.#spent.modelCalls > modelCalls) this.#stop(counted(modelCalls, 'model call'));
  }

  /** Throws if nothing more may be added to the run. */
  check(): void {
    const { toolCalls, bytes, modelBytes } = this.#limits;
    if (this.#spent.toolCalls > toolCalls) this.#stop(counted(toolCalls, 'tool call'));
    if (this.#spent.modelBytes > modelBytes) this.#stop(`${size(modelBytes)} written by the model`);
    if (this.#spent.bytes > bytes) this.#stop(`${size(bytes)} of output`);
  }

  /** For a model call whose cost is unknown: a warning, if there is a limit and none was given yet. */
  unpricedNotice(): AgentEvent | undefined {
    if (this.#limits.cost === Infinity || this.#hasWarned) return undefined;
    this.#hasWarned = true;
    const text =
      'The limit on cost does not hold for this model, which has no prices or reports no usage.';
    return { type: 'notice', level: 'warning', topic: 'budget', text };
  }

  #stop(limit: string): never {
    throw new BudgetSpent(`Stopped at this run's limit of ${limit}.`);
  }
}
