// One MCP server as all sessions share it. It keeps its tools when it dies, and starts again on use.
import type {
  CallToolResult,
  Client,
  ElicitRequest,
  ElicitResult,
  Progress,
  Tool,
} from '@modelcontextprotocol/client';
import { createId, describeError, type Answer, type FormAsk } from '#core';
import type { Logger } from '../log.js';
import type { ServerConfig } from './config.js';
import { Link, statusOf, type LinkOptions } from './link.js';

export interface Caller {
  readonly signal: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Puts the server's question to the user. */
  ask?(form: FormAsk): Promise<Answer>;
}

export type ServerOptions = Pick<LinkOptions, 'fetch' | 'secrets'> & { readonly log: Logger };

/** The longest that a timer can wait. A call has a timer of its own, which a form holds back. */
const neverMs = 2 ** 31 - 1;

export class Server {
  readonly config: ServerConfig;
  /** Why it could not be started, until it has been. */
  problem: string | undefined;
  readonly #options: ServerOptions;
  #tools: readonly Tool[] = [];
  #link: Link | undefined;
  #isClosed = false;
  /** The calls under way, oldest first, each with the timer of its silence. */
  readonly #calls = new Map<Caller, NodeJS.Timeout>();
  readonly #asking = new Set<Caller>();

  constructor(config: ServerConfig, options: ServerOptions) {
    this.config = config;
    this.#options = options;
  }

  /** The tools that the model or the server's apps may call, as the server last listed them. */
  toolsFor(caller: 'model' | 'app'): Tool[] {
    return this.#tools.filter(({ name, execution, _meta }) => {
      const { visibility } = Object(_meta?.ui) as { visibility?: unknown };
      const isVisible = visibility == null || [visibility].flat().includes(caller);
      return isVisible && execution?.taskSupport !== 'required' && this.config.offers(name);
    });
  }

  /** Starts the server unless it runs. It never rejects: see `problem`. */
  async start(): Promise<void> {
    if (!this.#isClosed) await this.#openLink().ready.catch(() => undefined);
  }

  /** Makes a request. What it throws names the server. */
  async request<Result>(
    send: (client: Client) => Promise<Result>,
    mayRetry = true,
  ): Promise<Result> {
    const link = this.#openLink();
    const client = await link.ready;
    try {
      return await send(client);
    } catch (error) {
      const { code } = describeError(error);
      if (code === 'cancelled') throw error;
      // A server that has restarted refuses our old session, before it has run anything.
      if (mayRetry && client.transport?.sessionId && [400, 404].includes(statusOf(error) ?? 0)) {
        link.kill();
        return this.request(send, false);
      }
      if (code === 'REQUEST_TIMEOUT') await link.probe();
      throw link.explain(error);
    }
  }

  callTool(name: string, input: Record<string, unknown>, caller: Caller): Promise<CallToolResult> {
    return this.request(async (client) => {
      const silence = new AbortController();
      const timer = setTimeout(
        () => this.#asking.size === 0 && silence.abort('It took too long.'),
        this.config.timeoutMs,
      );
      this.#calls.set(caller, timer);
      const onprogress = (progress: Progress): void => {
        timer.refresh();
        caller.onProgress?.(progress);
      };
      const signal = AbortSignal.any([caller.signal, silence.signal]);
      try {
        const options = { signal, onprogress, timeout: neverMs };
        return await client.callTool({ name, arguments: input }, options);
      } catch (error) {
        // The client reports every abort as a timeout.
        if (!caller.signal.aborted) throw error;
        throw Object.assign(new Error('The call was cancelled.'), { code: 'cancelled' });
      } finally {
        clearTimeout(timer);
        this.#calls.delete(caller);
      }
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.#link?.isOpen) await this.#link.close();
  }

  #openLink(): Link {
    if (this.#isClosed) throw new Error('The daemon is stopping.');
    if (this.#link?.isOpen) return this.#link;
    const { log } = this.#options;
    const server = this.config.name;
    this.#link = new Link(this.config, {
      ...this.#options,
      onTools: (tools) => (this.#tools = tools),
      onElicit: (params) => this.#elicit(params),
    });
    this.#link.ready.then(
      () => {
        this.problem = undefined;
        log('info', 'mcp.ready', { server, tools: this.#tools.length });
      },
      ({ message }: Error) => {
        this.problem = message;
        if (!this.#isClosed) log('warn', 'mcp.failed', { server, problem: message.split('\n')[0] });
      },
    );
    return this.#link;
  }

  /** A question does not say which call it is for, so it goes to the newest that has none open. */
  async #elicit(params: ElicitRequest['params']): Promise<ElicitResult> {
    const caller = [...this.#calls.keys()].findLast((call) => call.ask && !this.#asking.has(call));
    if (!caller?.ask || params.mode === 'url') return { action: 'cancel' };
    this.#asking.add(caller);
    try {
      const { approved, output } = await caller.ask({
        id: createId(),
        kind: 'form',
        title: `${this.config.name}: ${params.message}`,
        schema: params.requestedSchema,
      });
      if (!approved) return { action: 'decline' };
      return { action: 'accept', content: output as ElicitResult['content'] };
    } catch {
      // The run has ended.
      return { action: 'cancel' };
    } finally {
      this.#asking.delete(caller);
      for (const timer of this.#calls.values()) timer.refresh();
    }
  }
}
