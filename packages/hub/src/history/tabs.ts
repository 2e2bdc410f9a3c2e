// How the tabs of one browser share an archive. The tab that is changing a session holds its lock.
// The others hear of each save, and pass their commands for that session to the holder.
import { Subject } from 'rxjs';
import {
  CommandError,
  createId,
  describeError,
  type Command,
  type RunError,
  type SessionSummary,
} from '#core';

type News =
  | { type: 'saved'; id: string; summary: SessionSummary }
  | { type: 'removed'; id: string }
  | { type: 'command'; id: string; ticket: string; command: Command }
  | { type: 'result'; ticket: string; error?: RunError };

export type Release = () => void;

export class Tabs {
  readonly news = new Subject<News>();
  /** Pages served over plain HTTP have none. There, only the merge at each save keeps tabs apart. */
  readonly locks: LockManager | undefined = globalThis.navigator?.locks;
  readonly #name: string;
  #channel: BroadcastChannel | undefined;

  constructor(archiveName: string) {
    this.#name = `liveturn-history:${archiveName}`;
    // A server that renders the page has no tabs, and an open channel would keep it from exiting.
    if (typeof location === 'undefined') return;
    this.#channel = new BroadcastChannel(this.#name);
    this.#channel.onmessage = ({ data }: MessageEvent<News>) => this.news.next(data);
  }

  tell(news: News): void {
    this.#channel?.postMessage(news);
  }

  /** Gives undefined if another tab has the lock. With a signal it waits, until that aborts. */
  lock(id: string, signal?: AbortSignal): Promise<Release | undefined> {
    const { locks } = this;
    if (!locks) return Promise.resolve(() => undefined);
    return new Promise((resolve) => {
      const hold = (lock: Lock | null): unknown =>
        lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined);
      locks
        .request(`${this.#name}:${id}`, signal ? { signal } : { ifAvailable: true }, hold)
        .catch(() => resolve(undefined));
    });
  }

  /** Settles as the command does in the tab that holds the session. It may never, if that has gone. */
  forward(id: string, command: Command, signal: AbortSignal): Promise<void> {
    const ticket = createId();
    return new Promise((resolve, reject) => {
      const listening = this.news.subscribe((news) => {
        if (news.type !== 'result' || news.ticket !== ticket) return;
        if (news.error) reject(new CommandError(news.error.code ?? 'failed', news.error.message));
        else resolve();
      });
      signal.addEventListener('abort', () => listening.unsubscribe());
      this.tell({ type: 'command', id, ticket, command });
    });
  }

  reply(ticket: string, result: Promise<void>): void {
    result.then(
      () => this.tell({ type: 'result', ticket }),
      (thrown) => this.tell({ type: 'result', ticket, error: describeError(thrown) }),
    );
  }

  close(): void {
    this.#channel?.close();
    this.#channel = undefined;
    this.news.complete();
  }
}
