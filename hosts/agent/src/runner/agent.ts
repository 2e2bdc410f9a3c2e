import { Observable, defer } from 'rxjs';
import {
  describeError,
  emptyConversation,
  hasContent,
  JoinedEvents,
  reduceConversation,
  type AgentEvent,
  type Conversation,
  type Message,
  type RunContext,
  type Runner,
  type ToolPart,
} from '#core';
import type { Model, ModelRequest } from '../models/model.js';
import { secretFilter } from '../secrets.js';
import type { Tool } from '../tools/tool.js';
import { checkpoint, contextOf, estimateTokens, isOverflow, summaryRequest } from './compaction.js';
import { costOf, type Prices } from './prices.js';
import { runTools, type RunScope } from './run-tools.js';

export interface AgentOptions {
  readonly model: Model;
  /** The system prompt. A function is called before each model call. */
  readonly prompt?: string | (() => string | Promise<string>);
  readonly tools?: readonly Tool[];
  /** The most model calls in one run. 40 by default. */
  readonly maxIterations?: number;
  /** The model's context window. History is summarised at 80% of it. 128,000 by default. */
  readonly contextTokens?: number;
  readonly prices?: Prices;
  /** Keys to blank out of what tools print and return, before it is shown or sent to the model. */
  readonly secrets?: readonly string[];
}

/** An agent as a runner: call the model, run its tools, and repeat until it has no more calls. */
export function createAgent(options: AgentOptions): Runner {
  return ({ messages }, context) =>
    new Observable<AgentEvent>((subscriber) => {
      new AgentRun(options, messages, context, (event) => subscriber.next(event)).run().then(
        () => subscriber.complete(),
        (error: unknown) => subscriber.error(error),
      );
    });
}

class AgentRun {
  readonly #options: AgentOptions;
  readonly #history: readonly Message[];
  readonly #tools: readonly Tool[];
  readonly #contextTokens: number;
  readonly #scope: RunScope;
  /** This run's own reply. The session's would not do for a sub-agent. */
  #own: Conversation = reduceConversation(emptyConversation, { type: 'run.started' });
  /** The reply is needed only between model calls, so its events wait until then. */
  readonly #unreduced = new JoinedEvents();

  constructor(
    options: AgentOptions,
    history: readonly Message[],
    { signal, ask, recorded, report }: RunContext,
    send: (event: AgentEvent) => void,
  ) {
    this.#options = options;
    this.#history = history;
    this.#tools = options.tools ?? [];
    this.#contextTokens = options.contextTokens ?? 128_000;
    const emit = secretFilter(options.secrets ?? [], (event) => {
      this.#unreduced.add(event);
      send(event);
    });
    this.#scope = { signal, ask, recorded, report, emit };
  }

  async run(): Promise<void> {
    const { maxIterations = 40 } = this.#options;
    for (let iteration = 0; iteration < maxIterations; iteration++) {
      const partsBefore = this.#reply.parts.length;
      await this.#step(iteration > 0);
      const calls = this.#reply.parts
        .slice(partsBefore)
        .filter((part): part is ToolPart => part.type === 'tool' && !part.providerExecuted);
      const wantsMore =
        calls.length > 0 || this.#reply.native?.anthropic?.stopReason === 'pause_turn';
      if (!wantsMore) return;
      await runTools(
        calls.filter(({ state }) => state === 'running'),
        this.#tools,
        this.#scope,
      );
    }
    const text = `Stopped at the limit of ${maxIterations} model calls. Send a message to go on.`;
    this.#scope.emit({ type: 'notice', level: 'warning', topic: 'iteration-limit', text });
  }

  get #reply(): Message {
    this.#own = this.#unreduced.take().reduce(reduceConversation, this.#own);
    return this.#own.live as Message;
  }

  async #request(): Promise<ModelRequest> {
    const { prompt = '' } = this.#options;
    const all = contextOf([...this.#history, this.#reply]);
    return {
      system: typeof prompt === 'string' ? prompt : await prompt(),
      messages: all.filter(hasContent),
      tools: this.#tools,
    };
  }

  async #step(followsTools: boolean): Promise<void> {
    let request = await this.#request();
    const isLong = estimateTokens(request) > 0.8 * this.#contextTokens;
    if (isLong && request.messages.length > 1)
      request = await this.#compact(request, this.#contextTokens);
    try {
      await this.#call(request, (event) => this.#show(event));
    } catch (error) {
      const { message, code } = describeError(error);
      // After its tools' results, a model may have nothing to add.
      if (code === 'empty' && followsTools) return;
      if (!isOverflow(message) || request.messages.length === 1) throw error;
      // The window is smaller than we were told, and all we know is that this much did not fit.
      const shorter = await this.#compact(request, estimateTokens(request) / 2);
      await this.#call(shorter, (event) => this.#show(event));
    }
  }

  async #compact({ messages }: ModelRequest, contextTokens: number): Promise<ModelRequest> {
    let summary = '';
    await this.#call(summaryRequest(messages, contextTokens), (event) => {
      if (event.type === 'message.delta' && event.kind === 'text') summary += event.delta;
      if (event.type === 'usage' || event.type === 'notice') this.#show(event);
    });
    if (!summary.trim())
      throw new Error('The history is too long, and the model gave no summary of it.');
    this.#scope.emit(checkpoint(summary.trim()));
    return this.#request();
  }

  #show(event: AgentEvent): void {
    const { prices } = this.#options;
    const { emit } = this.#scope;
    if (event.type === 'usage' && prices && !event.cost)
      emit({ ...event, cost: costOf(event, prices) });
    else if (event.type !== 'tool.start' || event.providerExecuted) emit(event);
    else emit({ kind: this.#tools.find(({ name }) => name === event.name)?.kind, ...event });
  }

  /** One model call. It rejects if that fails. */
  #call(request: ModelRequest, onEvent: (event: AgentEvent) => void): Promise<void> {
    const { signal } = this.#scope;
    signal.throwIfAborted();
    return defer(() => this.#options.model(request, this.#scope)).forEach((event) => {
      signal.throwIfAborted();
      if (event.type === 'run.started') return;
      if (event.type !== 'run.ended') return onEvent(event);
      if (event.outcome === 'done') return;
      throw Object.assign(new Error('The model stopped before it had finished.'), event.error);
    });
  }
}
