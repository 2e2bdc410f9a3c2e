import type { ReactiveController, ReactiveElement } from 'lit';
import { createSession, describeError, type Session } from '#core';
import { httpRunner } from '#transports';

type Host = ReactiveElement & { src: string | undefined; session: Session | undefined };

const isSocket = (address: string): boolean => /^wss?:/i.test(address);

/** Gives an element a session for its `src`, unless the application has given it one. */
export class SourceController implements ReactiveController {
  /** Settles once the session exists, or cannot. */
  opening: Promise<void> | undefined;
  /** Why it could not be opened. */
  problem: string | undefined;

  readonly #host: Host;
  #address: string | undefined;
  #own: Session | undefined;

  constructor(host: Host) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdate(): void {
    const { src, session, isConnected } = this.#host;
    const address = session && session !== this.#own ? undefined : src?.trim() || undefined;
    if (address === this.#address || !isConnected) return;
    this.#close();
    this.#address = address;
    if (address) this.opening = this.#open(address);
  }

  hostDisconnected(): void {
    // An element that is only being moved is back by then.
    queueMicrotask(() => {
      if (this.#host.isConnected || !this.#address) return;
      // A daemon keeps the conversation. Otherwise it is only here, and may be shown again.
      if (isSocket(this.#address)) this.#close();
      else void this.#own?.stop();
    });
  }

  /** Opens the address again, after a `problem`. */
  readonly retry = (): void => {
    this.#close();
    this.#host.requestUpdate();
  };

  async #open(address: string): Promise<void> {
    try {
      const daemon = isSocket(address) && (await import('#transports/daemon/client.js'));
      if (address !== this.#address || this.#own) return;
      this.#host.session = this.#own = createSession(
        daemon ? { host: daemon.daemonHost(address) } : { runner: httpRunner(address) },
      );
    } catch (error) {
      // What follows the path may hold a secret.
      if (address === this.#address)
        this.problem = `${address.split(/[?#]/)[0]}: ${describeError(error).message}`;
    }
    this.#host.requestUpdate();
    await this.#host.updateComplete;
  }

  #close(): void {
    this.#own?.close();
    if (this.#host.session === this.#own) this.#host.session = undefined;
    this.#address = this.#own = this.opening = this.problem = undefined;
  }
}
