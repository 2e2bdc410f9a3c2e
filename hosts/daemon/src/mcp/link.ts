// One life of a connection to an MCP server: a process or an HTTP session, and why it ended.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type ElicitRequest,
  type ElicitResult,
  type FetchLike,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describeError } from '#core';
import { connectionProblem } from '#agent';
import { blankOut } from '#agent';
import { killTree } from '../tools/process-tree.js';
import type { ServerConfig } from './config.js';

export interface LinkOptions {
  readonly fetch: FetchLike;
  /** Every key and secret that the daemon knows. */
  readonly secrets: readonly string[];
  onTools(tools: readonly Tool[]): void;
  onElicit(params: ElicitRequest['params']): Promise<ElicitResult>;
}

const { version } = createRequire(import.meta.url)('liveturn/package.json') as { version: string };

const capabilities = {
  elicitation: { form: {} },
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
};

const stderrLength = 1000;
const longestProbeMs = 5000;
const graceMs = 1500;

/** The HTTP status behind an error of either HTTP transport. */
export function statusOf(error: unknown): number | undefined {
  const { status, code, name, cause } = Object(error) as Record<string, unknown>;
  if (name === 'UnauthorizedError') return 401;
  const found = [status, code].find((value) => Number(value) >= 400 && Number(value) < 600);
  return found === undefined ? (cause ? statusOf(cause) : undefined) : Number(found);
}

/** The system's code for a failure, such as `ECONNREFUSED`, however deeply it is wrapped. */
function systemCodeOf(error: unknown): string | undefined {
  const { code, cause, data } = Object(error) as { code?: unknown; cause?: unknown; data?: object };
  if (/^(E[A-Z]+|EAI_\w+|UND_ERR_\w+|\w*CERT\w*)$/.test(String(code))) return String(code);
  const inner = cause ?? (data as { cause?: unknown } | undefined)?.cause;
  return inner ? systemCodeOf(inner) : undefined;
}

export class Link {
  /** It rejects, in words for the user, if the server cannot be started or reached. */
  readonly ready: Promise<Client>;
  isOpen = true;
  readonly #config: ServerConfig;
  readonly #options: LinkOptions;
  #client: Client | undefined;
  #transport: Transport | undefined;
  #stderr = '';
  #isProbing = false;

  constructor(config: ServerConfig, options: LinkOptions) {
    this.#config = config;
    this.#options = options;
    this.ready = this.#open();
  }

