import { Observable, Subscription } from 'rxjs';
import {
  createId,
  describeError,
  type AgentEvent,
  type Ask,
  type EventOf,
  type Message,
  type RunContext,
  type Runner,
  type RunRequest,
  type ToolAsk,
  type ToolDefinition,
} from '#core';
import {
  bodies,
  checkReadOptions,
  decodeWith,
  formatLoader,
  limits,
  wasAborted,
  type Backend,
  type Decision,
  type Detector,
  type Format,
  type FormatName,
  type Turn,
} from '#protocols';
import { HttpClient, hasMedia } from './client.js';
import type { HttpRunnerOptions } from './options.js';
import type { ServiceClient } from './services/service.js';

type Ending = EventOf<'run.ended'>;

interface Setting {
  readonly options: HttpRunnerOptions;
  readonly client: HttpClient;
  loadFormat(): Promise<Format | Detector>;
  /** Present if the backend has an API of its own. */
  readonly loadService?: () => Promise<ServiceClient>;
}

const services = ['langgraph', 'a2a'];

/** How often one response is rejoined after its connection broke. */
const mostRejoins = 3;

/** The protocol with round trips that wrote a reply, if one did. */
const speakerOf = (reply: Message | null | undefined): 'ai-sdk' | 'ag-ui' | undefined =>
  (['ai-sdk', 'ag-ui'] as const).find((name) => reply?.native?.[name]);

/** The id under which the server keeps the reply, if this event gives it. */
function serverIdOf(event: AgentEvent): string | undefined {
  if (!('native' in event) || event.parentCallId !== undefined) return undefined;
  const isProse = event.type === 'message.delta' && event.kind === 'text';
  const id =
    event.type === 'message.update'
      ? event.native?.['ai-sdk']?.id
      : isProse && event.native?.['ag-ui']?.messageId;
  return typeof id === 'string' ? id : undefined;
}

/** Of several approvals asked at once, those that were answered before the page was reloaded. */
function approvalsGiven(reply: Message | null, later: readonly Decision[]): Decision[] {
  return (reply?.parts ?? [])
    .slice(Number(reply?.native?.http?.responseFrom ?? 0))
    .flatMap((part) => {
      if (part.type !== 'tool' || part.approval?.approved === undefined) return [];
      const { askId: id, ...answer } = part.approval;
      return later.some(({ ask }) => ask.id === id)
        ? []
        : { ask: { id, kind: 'approval' }, answer };
    });
}

/** One run: a request, and another after each round of approvals and client tools. */
class HttpRun {
  readonly #setting: Setting;
  readonly #request: RunRequest;
  readonly #context: RunContext;
  readonly #emit: (event: AgentEvent) => void;
  readonly #abort = new AbortController();
  readonly #subscription = new Subscription(() => this.#abort.abort());
  /** Asks wait for the end of their response, since only a new request can carry the answer. */
  readonly #asks = new Map<string, Ask>();
  /** The page may have taken a tool away since it was offered, and must still answer its call. */
  readonly #offered = new Set<string>();
  #state: unknown;
  /** The context forgets the reply when the run ends, which is just when a cancel needs it. */
  #reply: Message | null = null;
  #wireId: string;
  #replacesFrom: number | undefined;
  #hasNamedReply = false;

  constructor(
    setting: Setting,
    request: RunRequest,
    context: RunContext,
    emit: (event: AgentEvent) => void,
  ) {
    this.#setting = setting;
    this.#request = request;
    this.#context = context;
    this.#emit = emit;
    this.#state = request.info.state;
    this.#wireId = request.runId;
    this.#hasNamedReply = (context.reply()?.id ?? request.runId) !== request.runId;
    context.signal.addEventListener('abort', () => void this.#cancel(), { once: true });
  }

  close(): void {
    this.#subscription.unsubscribe();
  }

  async run(): Promise<Ending> {
    let ending = await this.#mend(await this.#begin());
    for (let count = 1; ending.outcome === 'done'; count++) {
      const asks = this.#openAsks(this.#backend);
      if (asks.length === 0) break;
      if (count === limits.requestsPerRun) {
        const message = `The run was stopped after ${count} requests for tools and approvals.`;
        return { type: 'run.ended', outcome: 'failed', error: { code: 'limit', message } };
      }
      const decisions = await Promise.all(asks.map((ask) => this.#decide(ask)));
      ending = await this.#mend(await this.#followUp(decisions));
    }
    return ending;
  }

  /** A service carries on when the connection breaks, so its reply can be asked for again. */
  async #mend(ending: Ending): Promise<Ending> {
    for (let count = 0; this.#setting.loadService && count < mostRejoins; count++) {
      if (ending.error?.code === 'cut-off') ending = await this.#rejoin(ending);
    }
    return ending;
  }

  /** The backend's protocol, as far as the reply shows it. */
  get #backend(): Backend {
    const reply = this.#context.reply();
    const takesAnswers = reply?.native?.liveturn?.takesAnswers ?? reply?.native?.langgraph;
    return speakerOf(reply) ?? (takesAnswers ? 'auto' : 'openai');
  }

  get #tools(): readonly ToolDefinition[] {
    const tools = [...(this.#setting.options.tools ?? []), ...(this.#request.tools ?? [])];
    return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
  }

  async #followUp(decisions: readonly Decision[]): Promise<Ending> {
    this.#wireId = createId();
    const responseFrom = this.#context.reply()?.parts.length;
    this.#emit({ type: 'message.update', native: { http: { responseFrom } } });
    const ending = await this.#read(() =>
      this.#post(this.#backend, { reply: this.#context.reply(), decisions }),
    );
    // A follow-up may have nothing to add, as after a denial.
    return ending.error?.code === 'empty' ? { type: 'run.ended', outcome: 'done' } : ending;
  }

