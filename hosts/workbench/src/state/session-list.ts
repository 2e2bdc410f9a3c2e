import {
  describeError,
  type DirectoryChange,
  type SessionDirectory,
  type SessionQuery,
  type SessionSummary,
} from '#core';

const pageSize = 100;

/** The sessions that match a query, kept current by the host's changes and never by polling. */
export class SessionList {
  items: readonly SessionSummary[] = [];
  hasMore = false;
  problem: string | undefined;
  readonly #directory: SessionDirectory;
  readonly #onChange: () => void;
  #query: SessionQuery;
  #latest: Promise<void> | undefined;
  /** Changes that came during the latest request, which its answer may not include. */
  #sinceRequest: DirectoryChange[] | undefined;

  constructor(directory: SessionDirectory, query: SessionQuery, onChange: () => void) {
    this.#directory = directory;
    this.#query = query;
    this.#onChange = onChange;
    directory.changes.subscribe((change) => {
      if (change.type === 'reset') return void this.load();
      this.#sinceRequest?.push(change);
      this.#apply(change);
      onChange();
    });
  }

  get search(): string {
    return this.#query.search ?? '';
  }

  find(search: string): Promise<void> {
    this.#query = { ...this.#query, search };
    return this.load();
  }

  /** Resolves when the list is current, which may take a later request than this one. */
  async load({ more = false } = {}): Promise<void> {
    this.#latest = this.#request(more);
    while (this.#sinceRequest) await this.#latest;
  }

  async #request(more: boolean): Promise<void> {
    const changes: DirectoryChange[] = (this.#sinceRequest = []);
    const kept = more ? this.items : [];
    const limit = this.#query.limit ?? pageSize;
    try {
      const page = await this.#directory.list({ ...this.#query, limit, offset: kept.length });
      if (this.#sinceRequest !== changes) return;
      this.items = [...kept.filter(({ id }) => !page.some((other) => other.id === id)), ...page];
      this.hasMore = page.length === limit;
      this.problem = undefined;
      for (const change of changes) this.#apply(change);
    } catch (error) {
      if (this.#sinceRequest !== changes) return;
      this.problem = describeError(error).message;
    }
    this.#sinceRequest = undefined;
    this.#onChange();
  }

  #apply(change: DirectoryChange): void {
    if (change.type === 'removed') this.items = this.items.filter(({ id }) => id !== change.id);
    if (change.type !== 'updated') return;
    const { session } = change;
    const others = this.items.filter(({ id }) => id !== session.id);
    // Only the host can tell whether another session matches a search.
    const belongs =
      !!session.loop === this.#query.loops && (!this.search || others.length < this.items.length);
    this.items = belongs ? [...others, session].sort((a, b) => b.updatedAt - a.updatedAt) : others;
  }
}
