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
/** Sessions that fall due within this time of each other share a write. */
const sliceMs = 40;
const retryMs = 1000;
const patienceMs = 5000;

/**
 * Stores behind the streams: one write at a time, kept until it succeeds. A write takes only the
 * sessions that are due or waited for, since one for all of them would stall every stream.
 */
export class Writer {
  /** Why nothing is being saved, while that is so. */
  readonly problem = new BehaviorSubject<string | undefined>(undefined);
  readonly #store: Pick<Store, 'write'>;
  /** When each is due, earliest first. */
  readonly #dirty = new Map<WriteSource, number>();
  readonly #awaited = new Set<WriteSource>();
  #unwritten: [WriteSource, SessionWrite][] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #current: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;
  #isClosed = false;

  constructor(store: Pick<Store, 'write'>) {
    this.#store = store;
  }

  schedule(source: WriteSource): void {
    if (this.#dirty.has(source)) return;
    this.#dirty.set(source, performance.now() + batchMs);
    this.#writeAfter(batchMs);
  }

  /** Resolves once all that this source has scheduled is stored, or else all that any has. */
  flush(source?: WriteSource): Promise<void> {
    for (const awaited of source ? [source] : this.#dirty.keys()) this.#awaited.add(awaited);
    return this.#nextWrite();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.flush();
  }

  /** Callers that arrive during a write share the one after it. */
  #nextWrite(): Promise<void> {
    if (!this.#next) {
      this.#next = this.#current.then(() => this.#write());
      this.#current = this.#next.catch(() => undefined);
    }
    return this.#next;
  }

  #writeAfter(ms: number): void {
    if (this.#isClosed) return;
    // A failure here has nobody waiting on it. It is reported through `problem`.
    this.#timer ??= setTimeout(() => this.#nextWrite().catch(() => undefined), ms);
  }

  #cancelTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #takeWrites(): void {
    this.#cancelTimer();
    const now = performance.now();
    for (const [source, dueAt] of this.#dirty) {
      if (dueAt < now + sliceMs || this.#awaited.has(source)) {
        this.#dirty.delete(source);
        this.#unwritten.push([source, source.takeWrite()]);
      } else {
        this.#writeAfter(dueAt - now);
      }
    }
    this.#awaited.clear();
  }

  async #write(): Promise<void> {
    this.#next = undefined;
    this.#takeWrites();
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
      this.#cancelTimer();
      this.#writeAfter(retryMs);
      throw error;
    } finally {
      clearTimeout(patience);
    }
  }
}
