// The agent's loop: call the model, run its tools, and mend the history when a request is refused.
import { Observable, defer } from 'rxjs';
import {
  addUsage,
  describeError,
  emptyConversation,
  JoinedEvents,
  messageOf,
  reduceConversation,
  type AgentEvent,
  type Conversation,
  type EventOf,
  type Message,
  type RunContext,
  type RunRequest,
  type Runner,
  type ToolPart,
  type Usage,
} from '#core';
import type { Model, ModelError, ModelRequest } from '../models/model.js';
import { meaningOf } from '../models/quirks.js';
import { secretFilter, withoutSecrets, withoutWholeSecrets } from '../secrets.js';
import { pageTools } from '../tools/page.js';
import type { Tool, ToolContext } from '../tools/tool.js';
import { BudgetSpent, counted, limitsOf, Meter, type Budget } from './budget.js';
import {
  checkpoint,
  contextOf,
  estimateTokens,
  isOverBytes,
  summaryRequest,
  withoutSummarised,
} from './compaction.js';
import { isResumable, resumableMark, withRepliesJoined } from './continuation.js';
import { digest, historyFor, pageNews, untold, type News, type StepMark } from './history.js';
import { costOf, type Prices } from './prices.js';
import {
  refusalNotice,
  refusedKeys,
  sentFiles,
  suspects,
  withoutFiles,
  type SentFile,
} from './refused-files.js';
import { runTools, type RunScope } from './run-tools.js';
import { withToolImages } from './tool-files.js';

export interface AgentOptions {
  readonly model: Model;
  /**
   * The system prompt. A function is called before each model call. A prompt that changes loses the
   * provider's cache and the model's earlier thinking, so give what changes as `news`.
   */
  readonly prompt?: string | (() => string | Promise<string>);
  /** Called before each model call. Each topic whose text has changed is added to the history. */
  readonly news?: () => News | Promise<News>;
  readonly tools?: readonly Tool[];
  /** The most model calls that this agent makes in one run, not counting sub-agents. 40 by default. */
  readonly maxIterations?: number;
  /** What one run may spend, with its sub-agents. As a sub-agent, it spends from its caller's budget. */
  readonly budget?: Budget;
  /** The context window. History is summarised at 80% of it. By default the model's, or 128,000. */
  readonly contextTokens?: number;
  /** History is also summarised when a request would be larger than this. 20 MB by default. */
  readonly requestBytes?: number;
  readonly prices?: Prices;
  /** Keys to blank out of what tools print and return, besides the model's own. */
  readonly secrets?: readonly string[];
}

const usualIterations = 40;
const usualRequestBytes = 20e6;

/** An agent as a runner: call the model, run its tools, and repeat until it has no more calls. */
export function createAgent(options: AgentOptions): Runner {
  const limits = limitsOf(options.budget, options.maxIterations ?? usualIterations);
  return (request, context: RunContext & Pick<ToolContext, 'meter'>) =>
    new Observable<AgentEvent>((subscriber) => {
      const meter = context.meter ?? new Meter(limits);
      const send = (event: AgentEvent): void => subscriber.next(event);
      const agent = new AgentRun(options, request, { ...context, meter }, send);
      agent
        .run()
        .catch((thrown: unknown) => {
          // Only the agent that the user talks to ends with the offer to continue.
          if (!(thrown instanceof BudgetSpent) || context.meter) throw thrown;
          agent.endAtLimit(thrown.message);
        })
        .then(
          () => subscriber.complete(),
          (error: unknown) => subscriber.error(error),
        );
    });
}

/** What has been done about a step's refusals. It is recorded only if the model then answers. */
interface Mending {
  forgot?: boolean;
  hasCompacted?: boolean;
  /** The files that the server named, and the sets left to try where it named none. */
  readonly named: SentFile[];
  guesses?: SentFile[][];
  /** Why the files were refused. */
  reason?: string;
}

const leftOut = ({ named, guesses }: Mending): SentFile[] => [...named, ...(guesses?.[0] ?? [])];

interface Draft {
  readonly request: ModelRequest;
  /** The messages that the request was made from. */
  readonly context: readonly Message[];
  readonly mark: StepMark;
  readonly files: readonly SentFile[];
}

