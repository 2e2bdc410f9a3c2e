import { BehaviorSubject } from 'rxjs';
import { describeError } from '#core';
import type { SessionWrite, Store } from './store.js';

/** Something with events to store. */
export interface WriteSource {
  takeWrite(): SessionWrite;
  /** The store would not take the write, because the session is gone or owned elsewhere. */
  refused(): void;
}

const batchMs = 200;
const retryMs = 1000;
const patienceMs = 5000;

/** Stores behind the streams: one write at a time for all sessions, kept until it succeeds. */
export class Writer {
  /** Why nothing is being saved, while that is so. */
  readonly problem = new BehaviorSubject<string | undefined>(undefined);
  readonly #store: Pick<Store, 'write'>;
  readonly #dirty = new Set<WriteSource>();
  #unwritten: [WriteSource, SessionWrite][] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #current: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;
  #isClosed = false;

  constructor(store: Pick<Store, 'write'>) {
    this.#store = store;
  }

  schedule(source: WriteSource): void {
    this.#dirty.add(source);
    this.#flushAfter(batchMs);
  }

  /** Callers that arrive during a write share the one after it. */
  flush(): Promise<void> {
    if (!this.#next) {
      this.#next = this.#current.then(() => this.#write());
      this.#current = this.#next.catch(() => undefined);
    }
    return this.#next;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.flush();
  }

  #flushAfter(ms: number): void {
    if (this.#isClosed) return;
    // A failure here has nobody waiting on it. It is reported through `problem`.
    this.#timer ??= setTimeout(() => this.flush().catch(() => undefined), ms);
  }

  async #write(): Promise<void> {
    this.#next = undefined;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const source of this.#dirty) this.#unwritten.push([source, source.takeWrite()]);
    this.#dirty.clear();
    const batch = this.#unwritten;
    if (batch.length === 0) return;
    const late = `Not saved yet: the store has not answered for ${patienceMs / 1000} s.`;
    const patience = setTimeout(() => this.problem.next(late), patienceMs);
    try {
      const refused = await this.#store.write(batch.map(([, write]) => write));
      this.#unwritten = [];
      for (const [source, { summary }] of batch) if (refused.includes(summary.id)) source.refused();
      if (this.problem.value) this.problem.next(undefined);
    } catch (error) {
      const problem = `Not saved yet, and still trying: ${describeError(error).message}`;
      if (problem !== this.problem.value) this.problem.next(problem);
      this.#flushAfter(retryMs);
      throw error;
    } finally {
      clearTimeout(patience);
    }
  }
}