  async #begin(): Promise<Ending> {
    const { trigger, messages, decisions } = this.#request;
    if (decisions) {
      for (const decision of decisions) this.#endCall(decision);
      return this.#followUp([...approvalsGiven(this.#context.reply(), decisions), ...decisions]);
    }
    if (trigger === 'resume') return this.#rejoin();
    // An AG-UI reply proves what the backend reads. Others are also sent by routes that read less.
    const isAgUi = messages.some((message) => speakerOf(message) === 'ag-ui');
    const ending = await this.#read(() => this.#post(isAgUi ? 'ag-ui' : 'auto'));
    const { error } = ending;
    const isGuess = !isAgUi && (this.#setting.options.backend ?? 'auto') === 'auto';
    const isRefusal = error && /^http-(400|422|500)$|valid/i.test(error.code ?? '');
    if (!isGuess || !isRefusal || !hasMedia(this.#request)) return ending;
    const message = `${error.message} Backends differ in how they take files: name yours, as in httpRunner({ backend: 'ag-ui' }).`;
    return { ...ending, error: { ...error, message } };
  }

  /** `nothing` is the ending if there is no stream to rejoin. */
  async #rejoin(nothing: Ending = { type: 'run.ended', outcome: 'done' }): Promise<Ending> {
    const { client, options, loadService } = this.#setting;
    const hasRoute = loadService ?? options.resumeUrl;
    if (!hasRoute && !/^(auto|ai-sdk)$/.test(options.backend ?? 'auto')) return nothing;
    // The stream begins again from its start, so it takes the place of what a reload left of it.
    const reply = this.#context.reply();
    for (const { name } of this.#tools) this.#offered.add(name);
    if (reply?.parts.length) this.#replacesFrom = Number(reply.native?.http?.responseFrom ?? 0);
    const ending = await this.#read(async () =>
      ((await loadService?.()) ?? client).rejoin(this.#request, this.#context, this.#abort.signal),
    );
    return /^(empty|html|http-40[45])$/.test(ending.error?.code ?? '') ? nothing : ending;
  }

  async #post(backend: Backend, followUp?: Pick<Turn, 'reply' | 'decisions'>): Promise<Response> {
    const { client, options, loadService } = this.#setting;
    const request = this.#request;
    const turn = { request, runId: this.#wireId, tools: this.#tools, state: this.#state };
    for (const { name } of turn.tools) this.#offered.add(name);
    const { signal } = this.#abort;
    if (!loadService) return client.post({ ...turn, ...followUp }, backend, this.#context, signal);
    return (await loadService()).post({ ...turn, ...followUp }, this.#context, signal, (facts) =>
      this.#pass({ type: 'message.update', native: { [String(options.backend)]: facts } }),
    );
  }

  /** Passes on the events of one response, and gives its ending. */
  async #read(send: () => Promise<Response>): Promise<Ending> {
    const { loadFormat, options } = this.#setting;
    // A named format loads first, so that no model is called for a reply that cannot be read.
    const format = await loadFormat();
    this.#abort.signal.throwIfAborted();
    const reply = this.#context.reply();
    const parts = reply?.parts.slice(0, this.#replacesFrom) ?? [];
    this.#state = this.#context.takeState?.() ?? this.#state;
    const prior = { state: this.#state, reply: reply && { ...reply, parts } };
    const events = decodeWith(
      format,
      send(),
      { ...options, onDiagnostic: this.#context.report },
      prior,
    );
    return new Promise((resolve) => {
      const subscription = events.subscribe((event) => {
        if (event.type === 'run.ended') resolve(event);
        else if (event.type !== 'run.started') this.#pass(event);
      });
      this.#subscription.add(subscription);
    });
  }

  #pass(event: AgentEvent): void {
    if (this.#replacesFrom !== undefined) {
      this.#emit({ type: 'part.retract', from: this.#replacesFrom });
      this.#replacesFrom = undefined;
    }
    const messageId = !this.#hasNamedReply && serverIdOf(event);
    if (messageId) {
      this.#hasNamedReply = true;
      this.#emit({ type: 'message.update', messageId });
    }
    if (event.type === 'ask.opened') return void this.#asks.set(event.ask.id, event.ask);
    if (event.type === 'session.updated') this.#state = event.info.state ?? this.#state;
    const ask = event.type === 'ask.answered' && this.#asks.get(event.askId);
    if (ask) {
      // The server decided this one by itself.
      this.#asks.delete(ask.id);
      this.#emit({ type: 'ask.opened', ask });
    }
    this.#emit(event);
    this.#reply = this.#context.reply() ?? this.#reply;
  }

  /** What the response left waiting: its approvals, and calls that only the page can run. */
  #openAsks(backend: Backend): Ask[] {
    const reply = this.#context.reply();
    const approvals = [...this.#asks.values()];
    this.#asks.clear();
    if (backend === 'openai') approvals.splice(0).forEach((ask) => this.#reportUnanswerable(ask));
    if (!reply || reply.finishReason === 'length') return approvals;

    const pending = reply.native?.['ag-ui']?.pendingToolCallIds;
    const runsHere = (name: string, callId: string): boolean =>
      backend === 'ai-sdk' ||
      (Array.isArray(pending) && pending.includes(callId)) ||
      this.#offered.has(name);
    const calls = reply.parts.flatMap((part): ToolAsk[] => {
      if (part.type !== 'tool' || part.state !== 'running' || part.providerExecuted) return [];
      const { callId, name, input } = part;
      const isWaiting = approvals.some((ask) => ask.callId === callId);
      if (isWaiting || input === null || !runsHere(name, callId)) return [];
      return [{ kind: 'tool', id: createId(), callId, name, input }];
    });
    return [...approvals, ...calls];
  }

  #reportUnanswerable({ name = 'an action' }: Ask): void {
    const text = `The backend asked to approve ${name}, but its protocol has no way to answer from here.`;
    this.#emit({ type: 'notice', level: 'warning', topic: 'approval', text });
  }

  async #decide(ask: Ask): Promise<Decision> {
    const decision = { ask, answer: await this.#context.ask(ask) };
    this.#endCall(decision);
    return decision;
  }

  #endCall({ ask, answer }: Decision): void {
    if (ask.kind === 'tool' && ask.callId !== undefined) {
      const result =
        answer.error === undefined ? { output: answer.output } : { error: answer.error };
      this.#emit({ type: 'tool.end', callId: ask.callId, ...result });
    } else if (ask.kind === 'form' && ask.callId !== undefined && !answer.approved) {
      this.#emit({ type: 'tool.end', callId: ask.callId, state: 'denied' });
    }
  }

  async #cancel(): Promise<void> {
    const { client, options, loadService } = this.#setting;
    const { signal, report } = this.#context;
    if (!wasAborted(signal.reason)) return;
    try {
      const { cancelUrl } = options;
      const url =
        typeof cancelUrl === 'function' ? cancelUrl(this.#request, this.#reply) : cancelUrl;
      if (url) await client.cancel(url, this.#request, this.#wireId, this.#context);
      else await (await loadService?.())?.cancel(this.#request, this.#reply, this.#context);
    } catch (error) {
      const message = `The backend may still be running. ${describeError(error).message}`;
      report({ code: 'cancel-failed', message });
    }
  }
}

/** A runner that posts the conversation to a backend, and decodes whatever comes back. */
export function httpRunner(target: string | URL | HttpRunnerOptions): Runner {
  const options = typeof target === 'string' || target instanceof URL ? { url: target } : target;
  if (!options?.url) throw new TypeError('httpRunner needs the "url" of a backend.');
  const { backend = 'auto' } = options;
  const names = [...Object.keys(bodies), ...services];
  if (!names.includes(backend)) {
    throw new TypeError(`There is no backend "${backend}". The backends are ${names.join(', ')}.`);
  }
  checkReadOptions(options);
  const isService = services.includes(backend);
  const loadFormat = formatLoader(
    options.format ?? (isService ? (backend as FormatName) : undefined),
  );
  const client = new HttpClient(options);
  let service: ServiceClient | undefined;
  const loadService = async (): Promise<ServiceClient> => {
    const { ServiceClient } = await import('./services/service.js');
    return (service ??= new ServiceClient(options, client));
  };
  const setting = { options, client, loadFormat, ...(isService && { loadService }) };
  const runner: Runner = (request, context) =>
    new Observable<AgentEvent>((subscriber) => {
      const run = new HttpRun(setting, request, context, (event) => subscriber.next(event));
      run.run().then(
        (ending) => {
          subscriber.next(ending);
          subscriber.complete();
        },
        (error) => subscriber.error(error),
      );
      return () => run.close();
    });
  // Tells `createDirectory` that the trigger `resume` never calls a model.
  return Object.assign(runner, { rejoins: true });
}