function modelError(thrown: unknown): ModelError {
  const { status, meaning, files } = Object(thrown) as ModelError;
  const error = { ...describeError(thrown), status, files };
  return { ...error, meaning: meaning ?? meaningOf(error) };
}

const notRun: Partial<Record<string, string>> = {
  refusal: 'Not run, because the model refused to go on.',
  length: 'Not run, because the reply was cut off at the token limit.',
};

/** A summary request that is itself too long is cut by half, this many times. */
const mostHalvings = 6;

class AgentRun {
  readonly #options: AgentOptions;
  /** All before the reply in hand. It grows when the user steers. */
  #history: readonly Message[];
  readonly #takeSteering: RunContext['takeSteering'];
  /** Read anew for each model call. A loop runs with nobody watching, so it has no page. */
  readonly #page: Pick<RunRequest, 'context' | 'tools'>;
  /** What the model call in hand was offered. */
  #tools: readonly Tool[] = [];
  readonly #secrets: readonly string[];
  readonly #contextTokens: number;
  readonly #scope: RunScope;
  /** This run's own reply, less what is summarised. The session's would not do for a sub-agent. */
  #own: Conversation = reduceConversation(emptyConversation, { type: 'run.started' });
  /** The reply is needed only between model calls, so its events wait until then. */
  readonly #unreduced = new JoinedEvents();
  /** A digest of the model, the prompt and the tools, as the run began. */
  #setup: string | undefined;
  /** Whether the model call in hand has begun to answer. */
  #isAnswering = false;
  #hasToldOfTruncation = false;

