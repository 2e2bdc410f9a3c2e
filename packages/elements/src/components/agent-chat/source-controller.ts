import type { ReactiveController } from 'lit';
import { createSession, describeError, type Session, type SessionDirectory } from '#core';
import { httpRunner } from '#transports';
import type { AgentChat } from './agent-chat.js';
import type { ChatHistory, HistorySource } from './history.js';

const isSocket = (address = ''): boolean => /^wss?:/i.test(address);

/**
 * Gives an element a session for its `src`, or for the current chat of its directory, unless the
 * application has given it one.
 */
export class SourceController implements ReactiveController {
  /** Once it has loaded, for an element that has many chats. */
  history: ChatHistory | undefined;

  readonly #host: AgentChat;
  #source: HistorySource | undefined;
  #own: Session | undefined;
  #ownDirectory: SessionDirectory | undefined;
  #release: (() => void) | undefined;
  #opening: Promise<void> | undefined;
  #problem: string | undefined;

  constructor(host: AgentChat) {
    this.#host = host;
    host.addController(this);
  }

  /** Settles once the session exists, or cannot. */
  get opening(): Promise<void> | undefined {
    return this.history?.opening ?? this.#opening;
  }

  /** Why it could not be opened. */
  get problem(): string | undefined {
    return this.#problem ?? this.history?.problem;
  }

  get hasHistory(): boolean {
    return !!this.#source?.directory || this.#source?.name !== undefined;
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdate(): void {
    const { src, session, history, directory: shown, isConnected } = this.#host;
    if (!isConnected) return;
    const directory = shown === this.#ownDirectory ? undefined : shown;
    const address = directory ? undefined : src?.trim() || undefined;
    const name = history === true ? '' : history === false ? undefined : (history ?? undefined);
    const isWanted = (!session || session === this.#own) && (address ?? directory);
    const [now, before] = [isWanted ? { address, name, directory } : undefined, this.#source];
    const isSame = (['address', 'name', 'directory'] as const).every(
      (key) => now?.[key] === before?.[key],
    );
    if (isSame) return this.history?.follow();
    this.#close();
    this.#source = now;
    if (now) this.#opening = this.#open(now);
  }

  hostDisconnected(): void {
    // An element that is only being moved is back by then.
    queueMicrotask(() => {
      if (this.#host.isConnected || !this.#source) return;
      // A daemon or a directory keeps the conversation. Otherwise it is only here, and may be shown again.
      if (this.hasHistory || isSocket(this.#source.address)) this.#close();
      else void this.#own?.stop();
    });
  }

  /** Opens the address again, after a `problem`. */
  readonly retry = (): void => {
    this.#close();
    this.#host.requestUpdate();
  };

  async #open(source: HistorySource): Promise<void> {
    const host = this.#host;
    const { address = '' } = source;
    try {
      if (this.hasHistory) {
        const { ChatHistory, directoryFor } = await import('./history.js');
        const [directory, release] = await directoryFor(source);
        if (source !== this.#source) return release();
        this.#release = release;
        if (!source.directory) host.directory = this.#ownDirectory = directory;
        this.history = new ChatHistory(
          host,
          directory,
          (session) => (host.session = this.#own = session),
        );
      } else {
        const daemon = isSocket(address) && (await import('./daemon-source.js'));
        if (source !== this.#source) return;
        host.session = this.#own = daemon
          ? daemon.daemonSession(address, host)
          : createSession({ tools: host.tools, runner: httpRunner(address) });
      }
    } catch (error) {
      // What follows the path may hold a secret.
      const where = address && `${address.split(/[?#]/)[0]}: `;
      if (source === this.#source) this.#problem = where + describeError(error).message;
    }
    host.requestUpdate();
    await (this.history?.opening ?? host.updateComplete);
  }

  #close(): void {
    const host = this.#host;
    (this.history ?? this.#own)?.close();
    this.#release?.();
    if (host.session === this.#own) host.session = undefined;
    if (host.directory === this.#ownDirectory) host.directory = undefined;
    this.#source = this.#own = this.#ownDirectory = this.#release = undefined;
    this.history = this.#opening = this.#problem = undefined;
  }
}