  /** A failure as a sentence that names the server, with the last that a dead process printed. */
  explain(error: unknown): Error {
    const { secrets } = this.#options;
    const printed = blankOut(stripVTControlCharacters(this.#stderr), secrets).trim();
    const sentence = `The MCP server "${this.#config.name}" ${this.#causeOf(error)}`;
    const lastWords = printed && !this.isOpen ? `\n\n${printed.slice(-stderrLength)}` : '';
    return new Error(blankOut(sentence, secrets) + lastWords);
  }

  /** Ends the link if the server no longer answers at all, so that the next call gets a new one. */
  async probe({ waitsForSlow = false } = {}): Promise<void> {
    if (this.#isProbing || !this.isOpen) return;
    this.#isProbing = true;
    const timeout = Math.min(this.#config.timeoutMs, longestProbeMs);
    await this.#client?.listTools(undefined, { timeout, cacheMode: 'bypass' }).catch((error) => {
      if (!waitsForSlow || describeError(error).code !== 'REQUEST_TIMEOUT') this.kill();
    });
    this.#isProbing = false;
  }

  kill(): void {
    const pid = this.#transport instanceof StdioClientTransport && this.#transport.pid;
    this.isOpen = false;
    // A launcher such as npx would leave the server itself running.
    if (pid) killTree(pid);
    this.#client?.close().catch(() => undefined);
  }

  /** Gives the server a moment to end by itself. */
  async close(): Promise<void> {
    const transport = this.#transport;
    const pid = transport instanceof StdioClientTransport && transport.pid;
    const ending =
      transport instanceof StreamableHTTPClientTransport
        ? transport.terminateSession()
        : transport?.close();
    this.isOpen = false;
    const isLate = await Promise.race([ending?.catch(() => undefined), delay(graceMs, true)]);
    if (isLate && pid) killTree(pid);
    this.kill();
  }

  async #open(): Promise<Client> {
    const { endpoint, timeoutMs } = this.#config;
    const starting = async (): Promise<Client> => {
      const client = await this.#connect('url' in endpoint && endpoint.isSse).catch((error) => {
        // This is how a server of the older HTTP transport refuses the newer one.
        if (![400, 404, 405].includes(statusOf(error) ?? 0) || !this.isOpen) throw error;
        return this.#connect(true).catch(() => Promise.reject(error));
      });
      client.onclose = () => (this.isOpen = false);
      // A broken response stream fails no request, which would wait out its whole time.
      if ('url' in endpoint) client.onerror = () => void this.probe({ waitsForSlow: true });
      this.#options.onTools((await client.listTools(undefined, { timeout: timeoutMs })).tools);
      return client;
    };
    // The client's own limit does not cover a transport that never opens.
    const late = async (): Promise<never> => {
      await delay(timeoutMs, undefined, { ref: false });
      throw Object.assign(new Error('Timed out'), { code: 'REQUEST_TIMEOUT' });
    };
    try {
      return await Promise.race([starting(), late()]);
    } catch (error) {
      this.kill();
      throw this.explain(error);
    }
  }

  async #connect(isSse: boolean): Promise<Client> {
    const { onTools, onElicit } = this.#options;
    const transport = (this.#transport = this.#transportFor(isSse));
    const isStreamable = transport instanceof StreamableHTTPClientTransport;
    const client = (this.#client = new Client(
      { name: 'liveturn', version },
      {
        capabilities,
        // The default is the console, whose standard output holds the daemon's address alone.
        logger: {},
        // Over stdio, asking for the newest version would start every server twice.
        versionNegotiation: { mode: isStreamable ? 'auto' : 'legacy' },
        listChanged: { tools: { onChanged: (_error, tools) => tools && onTools(tools) } },
      },
    ));
    client.setRequestHandler('elicitation/create', ({ params }) => onElicit(params));
    // `#open` ends a start that takes too long, while it can still find the process.
    await client.connect(transport, { timeout: 2 * this.#config.timeoutMs });
    return client;
  }

  #transportFor(isSse: boolean): Transport {
    const { endpoint } = this.#config;
    if ('url' in endpoint) {
      const options = { fetch: this.#options.fetch, requestInit: { headers: endpoint.headers } };
      return new (isSse ? SSEClientTransport : StreamableHTTPClientTransport)(
        endpoint.url,
        options,
      );
    }
    // The transport adds only a few harmless variables of ours, such as PATH and HOME.
    const transport = new StdioClientTransport({ ...endpoint, stderr: 'pipe' });
    transport.stderr?.on('data', (chunk: Buffer) => {
      this.#stderr = (this.#stderr + chunk.toString()).slice(-2 * stderrLength);
    });
    return transport;
  }

  #causeOf(error: unknown): string {
    const { endpoint, timeoutMs } = this.#config;
    const { code, message } = describeError(error);
    const [status, systemCode] = [statusOf(error), systemCodeOf(error)];
    if (code === 'REQUEST_TIMEOUT')
      return `did not answer within ${timeoutMs / 1000} s. Its "timeout" can allow it longer.`;
    if ('url' in endpoint) {
      const { host } = endpoint.url;
      if (status === 401 || status === 403)
        return `refused us (${status}). Give it a valid token in its "headers".`;
      if (status) return `at ${host} answered with the status ${status}.`;
      if (systemCode) return `could not be reached at ${host} (${connectionProblem(systemCode)}).`;
    } else if (systemCode) {
      if (!existsSync(endpoint.cwd)) return `cannot start: there is no folder ${endpoint.cwd}.`;
      const why = systemCode === 'ENOENT' ? 'was not found' : `failed with ${systemCode}`;
      const hint = endpoint.command.includes(' ') ? ' Its arguments belong in "args".' : '';
      return `cannot start: its command "${endpoint.command}" ${why}.${hint}`;
    }
    return code === 'CONNECTION_CLOSED' ? 'stopped before it answered.' : `failed: ${message}`;
  }
}