  constructor(
    options: AgentOptions,
    request: RunRequest,
    { signal, ask, recorded, report, takeSteering, meter }: RunContext & { meter: Meter },
    send: (event: AgentEvent) => void,
  ) {
    this.#options = options;
    this.#takeSteering = takeSteering;
    this.#page = request.info?.loop ? {} : request;
    this.#secrets = [...new Set([...(options.secrets ?? []), ...(options.model.secrets ?? [])])];
    this.#history = withoutWholeSecrets(request.messages, this.#secrets);
    this.#contextTokens = options.contextTokens ?? options.model.contextTokens ?? 128_000;
    // The page and the model get the same events, so what one does not see, neither does the other.
    const emit = secretFilter(this.#secrets, (event) => {
      // A sub-agent has counted its own.
      if (!('parentCallId' in event)) meter.countOutput(event);
      this.#unreduced.add(event);
      send(event);
    });
    this.#scope = { signal, ask, recorded, report, emit, meter };
  }

  async run(): Promise<void> {
    const { maxIterations = usualIterations } = this.#options;
    const { emit } = this.#scope;
    let followsTools = false;
    await this.#steer();
    for (let iteration = 1; iteration <= maxIterations; iteration++) {
      const live = withoutSummarised(this.#reply);
      this.#own = { ...this.#own, live };
      const partsBefore = live.parts.length;
      await this.#step(followsTools);
      const { parts, finishReason = '', native } = this.#reply;
      const calls = parts
        .slice(partsBefore)
        .filter((part): part is ToolPart => part.type === 'tool' && !part.providerExecuted);
      const error = notRun[finishReason];
      if (error) return calls.forEach(({ callId }) => emit({ type: 'tool.end', callId, error }));
      const isPaused = native?.anthropic?.stopReason === 'pause_turn';
      if (calls.length > 0 && !isResumable(this.#reply)) emit(resumableMark);
      await runTools(
        calls.filter(({ state }) => state === 'running'),
        this.#tools,
        this.#scope,
      );
      // What is taken must be answered, and a paused turn must go back just as it came.
      const isSteered = iteration < maxIterations && !isPaused && (await this.#steer());
      if (calls.length === 0 && !isPaused && !isSteered) return;
      followsTools = !isSteered;
    }
    this.endAtLimit(`Stopped at the limit of ${counted(maxIterations, 'model call')}.`);
  }

  endAtLimit(sentence: string): void {
    const { emit } = this.#scope;
    const text = `${sentence} Continue to go on from here.`;
    emit(resumableMark);
    emit({ type: 'notice', level: 'warning', topic: 'iteration-limit', text });
  }

  /** Takes what the user has sent to steer into the history, as the session has. True if there was any. */
  async #steer(): Promise<boolean> {
    const prompts = this.#takeSteering?.() ?? [];
    if (prompts.length === 0) return false;
    const added = prompts.map((prompt): AgentEvent => ({
      type: 'message.added',
      message: messageOf(prompt, emptyConversation),
    }));
    const before = this.#own.messages.length;
    this.#own = [...this.#unreduced.take(), ...added].reduce(reduceConversation, this.#own);
    this.#history = [
      ...this.#history,
      ...withoutWholeSecrets(this.#own.messages.slice(before), this.#secrets),
    ];
    // As with any prompt, a crash must not lose a paid request, nor send it twice.
    await this.#scope.recorded();
    return true;
  }

  get #reply(): Message {
    this.#own = this.#unreduced.take().reduce(reduceConversation, this.#own);
    return this.#own.live as Message;
  }

  async #draft(mending: Mending): Promise<Draft> {
    const { model, prompt = '', news, tools: own = [] } = this.#options;
    const offered = pageTools(this.#page.tools ?? [], own);
    const tools = (this.#tools = [...own, ...offered]);
    const secrets = this.#secrets;
    const system = withoutWholeSecrets(
      typeof prompt === 'string' ? prompt : await prompt(),
      secrets,
    );
    const facts = withoutSecrets({ ...(await news?.()), ...pageNews(this.#page.context) }, secrets);
    this.#setup ??= digest([
      model.id,
      system,
      own.map((tool) => [tool.name, tool.description, tool.parameters]),
    ]);

    const reply = withoutWholeSecrets(withoutSummarised(this.#reply), secrets);
    const all = withToolImages([...this.#history, reply]);
    const refused = [...refusedKeys(all), ...leftOut(mending).map(({ key }) => key)];
    const context = contextOf(withoutFiles(all, refused));
    const mark = {
      basis: digest([this.#setup, refused, ...offered]),
      ...(mending.forgot && { forgot: true }),
      ...(untold(context, facts) && { news: untold(context, facts) }),
    };
    const request = { system, tools, messages: historyFor(withRepliesJoined(context), mark) };
    return { request, context, mark, files: sentFiles(all, context) };
  }

  /** One model call, asked again for as long as there is something in the history to mend. */
  async #step(followsTools: boolean): Promise<void> {
    const { requestBytes = usualRequestBytes } = this.#options;
    const mending: Mending = { named: [] };
    for (;;) {
      const draft = await this.#draft(mending);
      const { request, context } = draft;
      const canCompact = !mending.hasCompacted && request.messages.length > 1;
      let window = this.#contextTokens;
      const fits =
        estimateTokens(request) <= 0.8 * window && !isOverBytes(request, context, requestBytes);
      if (!canCompact || fits) {
        try {
          return await this.#answer(draft, mending);
        } catch (thrown) {
          if (thrown instanceof BudgetSpent) throw thrown;
          const error = modelError(thrown);
          // After its tools' results, a model may have nothing to add.
          if (error.code === 'empty' && followsTools) return;
          if (this.#isAnswering) throw thrown;
          if (mend(mending, error, draft, canCompact)) continue;
          if (!canCompact || !isTooLong(error)) throw thrown;
          // The window is smaller than we were told, and all we know is that this much did not fit.
          window = estimateTokens(request) / 2;
        }
      }
      await this.#compact(draft, window);
      Object.assign(mending, { hasCompacted: true, guesses: undefined });
    }
  }

  async #answer({ request, mark }: Draft, mending: Mending): Promise<void> {
    const { emit, meter } = this.#scope;
    let usage: Usage = {};
    this.#isAnswering = false;
    const needsStep =
      mark.news ||
      mark.forgot ||
      this.#history.at(-1)?.role === 'assistant' ||
      this.#reply.parts.some(({ type }) => type === 'step');
    await this.#call(request, (event) => {
      if (event.type === 'usage') usage = addUsage(usage, this.#priced(event));
      if (this.#isAnswering || event.type === 'usage' || event.type === 'notice')
        return this.#show(event);
      this.#isAnswering = true;
      for (const file of leftOut(mending)) emit(refusalNotice(file, mending.reason ?? ''));
      if (event.type === 'message.start')
        return emit({ ...event, native: { ...event.native, liveturn: mark } });
      // A model need not mark its steps, but the mark needs a place.
      if (needsStep) emit({ type: 'message.start', native: { liveturn: mark } });
      this.#show(event);
    });
    const warning = !usage.cost && meter.unpricedNotice();
    if (warning) emit(warning);
    if (usage.inputTokens) this.#showContext(usage.inputTokens + (usage.outputTokens ?? 0));
  }

  async #compact(draft: Draft, window: number, halvings = 0): Promise<void> {
    const { messages } = draft.request;
    let summary = '';
    try {
      await this.#call(summaryRequest(messages, window), (event) => {
        if (event.type === 'message.delta' && event.kind === 'text') summary += event.delta;
        if (event.type === 'usage' || event.type === 'notice') this.#show(event);
      });
    } catch (thrown) {
      if (halvings === mostHalvings || !isTooLong(modelError(thrown))) throw thrown;
      const sent = estimateTokens(summaryRequest(messages, window));
      return this.#compact(draft, sent / 2, halvings + 1);
    }
    if (!summary.trim())
      throw new Error('The history is too long, and the model gave no summary of it.');
    this.#scope.emit(checkpoint(summary.trim(), draft.context));
    this.#showContext(estimateTokens((await this.#draft({ named: [] })).request));
  }

  #showContext(used: number): void {
    const context = { used: Math.round(used), size: this.#contextTokens };
    this.#scope.emit({ type: 'session.updated', info: { context } });
  }

  #priced(usage: EventOf<'usage'>): EventOf<'usage'> {
    const { model, prices = model.prices } = this.#options;
    return prices && !usage.cost ? { ...usage, cost: costOf(usage, prices) } : usage;
  }

  #show(event: AgentEvent): void {
    const { emit } = this.#scope;
    if (event.type === 'notice' && event.topic === 'truncation') {
      if (!this.#hasToldOfTruncation) emit(event);
      this.#hasToldOfTruncation = true;
    } else if (event.type === 'usage') {
      emit(this.#priced(event));
    } else if (event.type === 'tool.start' && !event.providerExecuted) {
      const kind = this.#tools.find(({ name }) => name === event.name)?.kind;
      emit({ kind, ...event, native: { ...event.native, liveturn: { begun: false } } });
    } else {
      emit(event);
    }
  }

  /** One request. It rejects if that fails. */
  #call(request: ModelRequest, onEvent: (event: AgentEvent) => void): Promise<void> {
    const { signal, meter } = this.#scope;
    signal.throwIfAborted();
    meter.beginModelCall();
    return defer(() => this.#options.model(request, this.#scope)).forEach((event) => {
      signal.throwIfAborted();
      if (event.type === 'run.started') return;
      if (event.type !== 'run.ended') {
        meter.countReply(event);
        return onEvent(event);
      }
      if (event.outcome === 'done') return;
      throw Object.assign(new Error('The model stopped before it had finished.'), event.error);
    });
  }
}

const isTooLong = ({ meaning }: ModelError): boolean =>
  meaning === 'overflow' || meaning === 'too-large';

/** Leaves thinking or a file out of the next draft. Returns false if neither could help. */
function mend(
  mending: Mending,
  error: ModelError,
  { request, files }: Draft,
  canCompact: boolean,
): boolean {
  if (error.meaning === 'stale-thinking') return !mending.forgot && (mending.forgot = true);
  // Where the server does not say what is too large, the greater part of the request is suspected.
  // Files that it has taken before are not at fault, though: they have piled up, as in any overflow.
  const fileLength = files.reduce((total, { part }) => total + part.url.length, 0);
  const isMostlyFiles =
    fileLength > 3 * estimateTokens(request) && files.every(({ isNew }) => isNew);
  const mayBeFiles =
    error.meaning === 'too-large' && (!canCompact || isMostlyFiles || mending.guesses);
  if (error.meaning !== 'file' && !mayBeFiles) return false;

  mending.reason ??= error.message;
  const named = files.filter(({ part }) => error.files?.includes(part));
  if (named.length > 0) {
    mending.named.push(...named);
    mending.guesses = undefined;
    return true;
  }
  mending.guesses = mending.guesses?.slice(1) ?? suspects(files, error);
  return mending.guesses.length > 0;
}
