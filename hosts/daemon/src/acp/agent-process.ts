import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import { describeError } from '#core';
import { blankOut } from '#agent';
import { keysIn } from '../keys.js';
import { killLeftoversOnExit, killTree, ownGroup } from '../tools/process-tree.js';
import { knownLogin, listedLogins, needsLogin, reasonOf } from './failures.js';

export interface SessionListener {
  onUpdate(params: acp.SessionNotification): void;
  onPermission(params: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>;
}

export const notAllowed: acp.RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

export const withoutKeys = (text: string): string => blankOut(text, keysIn(process.env));

const stderrLength = 2000;
const startMs = 60_000;

/** Without these, Codex sends its plans and its warnings as if the model had written them. */
const clientCapabilities: acp.ClientCapabilities = {
  plan: {},
  session: { notices: {} },
  _meta: { terminal_output: true },
};

/** One running ACP agent, which serves all sessions until it dies. */
export class AgentProcess {
  readonly agent: acp.ClientContext;
  readonly ready: Promise<acp.InitializeResponse>;
  readonly #command: string;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #connection: acp.ClientConnection;
  readonly #ended: Promise<unknown>;
  readonly #listeners = new Map<string, SessionListener>();
  /** An agent may speak of a new session before its answer has told us the id. */
  #early: acp.SessionNotification[] = [];
  #stderr = '';
  #introduction: acp.InitializeResponse | undefined;
  #killedBecause: string | undefined;

  constructor(command: string, cwd: string) {
    this.#command = command;
    const { LIVETURN_TOKEN, ...env } = process.env;
    const child = (this.#child = spawn(command, { ...ownGroup, shell: true, cwd, env }));
    child.stdin.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-2 * stderrLength);
    });
    killLeftoversOnExit(child);
    this.#ended = once(child, 'close').catch(() => undefined);

    const stream = acp.ndJsonStream(
      Writable.toWeb(child.stdin),
      Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>,
    );
    this.#connection = acp
      .client({ name: 'liveturn' })
      .onNotification('session/update', ({ params }) => {
        const listener = this.#listeners.get(params.sessionId);
        if (listener) listener.onUpdate(params);
        else this.#early = [...this.#early.slice(-100), params];
      })
      .onRequest(
        'session/request_permission',
        ({ params }) => this.#listeners.get(params.sessionId)?.onPermission(params) ?? notAllowed,
      )
      .connect(stream);
    this.agent = this.#connection.agent;
    void this.#ended.then(() => this.#connection.close());
    this.ready = this.#initialize();
  }

  get isAlive(): boolean {
    return !this.#connection.signal.aborted;
  }

  listen(sessionId: string, listener: SessionListener): () => void {
    this.#listeners.set(sessionId, listener);
    const early = this.#early;
    this.#early = early.filter((params) => params.sessionId !== sessionId);
    for (const params of early) if (params.sessionId === sessionId) listener.onUpdate(params);
    return () => this.#listeners.get(sessionId) === listener && this.#listeners.delete(sessionId);
  }

  kill(reason?: string): void {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid && exitCode === null && signalCode === null) {
      this.#killedBecause ??= reason;
      killTree(pid);
    }
    this.#connection.close();
  }

  /** Turns a failed request into words for the user, with the end of what the agent printed. */
  async explain(error: unknown): Promise<Error> {
    const isLogin = needsLogin(error);
    // Its last words, and its exit code, may still be on their way.
    await Promise.race([this.#ended, delay(this.isAlive ? 100 : 1000)]);
    const cause = isLogin ? this.#howToLogIn(error) : this.#causeOf(error);
    // A login is usually read at start-up, so the next prompt should get a fresh process.
    if (isLogin || !this.isAlive) this.kill();
    const isExplained = isLogin && knownLogin(this.#introduction);
    const stderr = isExplained ? '' : stripVTControlCharacters(this.#stderr).trim();
    const text = stderr ? `${cause}\n\n${withoutKeys(stderr).slice(-stderrLength)}` : cause;
    return Object.assign(new Error(withoutKeys(text)), { code: isLogin ? 'login' : 'agent' });
  }

  #howToLogIn(error: unknown): string {
    const introduction = this.#introduction;
    const name = introduction?.agentInfo?.title ?? 'The agent';
    const cure = knownLogin(introduction) ?? listedLogins(introduction);
    return `${name} needs you to log in: ${reasonOf(error)} ${cure} Then send your message again.`;
  }

  #causeOf(error: unknown): string {
    const { exitCode, signalCode } = this.#child;
    const again = 'The next message starts it again.';
    if (this.#killedBecause) return `The agent was ended because ${this.#killedBecause}. ${again}`;
    if (exitCode === 127 || exitCode === 9009)
      return `The agent's command was not found: ${this.#command}`;
    if (exitCode !== null) return `The agent exited with code ${exitCode}. ${again}`;
    if (signalCode) return `The agent crashed with ${signalCode}. ${again}`;
    return `The agent failed: ${reasonOf(error)}`;
  }

  async #initialize(): Promise<acp.InitializeResponse> {
    const timer = setTimeout(
      () => this.kill(`it did not answer within ${startMs / 1000} s`),
      startMs,
    );
    try {
      const answer = await this.agent.request('initialize', {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities,
      });
      this.#introduction = answer;
      if (answer.protocolVersion === acp.PROTOCOL_VERSION) return answer;
      this.kill(
        `it speaks version ${answer.protocolVersion} of the protocol, not ${acp.PROTOCOL_VERSION}`,
      );
      throw new Error('The versions differ.');
    } catch (error) {
      // Left running, it would give every later prompt this same failure.
      if (this.isAlive) this.kill(`it refused to start: ${describeError(error).message}`);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}
