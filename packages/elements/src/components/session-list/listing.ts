// The state behind one `session-list` and what can be done to it, apart from how that is drawn.
import { describeError, limits, type SessionDirectory, type SessionSummary } from '#core';
import { SessionIndex } from '#hub';
import { SessionEvent } from '../../events.js';
import type { StringsController } from '../../i18n/strings-controller.js';
import { dropDraft } from '../prompt-composer/draft-store.js';
import { layOut, type Row } from './days.js';
import { Deletions } from './deletions.js';
import type { SessionList } from './session-list.js';

export class Listing {
  readonly directory: SessionDirectory;
  readonly index: SessionIndex;
  readonly deletions: Deletions;
  /** What went wrong with the last thing that the user asked for. */
  failure: { readonly text: string; retry?(): void } | undefined;
  readonly #list: SessionList;
  readonly #strings: StringsController;
  readonly #onChange: () => void;
  #rows: readonly Row[] = [];
  #rowsAreFor: readonly unknown[] = [];
  #deletedCurrent: string | undefined;

  constructor(
    list: SessionList,
    directory: SessionDirectory,
    strings: StringsController,
    onChange: () => void,
  ) {
    this.#list = list;
    this.directory = directory;
    this.#strings = strings;
    this.#onChange = onChange;
    this.index = new SessionIndex(directory, { loops: false }, () => {
      this.deletions.finishAmong(this.index.items);
      onChange();
    });
    this.deletions = new Deletions(directory, {
      onChange,
      onRemoved: (id) => {
        // A directory need not report its own changes.
        for (const held of ['items', 'waiting'] as const)
          this.index[held] = this.index[held].filter((session) => session.id !== id);
        if (list.drafts !== undefined) dropDraft(list.drafts, id);
      },
      onFailure: (session, error) => {
        const retry = (): void => void this.deletions.remove(session);
        this.fail(this.#describe('chatNotDeleted', session, error), retry);
      },
    });
    void this.index.load();
  }

  /** A session that needs the user comes first, if it would otherwise be out of sight. */
  get rows(): readonly Row[] {
    const { filter, sessionId } = this.#list;
    const { hidden } = this.deletions;
    const { items, waiting } = this.index;
    const inputs = [items, waiting, hidden, filter, sessionId, new Date().toDateString()];
    if (inputs.some((input, at) => input !== this.#rowsAreFor[at])) {
      this.#rowsAreFor = inputs;
      const isShown = (item: SessionSummary): boolean =>
        !hidden.has(item.id) && (filter?.(item) ?? true);
      const pinned = this.index.waitingElsewhere.filter(isShown);
      const pinnedIds = new Set(pinned.map(({ id }) => id));
      this.#rows = layOut(
        pinned,
        items.filter((item) => isShown(item) && !pinnedIds.has(item.id)),
      );
    }
    return this.#rows;
  }

  titleOf({ title }: SessionSummary): string {
    return title?.trim() || this.#strings.text('chatUntitled');
  }

  choose(id: string, followsDeletion = false): void {
    this.#list.sessionId = id;
    this.#list.dispatchEvent(new SessionEvent(id, followsDeletion));
  }

  startNew(followsDeletion = false): Promise<void> {
    return this.attempt(async () => {
      const offered = await this.#list.newSession?.();
      const isUsable = offered !== undefined && !this.deletions.hidden.has(offered);
      this.choose(isUsable ? offered : (await this.directory.create()).id, followsDeletion);
    });
  }

  /** Why a session cannot have this title, if it cannot. */
  faultIn(title: string): string | undefined {
    if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(title))
      return this.#strings.text('chatTitleEmpty');
    const isTooLong = title.length > limits.titleLength;
    return isTooLong
      ? this.#strings.text('chatTitleTooLong', { count: limits.titleLength })
      : undefined;
  }

  async rename(session: SessionSummary, title: string): Promise<void> {
    this.fail(undefined);
    if (title === session.title) return;
    const host = this.directory.open(session.id);
    try {
      await host.dispatch({ type: 'session.update', info: { title } });
    } catch (error) {
      this.fail(this.#describe('chatNotRenamed', session, error), () =>
        this.rename(session, title),
      );
    } finally {
      host.close();
    }
  }

  /** If it is the current session, `next` or else a new one takes its place. */
  delete(session: SessionSummary, next: SessionSummary | undefined): void {
    this.fail(undefined);
    this.deletions.begin(session);
    this.#deletedCurrent = session.id === this.#list.sessionId ? session.id : undefined;
    if (this.#deletedCurrent === undefined) return;
    if (next) this.choose(next.id, true);
    else void this.startNew(true);
  }

  undo(): void {
    const id = this.deletions.undoable?.id;
    this.deletions.undo();
    if (id !== undefined && id === this.#deletedCurrent) this.choose(id, true);
  }

  /** Does what the user asked for, and tells them if it fails. */
  async attempt(action: () => unknown): Promise<void> {
    this.fail(undefined);
    try {
      await action();
    } catch (error) {
      this.fail(describeError(error).message);
    }
  }

  fail(text: string | undefined, retry?: () => void): void {
    this.failure = text === undefined ? undefined : { text, retry };
    this.#onChange();
  }

  close(): void {
    this.index.close();
    this.deletions.close();
  }

  #describe(
    key: 'chatNotDeleted' | 'chatNotRenamed',
    session: SessionSummary,
    error: unknown,
  ): string {
    const reason = describeError(error).message;
    return this.#strings.text(key, { title: this.titleOf(session), reason });
  }
}
