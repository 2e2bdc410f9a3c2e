// What a list of sessions draws from: a directory's summaries, a page at a time, kept current.
import type { Subscription } from 'rxjs';
import {
  describeError,
  type DirectoryChange,
  type SessionDirectory,
  type SessionQuery,
  type SessionSummary,
} from '#core';

const pageSize = 100;

/** The sessions that match a query, latest first. The directory's changes keep it current. */
export class SessionIndex {
  items: readonly SessionSummary[] = [];
  hasMore = false;
  /** Why the last request failed. */
  problem: string | undefined;
  readonly #directory: SessionDirectory;
  readonly #onChange: () => void;
  readonly #watching: Subscription;
  #query: SessionQuery;
  /** The query that `items` answers. */
  #answered: SessionQuery | undefined;
  #latest: Promise<void> | undefined;
  /** Changes that came during the latest request, which its answer may not include. */
  #sinceRequest: DirectoryChange[] | undefined;

  constructor(directory: SessionDirectory, query: SessionQuery, onChange: () => void) {
    this.#directory = directory;
    this.#query = query;
    this.#onChange = onChange;
    this.#watching = directory.changes.subscribe((change) => {
      if (change.type === 'reset') return void this.load();
      this.#sinceRequest?.push(change);
      this.#apply(change);
      onChange();
    });
  }

  get search(): string {
    return this.#query.search ?? '';
  }

  get isLoading(): boolean {
    return !!this.#sinceRequest;
  }

  find(search: string): Promise<void> {
    this.#query = { ...this.#query, search };
    return this.load();
  }

  /**
   * Reads the first page again, or with `more` the next one. It resolves when the list is current,
   * which may take a later request than this one, and never rejects: see `problem`.
   */
  async load({ more = false } = {}): Promise<void> {
    this.#latest = this.#request(more && this.#answered === this.#query);
    while (this.#sinceRequest) await this.#latest;
  }

  /** Stops following the directory. */
  close(): void {
    this.#watching.unsubscribe();
    this.#sinceRequest = undefined;
  }

  async #request(more: boolean): Promise<void> {
    const changes: DirectoryChange[] = (this.#sinceRequest = []);
    const query = this.#query;
    const limit = query.limit ?? pageSize;
    // Pages overlap, so that none is skipped when a few were deleted where this page cannot hear.
    const offset = more ? Math.max(0, this.items.length - Math.floor(limit / 10)) : 0;
    try {
      const page = await this.#directory.list({ ...query, limit, offset });
      if (this.#sinceRequest !== changes) return;
      this.#take(page, page.length >= limit, more);
      for (const change of changes) this.#apply(change);
      this.problem = undefined;
    } catch (error) {
      if (this.#sinceRequest !== changes) return;
      if (this.#answered !== query) this.#take([], false, false);
      this.problem = describeError(error).message;
    }
    this.#sinceRequest = undefined;
    this.#onChange();
  }

  #take(page: readonly SessionSummary[], isFull: boolean, isNext: boolean): void {
    const ids = new Set(page.map(({ id }) => id));
    const before = this.#answered === this.#query ? this.items : [];
    const others = before.filter(({ id }) => !ids.has(id));
    if (isNext) {
      this.items = [...others, ...page];
      this.hasMore = isFull && this.items.length > before.length;
    } else {
      // The later pages stay, so that a reader who has scrolled far keeps their place.
      const oldest = page.at(-1)?.updatedAt ?? 0;
      const later = isFull ? others.filter(({ updatedAt }) => updatedAt <= oldest) : [];
      this.items = [...page, ...later];
      this.hasMore = isFull;
    }
    this.#answered = this.#query;
  }

  #apply(change: DirectoryChange): void {
    if (change.type === 'removed') this.items = this.items.filter(({ id }) => id !== change.id);
    if (change.type !== 'updated') return;
    const { session } = change;
    const { loops = !!session.loop } = this.#query;
    const others = this.items.filter(({ id }) => id !== session.id);
    const isListed = others.length < this.items.length;
    const isOnLaterPage = this.hasMore && session.updatedAt < (others.at(-1)?.updatedAt ?? 0);
    // Only the directory can tell whether another session matches a search.
    const belongs = !!session.loop === loops && (isListed || !(this.search || isOnLaterPage));
    this.items = belongs ? [session, ...others].sort((a, b) => b.updatedAt - a.updatedAt) : others;
  }
}
