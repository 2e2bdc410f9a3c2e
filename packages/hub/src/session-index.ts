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
const mostWaiting = 1000;

const latestFirst = (a: SessionSummary, b: SessionSummary): number => b.updatedAt - a.updatedAt;

/** The sessions that match a query, latest first. The directory's changes keep it current. */
export class SessionIndex {
  items: readonly SessionSummary[] = [];
  /** All that need the user, latest first, whatever the search and however few pages are loaded. */
  waiting: readonly SessionSummary[] = [];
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
  /** The same, for the request for those that wait. */
  #sinceWaitingRequest: DirectoryChange[] | undefined;
  /** Once `waiting` has been read, the directory's changes are enough to keep it. */
  #knowsWaiting = false;

  constructor(directory: SessionDirectory, query: SessionQuery, onChange: () => void) {
    this.#directory = directory;
    this.#query = query;
    this.#onChange = onChange;
    this.#watching = directory.changes.subscribe((change) => {
      if (change.type === 'reset') {
        this.#knowsWaiting = false;
        return void this.load();
      }
      this.#sinceRequest?.push(change);
      this.#sinceWaitingRequest?.push(change);
      this.#apply(change);
      onChange();
    });
  }

  get search(): string {
    return this.#query.search ?? '';
  }

  /** Those of `waiting` that the search or the first page leaves out. */
  get waitingElsewhere(): SessionSummary[] {
    const first = new Set(this.items.slice(0, this.#query.limit ?? pageSize).map(({ id }) => id));
    return this.waiting.filter(({ id }) => !first.has(id));
  }

  get isLoading(): boolean {
    return !!this.#sinceRequest;
  }

  /** The summary of a session, if it is one of `items` or `waiting`. */
  get(id: string): SessionSummary | undefined {
    const matches = (session: SessionSummary): boolean => session.id === id;
    return this.items.find(matches) ?? this.waiting.find(matches);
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
    this.#sinceRequest = this.#sinceWaitingRequest = undefined;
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
      if (!this.hasMore && !this.search) this.#takeWaiting(this.items);
      else if (!this.#knowsWaiting) void this.#requestWaiting();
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

  async #requestWaiting(): Promise<void> {
    const changes: DirectoryChange[] = (this.#sinceWaitingRequest = []);
    const query = { loops: this.#query.loops, waiting: true, limit: mostWaiting };
    // If it fails, the next page that loads asks again.
    const found = await this.#directory.list(query).catch(() => undefined);
    if (this.#sinceWaitingRequest !== changes) return;
    this.#sinceWaitingRequest = undefined;
    if (!found) return;
    this.#takeWaiting(found);
    for (const change of changes) this.#applyToWaiting(change);
    this.#onChange();
  }

  #takeWaiting(sessions: readonly SessionSummary[]): void {
    this.waiting = sessions.filter(({ activity }) => activity === 'waiting');
    this.#knowsWaiting = true;
    this.#sinceWaitingRequest = undefined;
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

  #isOfKind({ loop }: SessionSummary): boolean {
    return (this.#query.loops ?? !!loop) === !!loop;
  }

  #applyToWaiting(change: DirectoryChange): void {
    if (change.type === 'removed') this.waiting = this.waiting.filter(({ id }) => id !== change.id);
    if (change.type !== 'updated') return;
    const { session } = change;
    const others = this.waiting.filter(({ id }) => id !== session.id);
    const belongs = session.activity === 'waiting' && this.#isOfKind(session);
    this.waiting = belongs ? [session, ...others].sort(latestFirst) : others;
  }

  #apply(change: DirectoryChange): void {
    this.#applyToWaiting(change);
    if (change.type === 'removed') this.items = this.items.filter(({ id }) => id !== change.id);
    if (change.type !== 'updated') return;
    const { session } = change;
    const others = this.items.filter(({ id }) => id !== session.id);
    const isListed = others.length < this.items.length;
    const isOnLaterPage = this.hasMore && session.updatedAt < (others.at(-1)?.updatedAt ?? 0);
    // Only the directory can tell whether another session matches a search.
    const belongs = this.#isOfKind(session) && (isListed || !(this.search || isOnLaterPage));
    this.items = belongs ? [session, ...others].sort(latestFirst) : others;
  }
}
